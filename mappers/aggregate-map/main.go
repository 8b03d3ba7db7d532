// Aggregate-map works out partial aggregates for aggregate-reduce.
package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"relstream/internal/base/command"
	"relstream/internal/task/aggregate"
	"relstream/internal/task/expr"
	"relstream/internal/task/frame"
	"relstream/internal/task/op"
)

type options struct{ by, compute, where string }

func main() {
	m := frame.NewMapper()
	var o options
	m.Main(command.Command{
		Name:    "aggregate-map",
		Summary: "work out partial aggregates for aggregate-reduce",
		Usage:   "[flags] --compute LIST [FILE…]",
		Details: `Groups are added up in a table of --memory bytes, which is written out whenever
it is full. Give aggregate-reduce the same --compute.

Example:
  aggregate-map --by 3 --compute 'avg($4)' < students.txt | sort | aggregate-reduce --compute 'avg($4)'`,
		Flags: []cli.Flag{
			command.String(&o.by, "by", "group by this `LIST` of columns"),
			command.String(&o.compute, "compute", "the `LIST` of count, sum, avg, min, max, median and list"),
			command.String(&o.where, "where", "take only the rows that meet `EXPR`"),
		},
		Run: func(files []string) error { return run(m, files, o) },
	})
}

func run(m *frame.Mapper, files []string, o options) error {
	computed, err := aggregate.Parse(o.compute)
	if err != nil {
		return err
	}
	by, err := expr.ParseList(o.by)
	if err != nil {
		return err
	}
	condition, err := expr.ParseOptional(o.where)
	if err != nil {
		return err
	}
	t, err := m.OpenOne(files, slices.Concat(aggregate.Refs(computed), by.Refs(), condition.Refs()))
	switch {
	case err != nil:
		return err
	case t.Schema == nil && by != nil:
		return nil
	case t.Schema == nil: // no rows are one group too
		return m.Shuffle(&op.PartialAggregate{Outputs: computed.Nodes(), Input: t.Scan})
	}
	keys, err := by.Bind(t.Schema)
	if err != nil {
		return t.Blame(err)
	}
	rows, err := t.Where(condition)
	if err != nil {
		return t.Blame(err)
	}
	if computed, err = aggregate.Bind(computed, t.Schema); err != nil {
		return t.Blame(err)
	}
	return m.Shuffle(&op.PartialAggregate{By: keys.Nodes(), Outputs: computed.Nodes(), Input: rows})
}
