// Order-map gives each row a key that sorts as its columns should.
package main

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"relstream/hadoop/streaming"
	"relstream/internal/base/command"
	"relstream/internal/core/batch"
	"relstream/internal/core/value"
	"relstream/internal/task/expr"
	"relstream/internal/task/operator"
	"relstream/internal/task/ordering"
)

type mapper struct {
	*operator.Mapper
	by, per string
	limit   int
	bounds  [][]byte
	// For a sample: how many ranges are wanted, and the size of the whole job's input.
	ranges, inputSize int

	tokens  [][]byte
	top     *top
	columns []*ordering.Column
}

func main() {
	m := &mapper{Mapper: operator.NewMapper(), limit: -1}
	m.Main(command.Command{
		Name:    "order-map",
		Summary: "key rows for order-reduce",
		Usage:   "[flags] --by LIST [FILE…]",
		Details: `Numbers sort by value, then text by bytes, then nulls. With --limit, only rows
that can still be among the first are written; give order-reduce the same --limit.
Without it, each reducer's output is in order; the order verb also orders the parts.

Example:
  order-map --by '4 desc, 2' --limit 3 < students.txt | sort | order-reduce --limit 3`,
		Flags: []cli.Flag{
			command.String(&m.by, "by", "sort by this `LIST` of columns, each asc or desc"),
			command.Int(&m.limit, 0, "limit", "keep the first `N` rows"),
			command.String(&m.per, "per", "apply --limit to each group of this `LIST` of columns"),
			command.Func("bound", "the last `KEY` of a reducer's range; needs KeyFieldBasedPartitioner with "+ordering.TokenOptions,
				func(key string) error {
					m.bounds = append(m.bounds, []byte(key))
					return nil
				}),
			command.Int(&m.ranges, 1, "sample", "write a sample of the keys, for order-reduce to make `N` ranges"),
			command.Int(&m.inputSize, 0, "input-size", "for --sample, the `BYTES` that all mappers read"),
		},
		Run: m.run,
	})
}

func (m *mapper) run(files []string) error {
	by, err1 := expr.ParseOrder(m.by)
	per, err2 := expr.ParseList(m.per)
	if err := cmp.Or(err1, err2, ordering.CheckFlags(by, per, m.limit)); err != nil {
		return err
	}
	refs := slices.Concat(by.Refs(), per.Refs(), []expr.Ref{expr.AllColumns})
	if m.ranges > 0 {
		return m.sample(files, refs, by, per)
	}
	if m.limit >= 0 {
		m.top = newTop(m.limit, m.Memory, m.write)
	}
	for i := range len(m.bounds) + 1 {
		m.tokens = append(m.tokens, ordering.Token(i, len(m.bounds)+1))
	}
	err := m.ReadOne(files, refs, func(in *operator.Input, c *expr.Compiler) error {
		key, err := ordering.NewKey(c, by, per)
		if err != nil {
			return err
		}
		if m.columns == nil {
			m.columns = key.Columns
		}
		key.Columns = m.columns // their tallies run on over all files
		return m.read(in, c, key)
	})
	if err != nil {
		return err
	}
	if m.top != nil {
		m.top.flush()
	}
	return m.CheckOrder(m.columns)
}

func (m *mapper) read(in *operator.Input, c *expr.Compiler, key *ordering.Key) error {
	all, err := c.ProjectList(nil)
	if err != nil {
		return err
	}
	var group, rank, limit []byte
	if m.top != nil {
		limit = fmt.Appendf(nil, "%d:", m.limit)
	}
	for row := &in.Rows; in.Next(); {
		for i := range row.Len() {
			row.Seek(i)
			group = append(key.Group.AppendSorted(group[:0], row), key.Group.Spelling...)
			if rank = append(rank[:0], limit...); row.IsLong() {
				rank = key.AppendStart(rank, row, ordering.LongestBound)
			} else {
				rank = key.Append(rank, row)
			}
			switch size := len(rank); {
			case c.Fault != nil:
				if err := in.Reject(i, c.TakeFault()); err != nil {
					return err
				}
			case row.IsLong():
				m.startLongLine(group, rank, limit, func() { key.Write(m.Out, row) })
				m.endLongLine(all, row)
			case m.top != nil:
				rank = all.Append(append(rank, '\t'), row)
				m.top.offer(group, rank)
			default:
				rank = all.Append(append(rank, '\t'), row)
				m.write(rank[:size], rank[size:])
			}
		}
	}
	return nil
}

func (m *mapper) write(key, value []byte) {
	m.Out.Buf = append(append(append(m.appendToken(key), key...), '\t'), value...)
	m.Out.EndLine()
}

// appendToken starts a line with what sends its key to the reducer of its range.
func (m *mapper) appendToken(key []byte) []byte {
	if len(m.bounds) == 0 {
		return m.Out.Buf
	}
	key, _ = streaming.Cut(key) // without its spelling
	part, _ := slices.BinarySearchFunc(m.bounds, key, bytes.Compare)
	return append(m.Out.Buf, m.tokens[part]...)
}

// startLongLine writes the key and the rank of a row that is too long to hold twice, and so is never pruned.
func (m *mapper) startLongLine(group, rankStart, limit []byte, writeSortKey func()) {
	if m.top == nil {
		m.Out.Buf = m.appendToken(rankStart)
		writeSortKey()
		m.Out.Buf = append(m.Out.Buf, '\t')
		return
	}
	m.Out.Buf = m.appendToken(group)
	m.Out.Add(group)
	m.Out.Buf = append(append(m.Out.Buf, '\t'), limit...)
	writeSortKey()
}

func (m *mapper) endLongLine(all *expr.Projection, row *batch.Rows) {
	for i := range all.Len() {
		m.Out.Buf = append(m.Out.Buf, '\t')
		for piece := range slices.Chunk(all.Text(i, row), 64<<10) {
			m.Out.Buf = value.AppendEscaped(m.Out.Buf, piece)
			m.Out.Drain()
		}
	}
	m.Out.EndLine()
}
