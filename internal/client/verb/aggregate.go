package verb

import (
	"cmp"
	"context"
	"slices"

	"github.com/urfave/cli/v2"

	"relstream/internal/base/command"
	"relstream/internal/task/aggregate"
	"relstream/internal/task/expr"
	"relstream/internal/task/ordering"
)

type aggregateOptions struct{ by, compute, where string }

func aggregateVerb() verb {
	o := &aggregateOptions{}
	return verb{
		summary: "count, add up or list the rows of each group", usage: "TABLE [--by LIST] --compute LIST [--where EXPR]", minTables: 1, maxTables: 1,
		details: "The aggregates are count(*), count(x), count(distinct x), sum, avg, min, max, median and list.\n\n" +
			"Example:\n  PROGRAM aggregate students.csv --by age --compute 'count(*) as n, round(avg(grade), 1) as mean'",
		flags: []cli.Flag{
			command.String(&o.by, "by", "group by this `LIST` of columns; without it the table is one group"),
			command.String(&o.compute, "compute", "the `LIST` of aggregates, or of expressions over them"),
			command.String(&o.where, "where", "take only the rows that meet `EXPR`"),
		},
		plan: o.plan,
	}
}

func (o *aggregateOptions) plan(ctx context.Context, s *Session, tables []*Table) (*plan, error) {
	computed, err1 := aggregate.Parse(o.compute)
	by, err2 := expr.ParseList(o.by)
	condition, err3 := expr.ParseOptional(o.where)
	if err := cmp.Or(err1, err2, err3); err != nil {
		return nil, err
	}
	c, err := s.readOne(ctx, tables, slices.Concat(computed.Refs(), by.Refs(), condition.Refs()))
	if err != nil {
		return nil, err
	}
	keys, err := by.Bind(c.Schema)
	if err != nil {
		return nil, err
	}
	key, err := c.Project(keys)
	if err != nil {
		return nil, err
	}
	if _, err := c.Filter(condition); err != nil {
		return nil, err
	}
	slots, err := aggregate.Inputs(c, computed.Slots)
	if err != nil {
		return nil, err
	}
	bags, err := aggregate.Inputs(c, computed.Bags)
	if err != nil {
		return nil, err
	}
	types, err := computed.Types(slots, bags)
	if err != nil {
		return nil, err
	}
	p := newPlan(tables[0], c.Schema, append(keys, computed.Outputs...), append(key.Types, types...))
	p.Mapper = slices.Concat([]string{"aggregate-map", "--compute=" + o.compute}, optional("by", o.by), optional("where", o.where))
	p.Reducer, p.MapperShare = []string{"aggregate-reduce", "--compute=" + o.compute}, 60
	if len(p.Names) > 1 && len(computed.Slots) > 0 { // a lone column needs keyonlytext, which rules a combiner out
		p.Combiner = append(slices.Clone(p.Reducer), "--partial")
	}
	if by == nil {
		p.Reducers = cmp.Or(s.reducers, 1)
	}
	p.check = checkOrder(aggregate.Ordered(slots))
	return p, nil
}

// checkOrder judges the ordered columns by what all the mappers saw.
func checkOrder(columns []*ordering.Column) func(Outcome) error {
	return func(o Outcome) error {
		for i, column := range columns {
			if err := column.Check(o.Counters, i); err != nil {
				return err
			}
		}
		return nil
	}
}
