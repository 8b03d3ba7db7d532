// Set-map prepares the rows of several tables for set-reduce.
package main

import (
	"relstream/internal/base/command"
	"relstream/internal/core/ident"
	"relstream/internal/task/expr"
	"relstream/internal/task/operator"
	"relstream/internal/task/rowset"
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
	var opened []*operator.Opened
	for _, source := range sources {
		t, err := m.Open(source, ident.References{All: true})
		if err != nil {
			return err
		}
		opened = append(opened, t)
	}
	if err := m.CheckTypes(); err != nil {
		return err
	}
	matches, err := rowset.Match(m.Compilers(), !concatenate)
	if err != nil {
		return err
	}
	if concatenate {
		m.PrintRows()
	} else if err := m.CheckMatchesAlone(matches); err != nil {
		return err
	}
	rows := rowset.NewWriter(m)
	rows.Matches = matches
	defer rows.Flush()
	for _, t := range opened {
		err := m.Read(t, func(in *operator.Input) error {
			if concatenate {
				return copyRows(m, in, matches)
			}
			return rows.Add(in, nil)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// copyRows writes each row once for each table that it is in.
func copyRows(m *operator.Mapper, in *operator.Input, matches []expr.Match) error {
	var copies []*expr.Projection
	for _, role := range in.Roles {
		for i, match := range matches {
			column := &role.Schema.Columns[i]
			column.Type = column.Type.Within(match.Type)
		}
		all, err := role.ProjectList(nil)
		if err != nil {
			return err
		}
		copies = append(copies, all)
	}
	for in.Next() {
		for i := range in.Len() {
			in.Seek(i)
			for _, all := range copies {
				m.Out.Buf = all.Append(m.Out.Buf, &in.Rows)
				m.Out.EndLine()
			}
		}
	}
	return nil
}
