// Order-map gives each row a key that sorts as its columns should.
package main

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/urfave/cli/v2"

	"relstream/internal/command"
	"relstream/internal/expr"
	"relstream/internal/operator"
	"relstream/internal/ordering"
)

type mapper struct {
	*operator.Mapper
	by, per string
	limit   int
	bounds  [][]byte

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
	if m.limit >= 0 {
		m.top = newTop(m.limit, m.Memory, m.write)
	}
	for i := range len(m.bounds) + 1 {
		m.tokens = append(m.tokens, ordering.Token(i, len(m.bounds)+1))
	}
	err := m.ReadOne(files, append(by.Refs(), per.Refs()...), func(in *operator.Input, c *expr.Compiler) error {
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
	var group, value []byte
	for row := &in.Rows; in.Next(); {
		for i := range row.Len() {
			row.Seek(i)
			group, value = key.AppendGroup(group[:0], row), key.Append(value[:0], row)
			rankLen := len(value)
			value = all.Append(append(value, '\t'), row)
			switch {
			case c.Fault != nil:
				if err := in.Reject(i, c.TakeFault()); err != nil {
					return err
				}
			case m.top != nil:
				m.top.offer(group, value)
			default:
				m.write(value[:rankLen], value[rankLen:])
			}
		}
	}
	return nil
}

func (m *mapper) write(key, value []byte) {
	if len(m.bounds) > 0 {
		part, _ := slices.BinarySearchFunc(m.bounds, key, bytes.Compare)
		m.Out.Buf = append(m.Out.Buf, m.tokens[part]...)
	}
	m.Out.Buf = append(append(append(m.Out.Buf, key...), '\t'), value...)
	m.Out.EndLine()
}
