package delimited

import (
	"encoding/csv"
	"flag"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"relstream/internal/core/blank"
)

type reading struct {
	rows  [][]string
	lines []int64 // of the rows, and negated of the bad ones
	err   bool
}

func read(text string, l Layout, scan bool) (got reading) {
	r := NewReader(NewSource(strings.NewReader(text), l.Exact), &l, false)
	if !scan {
		r.scanner.separator = 0
	}
	r.BadRow = func(e *LineError) error {
		got.lines = append(got.lines, -e.Line)
		return nil
	}
	for r.Next() {
		for i := range r.Len() {
			r.Seek(i)
			var row []string
			for column := range r.Width {
				row = append(row, string(r.Field(column)))
			}
			got.rows, got.lines = append(got.rows, row), append(got.lines, r.Line(i))
		}
	}
	slices.Sort(got.lines)
	got.err = r.Err() != nil
	return got
}

// FuzzAgainstEncodingCSV compares with the standard library wherever the two
// mean the same: on text that it accepts, with no padding and no lone CR.
func FuzzAgainstEncodingCSV(f *testing.F) {
	for _, seed := range []string{
		"a,b\n1,2\n", "\"a,b\",c\r\n\"\"\"\",\"\"\n", "a,\"b\nc\"\n\n\"d\r\n\r\ne\",f",
		"\"a\"\"\",\"\"\"b\"\n", "\",\",\",\"\n,x\n", "\"\"\n\"\t\"\n", "\xff,\x00\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
		hasLoneCR := strings.Contains(strings.ReplaceAll(text, "\r\n", ""), "\r")
		if err != nil || len(records) == 0 || hasLoneCR || strings.Contains(text, byteOrderMark) {
			read(text, Layout{Dialect: Separator(",").Dialect(), Width: 2}, true) // it must at least not crash
			return
		}
		var want [][]string
		for _, record := range records {
			for _, field := range record {
				if string(blank.Trim([]byte(field))) != field || strings.Join(record, "") == "" {
					return
				}
			}
			want = append(want, record)
		}
		got := read(text, Layout{Dialect: Separator(",").Dialect(), Width: len(want[0])}, true)
		if got.err || !reflect.DeepEqual(got.rows, want) {
			t.Errorf("%q:\n got %q\nwant %q", text, got.rows, want)
		}
	})
}

var rounds = flag.Int("rounds", 8000, "how many random tables to read both ways")

// The scanner is only a quicker way to what the splitter gives.
func TestScannerAgreesWithSplitter(t *testing.T) {
	for seed := range uint64(*rounds) {
		r := rand.New(rand.NewPCG(seed, 3))
		separator := []Separator{",", Tab, Hive, Blanks, "|"}[r.IntN(5)]
		l := Layout{Dialect: separator.Dialect(), Width: 1 + r.IntN(3), Spare: r.IntN(5) / 3}
		if r.IntN(2) == 0 {
			l.Quote = []Quote{NoQuotes, DoubleQuotes, BackslashQuotes}[r.IntN(3)]
			l.Padded = l.Padded || l.Separator == Tab && r.IntN(3) == 0
			l.Ragged, l.Comments = r.IntN(2) == 0, []Comments{NoComments, OddComments, AllComments}[r.IntN(3)]
		}
		if r.IntN(2) == 0 {
			l.Names, l.Titles = []string{"h", "b", "a"}[:l.Width], []string{"title" + string(l.Separator)}
		}
		if l.Separator == Tab && r.IntN(2) == 0 {
			l = Layout{Dialect: Tab.Dialect(), Width: l.Width, Exact: true}
			l.Escaped = r.IntN(2) == 0
		}
		pieces := []string{
			"a", "a", "b", "b", "", "h", "H", "title", "abcdefghij", `"a"`, `""`, `"h"`, `"a` + string(separator) + `"`,
			" ", `"`, "\t", "#h", blank.NoBreakSpace, "é", byteOrderMark, "# ", `\t`, `\"`, "\v",
		}
		pieces = pieces[:4+r.IntN(len(pieces)-3)]
		var text strings.Builder
		for range map[bool]int{false: 8, true: 3000}[seed%200 == 0] {
			var fields []string
			for range l.Width + l.Spare + (r.IntN(12)-1)/10 - r.IntN(12)/11 {
				field := pieces[r.IntN(len(pieces))]
				if r.IntN(4) == 0 {
					field += pieces[r.IntN(len(pieces))]
				}
				if len(fields) >= l.Width && r.IntN(8) > 0 {
					field = ""
				}
				fields = append(fields, field)
			}
			text.WriteString(strings.Join(fields, string(l.Separator)) + "\n")
		}
		if got, want := read(text.String(), l, true), read(text.String(), l, false); !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d, %#v\n%.300q\n got %.300s\nwant %.300s",
				seed, l, text.String(), fmt.Sprintf("%#v", got), fmt.Sprintf("%#v", want))
		}
	}
}

func TestReadingAllocatesNothingForEachRow(t *testing.T) {
	for _, row := range []string{"1,abc,2.5\n", "\"1\", abc ,\"x,y\"\n", "1,\"a\"\"b\",\"x\ny\"\n"} {
		text := strings.Repeat(row, 100_000)
		allocations := testing.AllocsPerRun(1, func() {
			l := &Layout{Dialect: Separator(",").Dialect(), Width: 3, Names: []string{"a", "b", "c"}}
			r := NewReader(NewSource(strings.NewReader(text), false), l, true)
			for r.Next() {
			}
			if err := r.Err(); err != nil {
				t.Fatal(err)
			}
		})
		if allocations > 100 {
			t.Errorf("%q: %v allocations", row, allocations)
		}
	}
}
