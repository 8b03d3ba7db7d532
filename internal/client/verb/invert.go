package verb

import (
	"context"

	"github.com/urfave/cli/v2"

	"relstream/internal/base/command"
	"relstream/internal/query/catalog"
	"relstream/internal/query/plan"
	"relstream/internal/task/expr"
)

type invertOptions struct{ key, value string }

func invertVerb() verb {
	o := &invertOptions{key: "2", value: "1"}
	return verb{
		name: "invert", summary: "list, for each value of one column, the values of another",
		usage: "TABLE [--key COL] [--value COL]",
		details: "Each list is in byte order, with commas between.\n\n" +
			"Example:\n  PROGRAM invert cite75_99.txt -o cited-by",
		minTables: 1, maxTables: 1,
		flags: []cli.Flag{
			command.String(&o.key, "key", "the `COL` to group by (default 2)"),
			command.String(&o.value, "value", "the `COL` to list (default 1)"),
		},
		plan: o.plan,
	}
}

func (o *invertOptions) plan(ctx context.Context, p *plan.Planner, tables []*catalog.Table) (*plan.Query, error) {
	keyList, err := expr.ParseList(o.key)
	if err != nil {
		return nil, err
	}
	valueList, err := expr.ParseList(o.value)
	if err != nil {
		return nil, err
	}
	t, err := settleOne(ctx, p, tables, append(keyList.Refs(), valueList.Refs()...))
	if err != nil {
		return nil, err
	}
	key, err := keyList.BindOne(t.schema)
	if err != nil {
		return nil, err
	}
	value, err := valueList.BindOne(t.schema)
	if err != nil {
		return nil, err
	}
	root := &plan.Invert{Key: key.Node, Value: value.Node, Input: t.Scan}
	return t.query(root, expr.Outputs{key, value}, o.key+o.value), nil
}
