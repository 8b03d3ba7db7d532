// Set-map prepares the rows of several tables for set-reduce.
package main

import (
	"relstream/internal/base/command"
	"relstream/internal/core/ident"
	"relstream/internal/task/expr"
	"relstream/internal/task/frame"
	"relstream/internal/task/op"
)

func main() {
	m := frame.NewMapper()
	var concatenate bool
	m.Main(command.Command{
		Name:    "set-map",
		Summary: "prepare tables for union, intersect or except",
		Usage:   "[flags] [[NAME=]FILE…]",
		Details: `The tables need the same number of columns, which are matched by position.

Examples:
  set-map old.csv new.csv | sort | set-reduce --op except
  set-map --concatenate old.csv new.csv`,
		Flags: append(m.TableFlags(),
			command.Bool(&concatenate, "concatenate", "print the rows themselves: union --all, with no reducer")),
		Run: func(args []string) error { return run(m, args, concatenate) },
	})
}

func run(m *frame.Mapper, args []string, concatenate bool) error {
	sources, err := m.Sources(args)
	if err != nil {
		return err
	}
	tables, err := m.Open(sources, func(int) ident.References { return ident.References{All: true} })
	if err != nil {
		return err
	}
	matches, err := expr.MatchTables(m.Schemas(), !concatenate)
	if err != nil {
		return err
	}
	all := &op.Concatenate{}
	for _, t := range tables {
		if t.Schema == nil {
			continue
		}
		columns := t.Schema.All().Nodes()
		if concatenate {
			all.Of = append(all.Of, &op.Project{Columns: expr.Within(columns, matches), Input: t.Scan})
			continue
		}
		all.Of = append(all.Of,
			&op.CountRows{Table: t.Index, Tables: len(m.Tables), Columns: columns, Matches: matches, Input: t.Scan})
	}
	if concatenate {
		return m.Print(all)
	}
	if err := m.CheckMatchesAlone(matches); err != nil {
		return err
	}
	return m.Shuffle(all)
}
