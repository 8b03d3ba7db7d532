package extsort

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

type pair struct{ key, value string }

// randomPairs makes keys that share prefixes, end at word edges and hold the
// bytes that padding could be mistaken for.
func randomPairs(r *rand.Rand, n int) []pair {
	alphabet := []string{"\x00\x01", "0123456789", "\xff\xfe\x00a", "abcdefghijklmnopqrstuvwxyzABC\x80"}[r.IntN(4)]
	stems := []string{"", strings.Repeat("\xff", 14), strings.Repeat("http://x/", r.IntN(40)), "abcdef"}
	stems = stems[r.IntN(4):]
	stems = stems[:1+r.IntN(len(stems))]
	longest := 1 + r.IntN(20)
	pairs := make([]pair, n)
	for i := range pairs {
		key := []byte(stems[r.IntN(len(stems))])
		for range r.IntN(longest + 1) {
			key = append(key, alphabet[r.IntN(len(alphabet))])
		}
		pairs[i] = pair{string(key), fmt.Sprint(i)}
		if r.IntN(2000) == 0 {
			pairs[i].value += strings.Repeat("v", 100_000)
		}
	}
	return pairs
}

func byKey(a, b pair) int { return strings.Compare(a.key, b.key) }

func byBoth(a, b pair) int {
	if a.key != b.key {
		return byKey(a, b)
	}
	return strings.Compare(a.value, b.value)
}

func checkSorted(t *testing.T, got, input []pair) {
	t.Helper()
	if !slices.IsSortedFunc(got, byKey) {
		t.Fatal("keys are out of order")
	}
	slices.SortFunc(got, byBoth)
	if !slices.Equal(got, slices.SortedFunc(slices.Values(input), byBoth)) {
		t.Fatalf("records changed: %d in, %d out", len(input), len(got))
	}
}

func TestSorterAgreesWithSlicesSort(t *testing.T) {
	for seed := range uint64(150) {
		r := rand.New(rand.NewPCG(seed, 1))
		sorter := NewSorter(1 << (11 + r.IntN(14)))
		for range 2 { // the second round reuses the sorter
			input := randomPairs(r, r.IntN(1<<r.IntN(15)))
			for _, p := range input {
				sorter.Add([]byte(p.key+p.value), len(p.key))
			}
			sorter.Sort()
			var got []pair
			for record, n, ok := sorter.Next(); ok; record, n, ok = sorter.Next() {
				got = append(got, pair{string(record[:n]), string(record[n:])})
			}
			if err := sorter.Err(); err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
			checkSorted(t, got, input)
			sorter.Reset()
		}
		sorter.Close()
	}
}

func TestBufferSortsEachPartition(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	b := NewBuffer(32<<20, 5)
	defer b.Close()
	b.Scramble = true
	var want [5][]pair
	for _, p := range randomPairs(r, 30_000) {
		partition := r.IntN(4)
		want[partition] = append(want[partition], p)
		if !b.Add(partition, []byte(p.key+p.value), len(p.key)) {
			t.Fatal("the buffer filled")
		}
	}
	b.Sort()
	for partition := range want {
		var got []pair
		for i, end := b.Span(partition); i < end; i++ {
			record, n := b.Record(i)
			got = append(got, pair{string(record[:n]), string(record[n:])})
		}
		checkSorted(t, got, want[partition])
	}
}

func TestScrambledTiesAreNeitherSortedNorInInputOrder(t *testing.T) {
	for n := 3; n < 200; n++ {
		b := NewBuffer(1<<20, 1)
		b.Scramble = true
		var got []string
		for i := range n {
			b.Add(0, fmt.Appendf(nil, "k%03d", i), 1)
		}
		b.Sort()
		for i := range n {
			record, _ := b.Record(i)
			got = append(got, string(record))
		}
		b.Close()
		if slices.IsSorted(got) {
			t.Fatalf("%d values kept their order", n)
		}
	}
}

func TestDiskIsTouchedOnlyPastTheBudget(t *testing.T) {
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "absent"))
	for records, wantErr := range map[int]bool{20_000: false, 200_000: true} {
		sorter := NewSorter(1 << 20)
		for i := range records {
			sorter.Add(fmt.Appendf(nil, "%08d", i), 8)
		}
		sorter.Sort()
		if (sorter.Err() != nil) != wantErr {
			t.Errorf("%d records: error %v", records, sorter.Err())
		}
		sorter.Close()
	}
}
