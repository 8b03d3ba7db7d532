package verb

import (
	"context"
	"slices"

	"github.com/urfave/cli/v2"

	"relstream/internal/base/command"
	"relstream/internal/query/catalog"
	"relstream/internal/query/plan"
	"relstream/internal/task/expr"
	"relstream/internal/task/op"
	"relstream/internal/task/ordering"
)

type orderOptions struct {
	by, per string
	limit   int
}

func orderVerb() verb {
	o := &orderOptions{limit: op.NoLimit}
	return verb{
		name: "order", summary: "sort a table, or take its first rows",
		usage: "TABLE --by LIST [--limit N] [--per LIST]",
		details: "Numbers sort by value, then text by bytes, then nulls. Parts are in order too.\n\n" +
			"Example:\n  PROGRAM order students.csv --by 'grade desc, name' --limit 3 --per age",
		minTables: 1, maxTables: 1,
		flags: []cli.Flag{
			command.String(&o.by, "by", "sort by this `LIST` of columns, each asc or desc"),
			command.Int(&o.limit, 0, "limit", "keep the first `N` rows"),
			command.String(&o.per, "per", "apply --limit to each group of this `LIST` of columns"),
		},
		plan: o.plan,
	}
}

func (o *orderOptions) plan(ctx context.Context, p *plan.Planner, tables []*catalog.Table) (*plan.Query, error) {
	byList, perList, err := ordering.ParseFlags(o.by, o.per, o.limit)
	if err != nil {
		return nil, err
	}
	t, err := settleOne(ctx, p, tables, slices.Concat(byList.Refs(), perList.Refs(), []expr.Ref{expr.AllColumns}))
	if err != nil {
		return nil, err
	}
	by, err := byList.Bind(t.schema)
	if err != nil {
		return nil, err
	}
	per, err := perList.Bind(t.schema)
	if err != nil {
		return nil, err
	}
	order := op.Order{By: ordering.Terms(by), Limit: o.limit, Per: per.Nodes()}
	return t.query(&plan.Sort{Order: order, Input: t.Scan}, t.schema.All(), ""), nil
}
