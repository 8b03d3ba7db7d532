// Invert-map turns the rows of a relation round for invert-reduce.
package main

import (
	"cmp"
	"errors"

	"github.com/urfave/cli/v2"

	"relstream/hadoop/streaming"
	"relstream/internal/command"
	"relstream/internal/expr"
	"relstream/internal/operator"
)

func main() {
	m := operator.NewMapper()
	key, value := "2", "1"
	m.Main(command.Command{
		Name:    "invert-map",
		Summary: "turn citing,cited rows round for invert-reduce",
		Usage:   "[flags] [FILE…]",
		Details: `Prints the key column, a tab and the value column. A null is left empty.

Example:
  invert-map < cite75_99.txt | sort | invert-reduce`,
		Flags: []cli.Flag{
			command.String(&key, "key", "the `COL` to group by (default 2)"),
			command.String(&value, "value", "the `COL` to list (default 1)"),
		},
		Run: func(files []string) error {
			keyList, err1 := expr.ParseList(key)
			valueList, err2 := expr.ParseList(value)
			if err := errors.Join(err1, err2); err != nil {
				return err
			}
			return m.ReadOne(files, append(keyList.Refs(), valueList.Refs()...), func(in *operator.Input, c *expr.Compiler) error {
				key, err1 := compile(c, keyList)
				value, err2 := compile(c, valueList)
				if err := cmp.Or(err1, err2); err != nil {
					return err
				}
				return invert(m, in, c, key, value)
			})
		},
	})
}

func compile(c *expr.Compiler, list expr.List) (expr.Cell, error) {
	output, err := list.BindOne(c.Schema)
	if err != nil {
		return expr.Cell{}, err
	}
	return c.Cell(output)
}

func invert(m *operator.Mapper, in *operator.Input, c *expr.Compiler, key, value expr.Cell) error {
	out, row := m.Out, &in.Rows
	var nullKeys, nullValues int64
	for in.Next() {
		for i := range row.Len() {
			row.Seek(i)
			k, v := key.Get(row), value.Get(row)
			if c.Fault != nil {
				if err := in.Reject(i, c.TakeFault()); err != nil {
					return err
				}
				continue
			}
			if key.IsNull(k) {
				k, nullKeys = nil, nullKeys+1
			}
			if value.IsNull(v) {
				v, nullValues = nil, nullValues+1
			}
			out.Buf = streaming.Append(append(streaming.Append(out.Buf, k), '\t'), v)
			out.EndLine()
		}
	}
	m.Counters["rows with a null key"] += nullKeys
	m.Counters["null values skipped"] += nullValues
	return nil
}
