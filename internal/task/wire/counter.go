package wire

import (
	"relstream/internal/core/batch"
	"relstream/internal/core/keyset"
	"relstream/internal/core/offheap"
)

// A Counter counts how often each line comes, and writes the line and then its
// count when it is full or flushed. The same line may so be written more than once.
type Counter struct {
	set *keyset.Set
	out *batch.Builder
}

// NewCounter returns a Counter that holds budget bytes.
func NewCounter(budget int, out *batch.Builder) *Counter {
	const countSize = 8
	return &Counter{keyset.New(budget, countSize), out}
}

// AddAll counts the lines of a batch.
func (c *Counter) AddAll(b *keyset.Batch) {
	for i, hash := range b.Hashes {
		c.set.Prefetch(b.Hashes, i)
		line := b.Key(i)
		for !c.set.Room(len(line)) {
			c.Flush()
		}
		*offheap.At[int64](c.set.Insert(hash, line))++
	}
}

// Flush writes the counts out and forgets them.
func (c *Counter) Flush() {
	for line, count := range c.set.All() {
		c.out.Add(line)
		c.out.Buf = AppendCount(c.out.Buf, *offheap.At[int64](count))
		c.out.EndRow()
	}
	c.set.Reset()
}

// Free gives the Counter's memory back.
func (c *Counter) Free() { c.set.Free() }
