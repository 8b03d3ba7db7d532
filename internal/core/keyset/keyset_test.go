package keyset

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// blobOverhead is what Room asks its callers to count for each blob.
const blobOverhead = 16

// A mirror is a Set, and a map that is given the same keys and values.
type mirror struct {
	t         *testing.T
	set       *Set
	hash      func(key []byte) uint64
	random    *rand.ChaCha8
	valueSize int
	values    map[string][]byte
	order     []string
	blobs     map[Ref][]byte
}

func newMirror(t *testing.T, budget, valueSize int) *mirror {
	return &mirror{
		t:         t,
		set:       New(budget, valueSize),
		hash:      Hash,
		random:    rand.NewChaCha8([32]byte{1}),
		valueSize: valueSize,
		values:    map[string][]byte{},
		blobs:     map[Ref][]byte{},
	}
}

// scribble fills some of the Set's bytes at random, and returns a copy.
func (m *mirror) scribble(region []byte) []byte {
	_, _ = m.random.Read(region) // it never fails
	return bytes.Clone(region)
}

// put inserts a key, checks the value that it had, and gives it a new one.
func (m *mirror) put(key string) {
	m.t.Helper()
	if !m.set.Room(len(key)) {
		m.t.Fatalf("no room for %.40q after %d keys", key, len(m.order))
	}
	want, known := m.values[key]
	if !known {
		want = make([]byte, m.valueSize)
		m.order = append(m.order, key)
	}
	value := m.set.Insert(m.hash([]byte(key)), []byte(key))
	if !bytes.Equal(value, want) {
		m.t.Fatalf("Insert(%.40q) = %x, want %x", key, value, want)
	}
	m.values[key] = m.scribble(value)
}

// putBlob needs room to have been found.
func (m *mirror) putBlob(size int) {
	m.t.Helper()
	ref := m.set.Blob(size)
	if _, taken := m.blobs[ref]; taken || ref == 0 {
		m.t.Fatalf("Blob(%d) = %d, which is zero or taken", size, ref)
	}
	blob := m.set.Bytes(ref)
	if len(blob) != size {
		m.t.Fatalf("Blob(%d) has %d bytes", size, len(blob))
	}
	m.blobs[ref] = m.scribble(blob)
}

func (m *mirror) reset() {
	m.set.Reset()
	m.order = nil
	clear(m.values)
	clear(m.blobs)
}

// wantFound checks that Find agrees with the map, whether that has the key or not.
func (m *mirror) wantFound(key string) {
	m.t.Helper()
	want, known := m.values[key]
	got := m.set.Find(m.hash([]byte(key)), []byte(key))
	if found := got != nil; found != known || !bytes.Equal(got, want) {
		m.t.Fatalf("Find(%.40q) = %x (found: %t), want %x (found: %t)", key, got, found, want, known)
	}
}

// check compares all that the Set holds with the map.
func (m *mirror) check() {
	m.t.Helper()
	var order []string
	for key, value := range m.set.All() {
		if want := m.values[string(key)]; !bytes.Equal(value, want) {
			m.t.Fatalf("All gives %.40q the value %x, want %x", key, value, want)
		}
		order = append(order, string(key))
	}
	if !slices.Equal(order, m.order) {
		m.t.Fatalf("All gives %d keys, want %d in the order they came", len(order), len(m.order))
	}
	for _, key := range m.order {
		m.wantFound(key)
		m.wantFound(key + "\x00")
	}
	for ref, want := range m.blobs {
		if got := m.set.Bytes(ref); !bytes.Equal(got, want) {
			m.t.Fatalf("blob %d is %.40x, want %.40x", ref, got, want)
		}
	}
}

// randomKey has up to 20 bytes of few kinds, so that short keys repeat and are the starts of others.
func randomKey(r *rand.Rand) string {
	key := make([]byte, r.IntN(21))
	for i := range key {
		key[i] = "a\x00\xff"[r.IntN(3)]
	}
	return string(key)
}

func TestSetAgainstAMap(t *testing.T) {
	for _, valueSize := range []int{0, 8, 40} {
		t.Run(fmt.Sprint("values of ", valueSize), func(t *testing.T) {
			m, r := newMirror(t, 16<<20, valueSize), rand.New(rand.NewPCG(1, uint64(valueSize)))
			m.check()
			for range 40_000 {
				m.wantFound(randomKey(r))
				m.put(randomKey(r))
				if size := r.IntN(400); size < 40 && m.set.Room(size+blobOverhead) {
					m.putBlob(size)
				}
			}
			m.check()
		})
	}
}

func TestGrowthKeepsEveryKeyAndMovesNoValue(t *testing.T) {
	m := newMirror(t, 16<<20, 8)
	m.put("first")
	held := m.set.Find(Hash([]byte("first")), []byte("first"))
	for i, slots := 0, len(m.set.slots); slots < 64*firstSlots; i++ {
		m.put(fmt.Sprint(i))
		if len(m.set.slots) != slots {
			slots = len(m.set.slots)
			m.check()
		}
	}
	m.values["first"] = m.scribble(held)
	m.check()
}

func TestAllPassesOverBlobsAndStopsWhenTold(t *testing.T) {
	m := newMirror(t, 1<<20, 8)
	m.putBlob(0)
	m.check()
	for size := range 3 * word { // every padding
		m.put(strings.Repeat("k", size))
		m.putBlob(size)
		m.putBlob(size + 1)
	}
	m.put("k") // a key that comes again keeps its place
	m.check()

	calls := 0
	m.set.All()(func(_, _ []byte) bool {
		calls++
		return calls < 2
	})
	if calls != 2 {
		t.Errorf("All yielded %d keys, want it to stop at 2", calls)
	}
}

// Some of these budgets run out in the arena, and others when the slots would have to grow.
func TestRoomKeepsToTheBudget(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for budget := 9 << 10; budget < 400<<10; budget += budget / 7 {
		for _, longestBlob := range []int{0, 200} {
			m := newMirror(t, budget, 16)
			for i := 0; ; i++ {
				key, blobSize := fmt.Sprint(i, randomKey(r)), r.IntN(longestBlob+1)
				if !m.set.Room(len(key) + blobSize + blobOverhead) {
					break
				}
				slotsBefore := len(m.set.slotRegion)
				m.put(key)
				if blobSize > 0 {
					m.putBlob(blobSize)
				}
				peak := m.set.Size()
				if grew := len(m.set.slotRegion) > slotsBefore; grew {
					peak += slotsBefore // the old slots and the new were both held
				}
				if peak > budget {
					t.Fatalf("%d keys took %d bytes of %d", i+1, peak, budget)
				}
			}
			if m.set.Size() < budget/2 {
				t.Errorf("no room at %d bytes of %d", m.set.Size(), budget)
			}
			m.check()
		}
	}
}

func TestTheLargestKeyWithRoomFillsTheBudget(t *testing.T) {
	const budget = 64 << 10
	m := newMirror(t, budget, 8)
	m.put("first")
	size := budget
	for !m.set.Room(size) {
		size--
	}
	m.put(strings.Repeat("k", size))
	if spare := budget - m.set.Size(); spare < 0 || spare > 64 {
		t.Errorf("a key of %d bytes leaves %d spare", size, spare)
	}
	if m.set.Room(0) {
		t.Error("a full Set has room")
	}
	m.check()
}

func TestAnEmptySetMakesRoomForAnOversizeKey(t *testing.T) {
	for _, budget := range []int{0, 100, 16 << 10} {
		m := newMirror(t, budget, 8)
		for _, size := range []int{budget, budget + 1, 1 << 20, 20 << 10, 3 << 20} {
			if !m.set.Room(2*size + blobOverhead) {
				t.Fatalf("an empty Set of %d bytes has no room for a key and a blob of %d", budget, size)
			}
			m.put(strings.Repeat("k", size))
			m.putBlob(size)
			if m.set.Room(1) {
				t.Errorf("a Set of %d bytes has room after a key of %d", budget, size)
			}
			m.check()
			m.reset()
		}
	}
}

func TestResetForgetsKeysAndValues(t *testing.T) {
	m, r := newMirror(t, 128<<10, 16), rand.New(rand.NewPCG(3, 3))
	for range 4 {
		for key := randomKey(r); m.set.Room(len(key)); key = randomKey(r) {
			m.put(key) // which wants a new value zeroed, though it lies on old bytes
		}
		m.check()
		if len(m.order) < firstSlots {
			t.Fatalf("only %d keys had room", len(m.order))
		}
		forgotten := m.order
		m.reset()
		m.check()
		for _, key := range forgotten {
			m.wantFound(key)
		}
	}
}

func TestCollidingHashes(t *testing.T) {
	for name, hash := range map[string]func([]byte) uint64{
		"all zero":                   func([]byte) uint64 { return 0 },
		"all in the last slot":       func([]byte) uint64 { return math.MaxUint64 },
		"the same top half":          func(key []byte) uint64 { return 0xabcdef01<<32 | Hash(key)>>32 },
		"one slot, other top halves": func(key []byte) uint64 { return 0xffff<<48 | Hash(key)>>16 },
		"by length":                  func(key []byte) uint64 { return uint64(len(key)) << 59 },
	} {
		t.Run(name, func(t *testing.T) {
			m, r := newMirror(t, 1<<20, 8), rand.New(rand.NewPCG(4, 4))
			m.hash = hash
			for len(m.order) < 2*firstSlots {
				m.wantFound(randomKey(r))
				m.put(randomKey(r))
			}
			m.check()
		})
	}
}

// Prefetch has no result. It must stay within the batch, the slots and the arena, and change nothing.
func TestPrefetchAtTheEdges(t *testing.T) {
	empty := newMirror(t, 1<<20, 8)

	// The last entry of this one is at the very end of an arena that was made to measure.
	oversize := newMirror(t, 0, 8)
	const blobSize = 300 << 10
	oversize.set.Room(blobSize + blobOverhead)
	oversize.putBlob(blobSize)
	oversize.values[""] = oversize.scribble(oversize.set.Insert(Hash(nil), nil))
	oversize.order = []string{""}

	full := newMirror(t, 1<<20, 8)
	for i := uint64(0); full.set.Room(8); i++ {
		full.put(string(binary.LittleEndian.AppendUint64(nil, i)))
	}

	for _, m := range []*mirror{empty, oversize, full} {
		const firstSlot, lastSlot = 0, math.MaxUint64
		edges := []uint64{firstSlot, lastSlot, Hash([]byte("absent"))}
		if len(m.order) > 0 {
			edges = append(edges, Hash([]byte(m.order[0])), Hash([]byte(m.order[len(m.order)-1])))
		}
		for _, hash := range edges {
			for length := 1; length <= 40; length++ {
				hashes := slices.Repeat([]uint64{hash}, length)
				for i := range hashes {
					m.set.Prefetch(hashes, i)
				}
			}
		}
		m.check()
	}
}

func TestBatchAgainstASlice(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	var b Batch
	for _, size := range []int{0, 1, 500, 3, 0, 200} {
		b.Reset()
		var keys []string
		var rows []int
		for row := range size {
			key := randomKey(r)
			b.Buf = append(b.Buf, key...)
			if r.IntN(3) == 0 {
				b.Drop()
				continue
			}
			b.Add(row)
			keys, rows = append(keys, key), append(rows, row)
		}
		b.Drop() // with nothing appended, it takes nothing
		if !slices.Equal(b.Rows, rows) || len(b.Hashes) != len(keys) {
			t.Fatalf("rows %v and %d hashes, want rows %v", b.Rows, len(b.Hashes), rows)
		}
		if want := strings.Join(keys, ""); string(b.Buf) != want {
			t.Fatalf("Buf is %q, want %q", b.Buf, want)
		}
		for i, key := range keys {
			if string(b.Key(i)) != key || b.Hashes[i] != Hash([]byte(key)) {
				t.Fatalf("key %d is %q with the hash %x, want %q", i, b.Key(i), b.Hashes[i], key)
			}
		}
	}
}

// This is how a mapper uses the two together. The slots grow in the middle of batches.
func TestBatchesCountAsAMapDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 6))
	set, want := New(16<<20, 8), map[string]uint64{}
	var b Batch
	for range 300 {
		b.Reset()
		for row := range r.IntN(400) {
			key := randomKey(r)
			want[key]++
			b.Buf = append(b.Buf, key...)
			b.Add(row)
		}
		for i, hash := range b.Hashes {
			set.Prefetch(b.Hashes, i)
			if !set.Room(len(b.Key(i))) {
				t.Fatalf("no room at %d bytes", set.Size())
			}
			count := set.Insert(hash, b.Key(i))
			binary.LittleEndian.PutUint64(count, binary.LittleEndian.Uint64(count)+1)
		}
	}
	got := map[string]uint64{}
	for key, count := range set.All() {
		got[string(key)] += binary.LittleEndian.Uint64(count)
	}
	if !maps.Equal(got, want) {
		t.Errorf("the counts differ: %d keys, want %d", len(got), len(want))
	}
}
