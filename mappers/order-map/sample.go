package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"

	"relstream/internal/task/expr"
	"relstream/internal/task/operator"
	"relstream/internal/task/ordering"
)

// sample writes keys from all over the input, each as likely as any other, for order-reduce --sample.
// What cannot be read is passed over: the job that follows will report it.
func (m *mapper) sample(files []string, refs []expr.Ref, by, per expr.List) error {
	keys, size := [][]byte{}, m.sampleSize()
	random := rand.New(rand.NewPCG(uint64(m.Task.Partition), 1))
	var rows int64
	m.TolerateBadRows()
	_ = m.ReadOne(files, refs, func(in *operator.Input, c *expr.Compiler) error {
		key, err := ordering.NewKey(c, by, per)
		if err != nil {
			return err
		}
		var text []byte
		for in.Next() {
			for i := range in.Len() {
				rows++
				slot := random.Int64N(rows)
				if rows <= size {
					slot, keys = rows-1, append(keys, nil)
				} else if slot >= size {
					continue
				}
				in.Seek(i)
				if m.limit >= 0 {
					text = key.Group.AppendSorted(text[:0], &in.Rows)
				} else {
					text = key.AppendStart(text[:0], &in.Rows, ordering.LongestBound)
				}
				keys[slot], c.Fault = append(keys[slot][:0], text[:min(len(text), ordering.LongestBound)]...), nil
			}
		}
		return nil
	})
	if len(files) == 0 { // Hadoop fails a task that leaves input unread
		if _, err := io.Copy(io.Discard, os.Stdin); err != nil {
			return err
		}
	}
	m.Out.Buf = fmt.Appendf(m.Out.Buf, "%s\t%d", ordering.RowsTag, rows)
	m.Out.EndLine()
	for i, key := range keys {
		n := int64(len(keys))
		m.Out.Buf = fmt.Appendf(m.Out.Buf, "%s%s\t%d", ordering.KeyTag, key, (rows+int64(i))/n)
		m.Out.EndLine()
	}
	return nil
}

// sampleSize is generous to a split, as its size in bytes only hints at its share of the rows.
func (m *mapper) sampleSize() int64 {
	const generosity, least = 32, 16
	all := float64(ordering.KeysPerRange * m.ranges)
	share := 1.0
	if m.inputSize > 0 && m.Task.Length > 0 {
		share = min(generosity*float64(m.Task.Length)/float64(m.inputSize), 1)
	}
	return max(min(int64(all*share), int64(m.Memory/2/ordering.LongestBound)), least)
}
