// Set-map prepares the rows of several tables for set-reduce.
package main

import (
	"fmt"

	"relstream/internal/command"
	"relstream/internal/expr"
	"relstream/internal/operator"
	"relstream/internal/rowset"
	"relstream/internal/table"
)

func main() {
	m := operator.NewMapper()
	var concatenate bool
	m.Main(command.Command{
		Name:    "set-map",
		Summary: "prepare tables for union, intersect or except",
		Usage:   "[flags] [[NAME=]FILE…]",
		Details: `The tables need the same number of columns, which are matched by position.

Examples:
  set-map old.csv new.csv | sort | set-reduce --op except
  set-map --concatenate old.csv new.csv`,
		Flags: append(m.TableFlags(), command.Bool(&concatenate, "concatenate", "print the rows themselves: union --all, with no reducer")),
		Run:   func(args []string) error { return run(m, args, concatenate) },
	})
}

func run(m *operator.Mapper, args []string, concatenate bool) error {
	sources, err := m.Sources(args)
	if err != nil {
		return err
	}
	rows := rowset.NewWriter(&m.Operator)
	defer rows.Flush()
	width := 0
	read := func(in *operator.Input) error {
		if width != 0 && in.Width() != width {
			return fmt.Errorf("this table has %s but the one before has %d", table.Plural(int64(in.Width()), "column"), width)
		}
		if width = in.Width(); concatenate {
			return copyRows(m, in)
		}
		return rows.Add(in, nil)
	}
	for _, source := range sources {
		if err := m.Read(source, table.Wants{}, read); err != nil {
			return err
		}
	}
	return nil
}

// copyRows writes each row once for each table that it is in.
func copyRows(m *operator.Mapper, in *operator.Input) error {
	all, err := in.Roles[0].ProjectList(expr.List(nil))
	if err != nil {
		return err
	}
	for in.Next() {
		for i := range in.Len() {
			in.Seek(i)
			for range in.Roles {
				m.Out.Buf = all.Append(m.Out.Buf, &in.Rows)
				m.Out.EndLine()
			}
		}
	}
	return nil
}
