// Select-map prints the rows of a table that meet a condition.
package main

import (
	"errors"

	"github.com/urfave/cli/v2"

	"relstream/internal/base/command"
	"relstream/internal/task/expr"
	"relstream/internal/task/frame"
)

func main() {
	m := frame.NewMapper()
	var columns string
	m.Main(command.Command{
		Name:    "select-map",
		Summary: "print the rows that meet a condition",
		Usage:   "[flags] EXPR [FILE…]",
		Details: `EXPR is an SQL condition on column names or positions such as $4. Order is
kept, and no reducer is needed.

Example:
  select-map '$4 >= 90 and $3 < 20' --columns 2 < students.txt`,
		Flags: []cli.Flag{command.String(&columns, "columns", "print this `LIST` of columns instead of all")},
		Run: func(args []string) error {
			if len(args) == 0 {
				return errors.New("which rows? For example: select-map '$4 >= 90'")
			}
			where, err := expr.Parse(args[0])
			if err != nil {
				return err
			}
			list, err := expr.ParseList(columns)
			if err != nil {
				return err
			}
			return m.Select(args[1:], where, list)
		},
	})
}
