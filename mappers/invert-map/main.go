// Invert-map turns the rows of a relation round for invert-reduce.
package main

import (
	"cmp"
	"errors"

	"github.com/urfave/cli/v2"

	"relstream/hadoop/streaming"
	"relstream/internal/base/command"
	"relstream/internal/core/value"
	"relstream/internal/task/expr"
	"relstream/internal/task/operator"
	"relstream/internal/task/wire"
)

func main() {
	m := operator.NewMapper()
	keyText, valueText := "2", "1"
	m.Main(command.Command{
		Name:    "invert-map",
		Summary: "turn citing,cited rows round for invert-reduce",
		Usage:   "[flags] [FILE…]",
		Details: `Prints the key column, a tab and the value column. A null is left empty.

Example:
  invert-map < cite75_99.txt | sort | invert-reduce`,
		Flags: []cli.Flag{
			command.String(&keyText, "key", "the `COL` to group by (default 2)"),
			command.String(&valueText, "value", "the `COL` to list (default 1)"),
		},
		Run: func(files []string) error {
			keyList, err1 := expr.ParseList(keyText)
			valueList, err2 := expr.ParseList(valueText)
			if err := errors.Join(err1, err2); err != nil {
				return err
			}
			return m.ReadOne(files, append(keyList.Refs(), valueList.Refs()...), func(in *operator.Input, c *expr.Compiler) error {
				key, err1 := compile(c, keyList)
				listed, err2 := compile(c, valueList)
				if err := cmp.Or(err1, err2); err != nil {
					return err
				}
				return invert(m, in, c, key, listed)
			})
		},
	})
}

func compile(c *expr.Compiler, list expr.List) (expr.Expr, error) {
	output, err := list.BindOne(c.Schema)
	if err != nil {
		return expr.Expr{}, err
	}
	return c.Output(output)
}

func invert(m *operator.Mapper, in *operator.Input, c *expr.Compiler, by, listed expr.Expr) error {
	out, row, key := m.Out, &in.Rows, wire.KeyOf(by)
	keyColumn, keys := by.Column()
	valueColumn, values := listed.Column()
	copies := keys != nil && values != nil && values.CopiesValues()
	var nullKeys, nullValues int64
	for in.Next() {
		mayCopy := copies && !row.NeedsEscapes
		for i := range row.Len() {
			row.Seek(i)
			if mayCopy {
				if k, v := row.Field(keyColumn), row.Field(valueColumn); keys.IsOwnKey(k) && !values.IsNull(v) {
					out.Buf = streaming.Append(append(streaming.Append(out.Buf, k), '\t'), v)
					out.EndLine()
					continue
				}
			}
			line, keyIsNull := key.Append(out.Buf, row)
			text := listed.Bytes(row)
			if c.Fault != nil {
				if err := in.Reject(i, c.TakeFault()); err != nil {
					return err
				}
				continue
			}
			if keyIsNull {
				nullKeys++
			}
			if line = append(append(line, key.Spelling...), '\t'); text == nil {
				nullValues++
			} else {
				line = value.AppendText(line, text)
			}
			out.Buf = line
			out.EndLine()
		}
	}
	m.Counters["rows with a null key"] += nullKeys
	m.Counters["null values skipped"] += nullValues
	return nil
}
