package verb

import (
	"context"
	"slices"

	"github.com/urfave/cli/v2"

	"relstream/internal/base/command"
	"relstream/internal/query/catalog"
	"relstream/internal/query/plan"
	"relstream/internal/task/aggregate"
	"relstream/internal/task/expr"
)

type aggregateOptions struct{ by, compute, where string }

func aggregateVerb() verb {
	o := &aggregateOptions{}
	return verb{
		name: "aggregate", summary: "count, add up or list the rows of each group",
		usage: "TABLE [--by LIST] --compute LIST [--where EXPR]",
		details: "The aggregates are count(*), count(x), count(distinct x), sum, avg, min, max, median and list.\n\n" +
			"Example:\n  PROGRAM aggregate students.csv --by age " +
			"--compute 'count(*) as n, round(avg(grade), 1) as mean'",
		minTables: 1, maxTables: 1,
		flags: []cli.Flag{
			command.String(&o.by, "by", "group by this `LIST` of columns; without it the table is one group"),
			command.String(&o.compute, "compute", "the `LIST` of aggregates, or of expressions over them"),
			command.String(&o.where, "where", "take only the rows that meet `EXPR`"),
		},
		plan: o.plan,
	}
}

func (o *aggregateOptions) plan(ctx context.Context, p *plan.Planner, tables []*catalog.Table) (*plan.Query, error) {
	computed, err := aggregate.Parse(o.compute)
	if err != nil {
		return nil, err
	}
	by, err := expr.ParseList(o.by)
	if err != nil {
		return nil, err
	}
	condition, err := expr.ParseOptional(o.where)
	if err != nil {
		return nil, err
	}
	t, err := settleOne(ctx, p, tables, slices.Concat(aggregate.Refs(computed), by.Refs(), condition.Refs()))
	if err != nil {
		return nil, err
	}
	keys, err := by.Bind(t.schema)
	if err != nil {
		return nil, err
	}
	rows, err := t.where(condition)
	if err != nil {
		return nil, err
	}
	if computed, err = aggregate.Bind(computed, t.schema); err != nil {
		return nil, err
	}
	root, err := plan.NewAggregate(keys.Nodes(), computed.Nodes(), rows)
	if err != nil {
		return nil, err
	}
	return t.query(root, slices.Concat(keys, computed), o.by+o.compute), nil
}
