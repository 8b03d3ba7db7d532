// Aggregate-map works out partial aggregates for aggregate-reduce.
package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"relstream/internal/base/command"
	"relstream/internal/task/aggregate"
	"relstream/internal/task/expr"
	"relstream/internal/task/operator"
	"relstream/internal/task/ordering"
	"relstream/internal/task/wire"
)

func main() {
	m := operator.NewMapper()
	var by, compute, where string
	m.Main(command.Command{
		Name:    "aggregate-map",
		Summary: "work out partial aggregates for aggregate-reduce",
		Usage:   "[flags] --compute LIST [FILE…]",
		Details: `Groups are added up in a table of --memory bytes, which is written out whenever
it is full. Give aggregate-reduce the same --compute.

Example:
  aggregate-map --by 3 --compute 'avg($4)' < students.txt | sort | aggregate-reduce --compute 'avg($4)'`,
		Flags: []cli.Flag{
			command.String(&by, "by", "group by this `LIST` of columns"),
			command.String(&compute, "compute", "the `LIST` of count, sum, avg, min, max, median and list"),
			command.String(&where, "where", "take only the rows that meet `EXPR`"),
		},
		Run: func(files []string) error { return run(m, files, by, compute, where) },
	})
}

func run(m *operator.Mapper, files []string, by, compute, where string) error {
	plan, err := aggregate.Parse(compute)
	if err != nil {
		return err
	}
	keys, err := expr.ParseList(by)
	if err != nil {
		return err
	}
	condition, err := expr.ParseOptional(where)
	if err != nil {
		return err
	}
	g := newGrouper(&m.Operator, plan)
	if keys == nil {
		// SQL gives one row for no input, and Hadoop discards what a reducer without input prints.
		g.group([]byte(wire.NoColumns))
	}
	var ordered []*ordering.Column
	err = m.ReadOne(files, slices.Concat(plan.Refs(), keys.Refs(), condition.Refs()), func(in *operator.Input, c *expr.Compiler) error {
		if err := g.compile(c, keys, condition); err != nil {
			return err
		}
		ordered = aggregate.Ordered(g.slots)
		return g.read(in, c)
	})
	if err != nil {
		return err
	}
	g.flush()
	g.values.Flush()
	return m.CheckOrder(ordered)
}
