package simd

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestFindMarksAgainstALoop(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		size, alphabet := r.IntN(300), ",\n,a\x8a\xac\x00-\x0b\xffbcdefgh"[r.IntN(4):]
		alphabet = alphabet[:1+r.IntN(len(alphabet))]
		text := make([]byte, size+64)
		var want []uint32
		for i := range text {
			text[i] = alphabet[r.IntN(len(alphabet))]
			if text[i] == ',' || text[i] == '\n' {
				want = append(want, uint32(i))
			}
		}
		below := func(limit int) []uint32 {
			n, _ := slices.BinarySearch(want, uint32(limit))
			return want[:n]
		}
		if got := IndexByte(text[:size%40], ','); got != bytes.IndexByte(text[:size%40], ',') {
			t.Fatalf("%q: the comma is not at %d", text[:size%40], got)
		}
		marks := make([]uint32, size+72)
		if got := marks[:FindMarks(marks, text[:size], ',')]; !slices.Equal(got, below(size)) {
			t.Fatalf("%q: got %v", text[:size], got)
		}
		if got := marks[:findMarksPortably(marks, text[:size&^63], ',')]; !slices.Equal(got, below(size&^63)) {
			t.Fatalf("%q: portably %v", text[:size], got)
		}
	}
}
