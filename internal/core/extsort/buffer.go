package extsort

import (
	"relstream/internal/core/offheap"
	"relstream/internal/core/simd"
)

// An entry stands for one record while it is sorted.
type entry struct {
	prefix uint64 // of the key, from the depth being sorted
	offset uint32 // of the record in the arena
	code   uint32 // the partition at first, then the radix sort's digits
}

const (
	entrySize    = 16
	prefetchStep = 2
)

// A Buffer collects records and sorts them by partition and key. Records grow
// from the bottom of one region and their entries from its top; the space that
// is kept free between them serves the sort.
type Buffer struct {
	// Scramble puts records with equal keys in an order that is repeatable but
	// is neither the one they came in nor sorted.
	Scramble bool

	size   int
	region []byte
	arena  []byte  // the records so far
	slots  []entry // the whole region, seen as entries
	count  int
	sorted []entry
	ends   []int // where each partition ends in sorted
}

// NewBuffer returns a Buffer that holds size bytes, index included.
func NewBuffer(size, partitions int) *Buffer {
	b := &Buffer{size: size, ends: make([]int, partitions)}
	b.allocate(size)
	return b
}

func (b *Buffer) allocate(size int) {
	offheap.Free(b.region)
	b.region = offheap.Alloc(roundUp(size))
	b.arena = b.region[:0]
	b.slots = offheap.View[entry](b.region)
}

func roundUp(size int) int { return (size/entrySize + 1) * entrySize }

// Add copies a record in, or reports false if the Buffer is full. An empty
// Buffer grows to take a record of any size.
func (b *Buffer) Add(partition int, record []byte, keyLen int) bool {
	offset := len(b.arena)
	need := offset + maxHeader + len(record) + slack + 2*entrySize*(b.count+1)
	if need > len(b.region) {
		if b.count > 0 {
			return false
		}
		b.allocate(need)
	}
	if len(record) <= slack && cap(record) >= slack { // appendRecord, without the calls
		stored := b.region[offset:][:2+slack]
		stored[0], stored[1] = byte(len(record)), byte(keyLen)
		copySlack(stored[2:], record[:slack])
		b.arena = b.arena[:offset+2+len(record)]
	} else {
		b.arena = appendRecord(b.arena, record, keyLen)
	}
	if cap(record) < 8 {
		record = b.arena[len(b.arena)-len(record):]
	}
	b.count++
	b.slots[len(b.slots)-b.count] = entry{prefix(record[:keyLen]), uint32(offset), uint32(partition)}
	return true
}

// Len returns the number of records.
func (b *Buffer) Len() int { return b.count }

// Sort orders the records. Add must not be called again before Reset.
func (b *Buffer) Sort() {
	top := len(b.slots)
	entries, spare := b.slots[top-b.count:], b.slots[top-2*b.count:top-b.count]
	if len(b.ends) == 1 {
		b.ends[0] = b.count
	} else {
		b.scatter(spare, entries)
		entries, spare = spare, entries
	}
	b.sorted = entries
	start := 0
	for _, end := range b.ends {
		b.sort(entries[start:end], spare[start:end], 0)
		start = end
	}
}

// scatter groups the entries by partition.
func (b *Buffer) scatter(dst, src []entry) {
	next := b.ends
	clear(next)
	for i := range src {
		next[src[i].code]++
	}
	start := 0
	for p, n := range next {
		next[p], start = start, start+n
	}
	for _, e := range src {
		dst[next[e.code]] = e
		next[e.code]++
	}
}

// Span returns the range of sorted records that belong to a partition.
func (b *Buffer) Span(partition int) (start, end int) {
	if partition > 0 {
		start = b.ends[partition-1]
	}
	return start, b.ends[partition]
}

// Record returns the i-th sorted record and its key's length.
func (b *Buffer) Record(i int) ([]byte, int) {
	if i%prefetchStep == 0 {
		b.prefetch(i)
	}
	return b.record(b.sorted[i])
}

func (b *Buffer) record(e entry) ([]byte, int) {
	stored := b.region[e.offset:]
	start, keyLen, end := header(stored)
	return stored[start:end], keyLen
}

func (b *Buffer) key(e entry) []byte {
	record, keyLen := b.record(e)
	return record[:keyLen]
}

// WriteRun writes a sorted partition to a run of its own.
func (b *Buffer) WriteRun(partition int, w *RunWriter) (Run, error) {
	start, end := b.Span(partition)
	if start < end {
		w.noteKey(b.key(b.sorted[start]))
		w.noteKey(b.key(b.sorted[end-1]))
	}
	for i := start; i < end; i++ {
		if i%prefetchStep == 0 {
			b.prefetch(i)
		}
		stored := b.region[b.sorted[i].offset:]
		size := 2 + int(stored[0])
		if size >= 2+0x80 {
			_, _, size = longHeader(stored)
		}
		w.makeRoom(size)
		w.buf = appendShort(w.buf, stored[:size])
	}
	return w.Finish()
}

// prefetch starts to fetch a few records some way after the i-th, since sorted order jumps all over the arena.
func (b *Buffer) prefetch(i int) {
	const ahead = 24
	if i+ahead+prefetchStep <= len(b.sorted) {
		next := b.sorted[i+ahead:][:prefetchStep]
		first, second := b.region[next[0].offset:][:slack], b.region[next[1].offset:][:slack]
		simd.Prefetch(&first[0], &first[slack-1], &second[0], &second[slack-1])
	}
}

// Reset empties the Buffer.
func (b *Buffer) Reset() {
	if len(b.region) > roundUp(b.size) {
		b.allocate(b.size)
	}
	b.arena, b.count, b.sorted = b.arena[:0], 0, nil
}

// Close frees the Buffer's memory.
func (b *Buffer) Close() {
	offheap.Free(b.region)
	*b = Buffer{}
}
