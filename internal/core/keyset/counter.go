package keyset

import (
	"strconv"

	"relstream/hadoop/streaming"
	"relstream/internal/core/offheap"
)

// A Counter counts how often each line comes, and writes "line ⇥ count" when it
// is full or flushed. The same line may so be written more than once.
type Counter struct {
	set *Set
	out *streaming.Writer
}

// NewCounter returns a Counter that holds budget bytes.
func NewCounter(budget int, out *streaming.Writer) *Counter {
	return &Counter{New(budget, word), out}
}

// AddAll counts the keys of a batch.
func (c *Counter) AddAll(b *Batch) {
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
		c.out.Buf = append(streaming.Append(c.out.Buf, line), '\t')
		c.out.Buf = strconv.AppendInt(c.out.Buf, *offheap.At[int64](count), 10)
		c.out.EndLine()
	}
	c.set.Reset()
}
