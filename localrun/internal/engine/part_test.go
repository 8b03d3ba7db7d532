package engine

import (
	"bufio"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"

	"relstream/localrun/internal/jobconf"
)

// A part is written without holding a line whole, so a separator may come in pieces.
func TestPartLinesInAnyPieces(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for round := range 3000 {
		separators := []string{"\t", "::", ":::", "a:"}
		format := jobconf.Stream{Separator: separators[r.IntN(4)], KeyFields: 1 + r.IntN(3)}
		output := separators[r.IntN(4)]
		var in, want, got strings.Builder
		for range r.IntN(4) {
			var line string
			for range r.IntN(10) {
				line += []string{":", ":", "a", "\t"}[r.IntN(4)]
			}
			in.WriteString(line + "\n")
			if fields := strings.SplitN(line, format.Separator, format.KeyFields+1); len(fields) > format.KeyFields {
				key := strings.Join(fields[:format.KeyFields], format.Separator)
				want.WriteString(key + output + fields[format.KeyFields] + "\n")
			} else {
				want.WriteString(line + output + "\n")
			}
		}
		p := &part{Writer: bufio.NewWriter(&got), separator: output}
		src := iotest.DataErrReader(strings.NewReader(in.String()))
		if round%2 == 0 {
			src = iotest.OneByteReader(src)
		}
		if err := p.readLines(src, format); err != nil || p.Flush() != nil || got.String() != want.String() {
			t.Fatalf("%q by %+v to %q: got %q, want %q; %v", &in, format, output, &got, &want, err)
		}
	}
}
