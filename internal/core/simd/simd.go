// Package simd is the few inner loops that look at many bytes at once. Those
// in assembly have a portable form that defines them.
package simd

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// IndexByte is bytes.IndexByte for where c is likely to come soon: searching two words costs less than that call.
func IndexByte(text []byte, c byte) int {
	if cap(text) < 16 {
		return bytes.IndexByte(text, c)
	}
	const ones = 0x0101010101010101
	word := binary.LittleEndian.Uint64(text[:8]) ^ (ones * uint64(c))
	i := bits.TrailingZeros64((word-ones)&^word&(ones<<7)) / 8
	if i == 8 {
		word = binary.LittleEndian.Uint64(text[8:16]) ^ (ones * uint64(c))
		i += bits.TrailingZeros64((word-ones)&^word&(ones<<7)) / 8
	}
	switch {
	case i >= len(text):
		return -1
	case i < 16:
		return i
	}
	return bytes.IndexByte(text, c)
}

// Index is bytes.Index, by way of IndexByte for a separator of one byte.
func Index(text, separator []byte) int {
	if len(separator) == 1 {
		return IndexByte(text, separator[0])
	}
	return bytes.Index(text, separator)
}

// FindMarks lists the places in text that hold mark or LF, and
// returns how many there are. text must have 64 bytes of spare capacity, and
// marks room for one a byte and 72 more.
func FindMarks(marks []uint32, text []byte, mark byte) int {
	_, _ = marks[len(text)+71], text[:len(text)+64]
	n := findMarks(marks, text[:(len(text)+63)&^63], mark)
	for n > 0 && int(marks[n-1]) >= len(text) {
		n--
	}
	return n
}

// findMarksPortably takes whole blocks of 64 bytes.
func findMarksPortably(marks []uint32, text []byte, mark byte) (n int) {
	const ones, low7 = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	for base := 0; base < len(text); base += 64 {
		block := (*[64]byte)(text[base:])
		var found uint64
		for i := 0; i < 64; i += 8 {
			word := binary.LittleEndian.Uint64(block[i:])
			a, b := word^(ones*uint64(mark)), word^(ones*'\n')
			equal := ^((a&low7+low7|a)&(b&low7+low7|b) | low7)
			found = found>>8 | (equal>>7*0x0102040810204080)&(0xff<<56) // gathers each byte's top bit
		}
		// Writing four at a time, wanted or not, makes the loop's length predictable.
		next := n + bits.OnesCount64(found)
		for ; n < next; n += 4 {
			out := (*[4]uint32)(marks[n:])
			out[0], found = uint32(base+bits.TrailingZeros64(found)), found&(found-1)
			out[1], found = uint32(base+bits.TrailingZeros64(found)), found&(found-1)
			out[2], found = uint32(base+bits.TrailingZeros64(found)), found&(found-1)
			out[3], found = uint32(base+bits.TrailingZeros64(found)), found&(found-1)
		}
		n = next
	}
	return n
}
