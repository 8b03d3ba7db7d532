// Set-reduce prints the union, intersection or difference of tables.
package main

import (
	"github.com/urfave/cli/v2"

	"relstream/internal/base/command"
	"relstream/internal/task/frame"
	"relstream/internal/task/op"
)

func main() {
	r := frame.NewReducer()
	set := &op.Distinct{Operation: op.Union, Tables: 2}
	r.Main(command.Command{
		Name:    "set-reduce",
		Summary: "print the union, intersection or difference of tables",
		Usage:   "[flags]",
		Details: `Reads what set-map or project-map --distinct wrote. Nulls equal each other.

Example:
  set-map old.csv new.csv | sort | set-reduce --op intersect`,
		Flags: []cli.Flag{
			command.Choice(&set.Operation, "op", "the `OPERATION` (default union)", op.Union, op.Intersect, op.Except),
			command.Bool(&set.All, "all", "keep duplicates, as SQL's ALL does"),
			command.Int(&set.Tables, 1, "tables", "there are `N` tables (default 2)"),
		},
	}, func() error { return r.Print(set) })
}
