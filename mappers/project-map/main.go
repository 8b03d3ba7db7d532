// Project-map prints some columns of a table.
package main

import (
	"errors"

	"github.com/urfave/cli/v2"

	"relstream/internal/base/command"
	"relstream/internal/task/expr"
	"relstream/internal/task/frame"
	"relstream/internal/task/op"
)

func main() {
	m := frame.NewMapper()
	var distinct bool
	m.Main(command.Command{
		Name:    "project-map",
		Summary: "print some columns of a table",
		Usage:   "[flags] LIST [FILE…]",
		Details: `LIST is names, positions, ranges and expressions, between commas. Order and
duplicates are kept, and no reducer is needed.

Examples:
  project-map 4 < students.txt
  project-map 'name, grade * 2' students.csv
  project-map --distinct 4 < students.txt | sort | set-reduce`,
		Flags: []cli.Flag{command.Bool(&distinct, "distinct", "write for set-reduce, which prints each row once")},
		Run: func(args []string) error {
			if len(args) == 0 || args[0] == "" {
				return errors.New("which columns? For example: project-map 2,4")
			}
			list, err := expr.ParseList(args[0])
			if err != nil {
				return err
			}
			if !distinct {
				return m.Select(args[1:], nil, list)
			}
			return m.RunOne(args[1:], list.Refs(), m.Shuffle, func(t *frame.Table) (op.Operator, error) {
				columns, err := list.Bind(t.Schema)
				return &op.CountRows{Tables: 1, Columns: columns.Nodes(), Input: t.Scan}, err
			})
		},
	})
}
