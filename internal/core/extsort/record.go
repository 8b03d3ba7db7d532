// Package extsort sorts more records than fit in memory.
//
// A record is a byte string whose first bytes are its key; keys sort as
// unsigned bytes. A Buffer sorts what fits, a Store keeps the sorted runs in
// memory or on disk, and a Merger reads them back as one. Sorter puts the three
// together.
package extsort

import (
	"encoding/binary"
	"math/bits"
)

// slack is the spare capacity behind all stored records, for whole-word loads.
const slack = 32

// maxHeader is the most that the two lengths in front of a record can take.
const maxHeader = 2 * binary.MaxVarintLen32

func appendRecord(dst, record []byte, keyLen int) []byte {
	if len(record) < 0x80 {
		dst = append(dst, byte(len(record)), byte(keyLen))
	} else {
		dst = appendLongHeader(dst, len(record), keyLen)
	}
	return appendShort(dst, record)
}

func appendLongHeader(dst []byte, size, keyLen int) []byte {
	return binary.AppendUvarint(binary.AppendUvarint(dst, uint64(size)), uint64(keyLen))
}

// appendShort is append, with one move of fixed size for a record that has its slack.
func appendShort(dst, record []byte) []byte {
	if n := len(dst); len(record) <= slack && cap(dst)-n >= slack && cap(record) >= slack {
		copySlack(dst[n:n+slack], record[:slack])
		return dst[:n+len(record)]
	}
	return append(dst, record...)
}

// copySlack moves its bytes in halves, since for any more the compiler calls memmove.
func copySlack(dst, src []byte) {
	*(*[16]byte)(dst) = *(*[16]byte)(src)
	*(*[16]byte)(dst[16:]) = *(*[16]byte)(src[16:])
}

// header decodes the lengths at the start of b. The record is b[start:end].
func header(b []byte) (start, keyLen, end int) {
	if b[0] < 0x80 {
		return 2, int(b[1]), 2 + int(b[0])
	}
	return longHeader(b)
}

func longHeader(b []byte) (start, keyLen, end int) {
	size, n := binary.Uvarint(b)
	key, m := binary.Uvarint(b[n:])
	return n + m, int(key), n + m + int(size)
}

// more is the low byte of a prefix whose key goes on.
const more = 8

// prefix packs a key's first seven bytes above its length, capped at more.
// Prefixes order as their keys do, and equal prefixes mean equal keys unless the
// low byte is more. key needs eight bytes of capacity.
func prefix(key []byte) uint64 {
	n := uint(min(len(key), more))
	keep := ^(^uint64(0) >> (8 * min(n, 7) & 63))
	return binary.BigEndian.Uint64(key[:8])&keep | uint64(n)
}

// sharedLen is the length of the longest prefix that a and b share.
func sharedLen(a, b []byte) int {
	n, i := min(len(a), len(b)), 0
	for ; i+8 <= n; i += 8 {
		if x := binary.LittleEndian.Uint64(a[i:]) ^ binary.LittleEndian.Uint64(b[i:]); x != 0 {
			return i + bits.TrailingZeros64(x)/8
		}
	}
	for i < n && a[i] == b[i] {
		i++
	}
	return i
}
