//go:build !amd64

package simd

func findMarks(marks []uint32, text []byte, mark byte) int {
	return findMarksPortably(marks, text, mark)
}

// Prefetch reads four places. Nothing uses what it reads, so the processor need not wait for them.
//
//go:noinline
func Prefetch(a, b, c, d *byte) byte { return *a + *b + *c + *d }
