package tsv

import (
	"math/rand/v2"
	"strings"
	"testing"

	"relstream/internal/core/value"
)

var (
	escape   = strings.NewReplacer("\t", `\t`, "\n", `\n`, "\r", `\r`)
	unescape = strings.NewReplacer(`\t`, "\t", `\n`, "\n", `\r`, "\r", `\\`, `\`)
)

// write gives a field to a Writer a byte at a time.
func write(field string, mode Mode) (string, Counts, error) {
	var out strings.Builder
	w := NewWriter(&out, mode)
	for i := range len(field) {
		if _, err := w.Write(value.AppendEscaped(nil, []byte{field[i]})); err != nil {
			return "", w.Counts, err
		}
	}
	_, err := w.Write([]byte("\n"))
	return strings.TrimSuffix(out.String(), "\n"), w.Counts, err
}

func TestEachModeKeepsItsPromise(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		letters := make([]byte, r.IntN(7))
		for i := range letters {
			letters[i] = "\\\\\t\n\r\vtnrNx"[r.IntN(11)]
		}
		field := string(letters)
		if got, _, _ := write(field, All); unescape.Replace(got) != field || strings.ContainsAny(got, "\t\n\r") {
			t.Fatalf("All writes %q as %q", field, got)
		}
		got, counts, _ := write(field, Breaks)
		if got != escape.Replace(field) || (counts.Lookalikes == 0) != (unescape.Replace(got) == field) {
			t.Fatalf("Breaks writes %q as %q, with %+v", field, got, counts)
		}
		got, _, err := write(field, None)
		if (err != nil) != strings.ContainsAny(field, "\t\n\r") || err == nil && got != field {
			t.Fatalf("None writes %q as %q: %v", field, got, err)
		}
	}
}
