package extsort

import (
	"bytes"
	"math/bits"
	"slices"
)

const (
	insertionLimit = 40 // below this, counting costs more than comparing
	maxDigitBits   = 11
	cachedEntries  = 64 << 10
)

// sort orders entries whose keys agree in their first depth bytes and whose
// prefixes start there.
func (b *Buffer) sort(entries, spare []entry, depth int) {
	if len(entries) < 2 {
		return
	}
	settled := ^uint64(0)
	if len(entries) <= insertionLimit {
		insertionSort(entries)
	} else {
		settled = radixSort(entries, spare)
	}
	for i := 0; i+1 < len(entries); {
		first, j := entries[i].prefix, i+1
		for j < len(entries) && (entries[j].prefix^first)&settled == 0 {
			j++
		}
		switch tied := entries[i:j]; {
		case len(tied) == 1:
		case settled != ^uint64(0):
			b.sort(tied, spare[i:j], depth)
		case byte(first) == more:
			b.sort(tied, spare[i:j], b.descend(tied, depth+7))
		case b.Scramble:
			b.scramble(tied)
		}
		i = j
	}
}

// descend reloads the prefixes from the first byte, at depth or after, where
// the keys differ, and returns that depth.
func (b *Buffer) descend(entries []entry, depth int) int {
	shared := b.key(entries[0])[depth:]
	for i := 1; i < len(entries) && len(shared) > 0; i++ {
		shared = shared[:sharedLen(shared, b.key(entries[i])[depth:])]
	}
	depth += len(shared)
	for i := range entries {
		entries[i].prefix = prefix(b.key(entries[i])[depth:])
	}
	return depth
}

func insertionSort(entries []entry) {
	for i := 1; i < len(entries); i++ {
		e, j := entries[i], i
		for ; j > 0 && entries[j-1].prefix > e.prefix; j-- {
			entries[j] = entries[j-1]
		}
		entries[j] = e
	}
}

// radixSort orders entries by the leading bits in which their prefixes differ,
// and returns a mask of the bits that are then in order. Text wastes most bits
// (a decimal digit has four that vary), so packing the rest saves most passes.
func radixSort(entries, spare []entry) (settled uint64) {
	var differ uint64
	for i := range entries {
		differ |= entries[i].prefix ^ entries[0].prefix
	}
	if differ == 0 {
		return ^uint64(0)
	}
	digitBits := min(maxDigitBits, bits.Len(uint(len(entries))))
	limit := min(32, 3*digitBits)
	if len(entries) > cachedEntries { // one pass cuts them into pieces that fit
		limit = 8
	}
	codeBits, settled := encode(entries, differ, limit)
	passes := (codeBits + digitBits - 1) / digitBits
	digitBits = (codeBits + passes - 1) / passes
	src, dst := entries, spare
	for pass := range passes {
		if digitBits <= 8 {
			var next [1 << 8]uint32
			distribute(dst, src, next[:1<<digitBits], uint(pass*digitBits))
		} else {
			var next [1 << maxDigitBits]uint32
			distribute(dst, src, next[:1<<digitBits], uint(pass*digitBits))
		}
		src, dst = dst, src
	}
	if passes%2 == 1 {
		copy(entries, spare)
	}
	return settled
}

// encode packs up to limit of the leading bits that differ into each entry's code.
func encode(entries []entry, differ uint64, limit int) (codeBits int, settled uint64) {
	type field struct {
		mask uint64
		end  int // the field's lowest bit in the prefix, less its place from the code's top
	}
	var fields [8]field
	n := 0
	for shift := 56; shift >= 0 && codeBits < limit; shift -= 8 {
		width := bits.Len8(uint8(differ >> shift))
		if width == 0 {
			continue
		}
		taken := min(width, limit-codeBits)
		low := shift + width - taken
		codeBits += taken
		fields[n] = field{(1<<taken - 1) << low, low + codeBits}
		n++
		differ &= 1<<low - 1
		settled = ^uint64(0) << low
	}
	if differ == 0 {
		settled = ^uint64(0)
	}
	for i := range entries {
		var code uint64
		for _, f := range fields[:n] {
			code |= (entries[i].prefix & f.mask) >> (uint(f.end-codeBits) & 63)
		}
		entries[i].code = uint32(code)
	}
	return codeBits, settled
}

// distribute is one stable counting pass over the digit at shift.
func distribute(dst, src []entry, next []uint32, shift uint) {
	mask := uint32(len(next) - 1)
	for i := range src {
		next[src[i].code>>(shift&31)&mask]++
	}
	var start uint32
	for digit, n := range next {
		next[digit], start = start, start+n
	}
	for _, e := range src {
		slot := &next[e.code>>(shift&31)&mask]
		dst[*slot] = e
		*slot++
	}
}

// scramble reorders entries with equal keys, which come in reverse input order.
func (b *Buffer) scramble(tied []entry) {
	byRecord := func(x, y entry) int {
		first, _ := b.record(x)
		second, _ := b.record(y)
		return bytes.Compare(first, second)
	}
	if len(tied) < 3 {
		return
	}
	Shuffle(tied)
	if slices.IsSortedFunc(tied, byRecord) {
		slices.Reverse(tied)
	}
}

// Shuffle permutes s in a way that depends only on its length. The first element
// stays in the first half and, of three or more, another takes its place, so
// the result is neither s nor its reverse.
func Shuffle[T any](s []T) {
	if len(s) < 3 {
		return
	}
	state := uint64(len(s))
	for i := len(s) - 1; i > 1; i-- {
		state = state*6364136223846793005 + 1442695040888963407
		j, _ := bits.Mul64(state, uint64(i))
		s[i], s[j+1] = s[j+1], s[i]
	}
	middle := (len(s) - 1) / 2
	s[0], s[middle] = s[middle], s[0]
}
