package op

import (
	"bytes"
	"io"
	"math/rand/v2"
	"os"

	"relstream/internal/base/phrase"
	"relstream/internal/core/batch"
	"relstream/internal/task/expr"
	"relstream/internal/task/ordering"
	"relstream/internal/task/wire"
)

// What passes from SampleKeys to Bounds. Each mapper writes how many rows it
// saw, and some keys, each with the number of rows that it stands for.
const (
	rowsTag = "0" // the key of the first kind of line, which so comes first
	keyTag  = "1" // comes before a sampled key
)

// SampleKeys takes keys of a sort from all over its input, each as likely as any other.
// What cannot be read is passed over: the job that follows will report it.
type SampleKeys struct {
	Order Order
	// Ranges is how many are wanted, and InputSize how many bytes all mappers read.
	Ranges    int
	InputSize int64
	Input     Operator
}

// Run implements Operator.
func (s *SampleKeys) Run(t *Task, consumer batch.Consumer) error {
	c, out := new(expr.Compiler), batch.NewBuilder(consumer)
	key, err := ordering.NewKey(c, s.Order.By, s.Order.Per)
	if err != nil {
		return err
	}
	var keys [][]byte
	var seen int64
	size, random := s.size(t), rand.New(rand.NewPCG(uint64(t.Partition), 1))
	t.Report.TolerateBadRows()
	_ = t.feed(s.Input, out, func(rows *batch.Rows) error {
		for i := range rows.Len() {
			seen++
			slot := random.Int64N(seen)
			if seen <= size {
				slot, keys = seen-1, append(keys, nil)
			} else if slot >= size {
				continue
			}
			rows.Seek(i)
			keys[slot], c.Fault = key.AppendRouting(keys[slot][:0], rows, s.Order.IsLimited()), nil
		}
		return nil
	})
	if readsStdin(s.Input) { // Hadoop fails a task that leaves input unread
		if _, err := io.Copy(io.Discard, os.Stdin); err != nil {
			return err
		}
	}
	write := func(key []byte, rows int64) {
		out.Add(key)
		out.Buf = wire.AppendCount(out.Buf, rows)
		out.EndRow()
	}
	write([]byte(rowsTag), seen)
	for i, key := range keys {
		write(append([]byte(keyTag), key...), (seen+int64(i))/int64(len(keys)))
	}
	return out.Flush()
}

// size is generous to a split, as its size in bytes only hints at its share of the rows.
func (s *SampleKeys) size(t *Task) int64 {
	const generosity, least = 32, 16
	all := float64(ordering.KeysPerRange * s.Ranges)
	share := 1.0
	if s.InputSize > 0 && t.Length > 0 {
		share = min(generosity*float64(t.Length)/float64(s.InputSize), 1)
	}
	return max(min(int64(all*share), int64(t.Memory/2/ordering.LongestBound)), least)
}

// Inputs implements Operator.
func (s *SampleKeys) Inputs() []Operator { return []Operator{s.Input} }

func (s *SampleKeys) String() string { return "sample keys " + s.Order.String() }

func (*SampleKeys) holdsRows() {}

// Bounds cuts the sample of SampleKeys into ranges of equally many rows. Its lines are their bounds.
type Bounds struct{ Ranges int }

// Run implements Operator.
func (b *Bounds) Run(t *Task, consumer batch.Consumer) error {
	out, group, ranges := batch.NewBuilder(consumer), t.Groups, int64(b.Ranges)
	var total, passed, written int64
	writeUpTo := func(bounds int64, key []byte) {
		for ; written < min(bounds, ranges-1); written++ {
			out.Add(key)
			out.EndRow()
		}
	}
	err := t.eachGroup(out, func() error {
		key, isKey := bytes.CutPrefix(group.Key(), []byte(keyTag))
		for line, ok := group.Value(); ok; line, ok = group.Value() {
			rows, isCount := wire.Count(line)
			switch {
			case !isCount || isKey && total == 0:
				return wire.Foreign("order-map --sample", group.Key(), line)
			case isKey:
				passed += rows
				writeUpTo(passed*ranges/total, key)
			default:
				total += rows
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	writeUpTo(ranges, []byte(ordering.AnyBound))
	return out.Flush()
}

// Inputs implements Operator.
func (*Bounds) Inputs() []Operator { return nil }

func (b *Bounds) String() string { return "find bounds of " + phrase.Plural(int64(b.Ranges), "range") }
