package streaming

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func TestLinesEndAtLFAndCRAndCRLF(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for round := range 2000 {
		var text strings.Builder
		for range r.IntN(12) {
			text.WriteString([]string{"\r", "\n", "\r\n", "a", "\x00\xff"}[r.IntN(5)])
		}
		want := regexp.MustCompile("\r\n|\r|\n").Split(text.String(), -1)
		if len(want) > 0 && want[len(want)-1] == "" {
			want = want[:len(want)-1]
		}
		wrap := []func(io.Reader) io.Reader{iotest.OneByteReader, iotest.HalfReader, iotest.DataErrReader}[round%3]
		lines := NewReader(wrap(strings.NewReader(text.String())), 1<<20)
		var got []string
		for line, err := lines.Line(); err == nil; line, err = lines.Line() {
			got = append(got, string(line))
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%q: got %q, want %q", text.String(), got, want)
		}
	}
}

func TestLineLimit(t *testing.T) {
	const limit = 1 << 20
	line, err := NewReader(strings.NewReader(strings.Repeat("x", limit)), limit).Line()
	if len(line) != limit || err != nil {
		t.Errorf("at the limit: %d bytes, %v", len(line), err)
	}
	_, err = NewReader(strings.NewReader(strings.Repeat("x", limit+1)), limit).Line()
	if !errors.Is(err, ErrLineTooLong) {
		t.Errorf("past the limit: %v", err)
	}
}

func TestVeryLongKeysAndValues(t *testing.T) {
	long, longer := strings.Repeat("abc", 1<<20), strings.Repeat("defg", 9<<20)
	want := []string{"a\t1", long + "\t2", long + "\t" + long, "b\t3", "b\t4", longer + "\t5", "c\t" + long}
	groups := NewGroups(NewReader(strings.NewReader(strings.Join(want, "\n")), 1<<30))
	var got []string
	count := 0
	for ; groups.Next(); count++ {
		for value, ok := groups.Value(); ok; value, ok = groups.Value() {
			got = append(got, string(groups.Key())+"\t"+string(value))
		}
	}
	if !slices.Equal(got, want) || count != 5 || groups.Err() != nil {
		t.Errorf("%d groups of %.20q: %v", count, got, groups.Err())
	}
}

func ExampleGroups() {
	groups := NewGroups(NewReader(strings.NewReader("a\t1\na\t2\tx\nb\nc\tunread\nc\t4\nd\t5"), 1<<20))
	for groups.Next() {
		fmt.Printf("%s:", groups.Key())
		for string(groups.Key()) != "c" {
			value, ok := groups.Value()
			if !ok {
				break
			}
			fmt.Printf(" %q", value)
		}
		fmt.Println()
	}
	// Output:
	// a: "1" "2\tx"
	// b: ""
	// c:
	// d: "5"
}
