package simd

import "golang.org/x/sys/cpu"

func findMarks(marks []uint32, text []byte, mark byte) int {
	if !cpu.X86.HasPOPCNT {
		return findMarksPortably(marks, text, mark)
	}
	return findMarksSSE2(marks, text, mark)
}

//go:noescape
func findMarksSSE2(marks []uint32, text []byte, mark byte) int

// Prefetch starts to bring four places into the cache, without waiting for them.
//
//go:noescape
func Prefetch(a, b, c, d *byte)
