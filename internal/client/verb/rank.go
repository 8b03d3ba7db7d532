//go:build stages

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
	"relstream/internal/task/join"
	"relstream/internal/task/op"
	"relstream/internal/task/ordering"
)

// Each released verb is one stage. This one, which only tests build, has the driver run several.
func init() {
	o := &rankOptions{strategy: plan.Shuffle, limit: op.NoLimit}
	verbs = append(verbs, verb{
		name: "rank", summary: "join, aggregate and order",
		usage:     "TABLE TABLE --on KEYS --by LIST --compute LIST --order LIST [--limit N]",
		minTables: 2, maxTables: 2,
		flags: []cli.Flag{
			command.String(&o.on, "on", "the join's `KEYS`"),
			command.Choice(&o.strategy, "strategy", "`HOW` rows meet", plan.Shuffle, plan.Broadcast),
			command.String(&o.by, "by", "group the joined rows by this `LIST`"),
			command.String(&o.compute, "compute", "the `LIST` of aggregates"),
			command.String(&o.order, "order", "sort the groups by this `LIST`"),
			command.Int(&o.limit, 0, "limit", "keep the first `N` groups"),
		},
		plan: o.plan,
	})
}

type rankOptions struct {
	on, by, compute, order string
	strategy               plan.Strategy
	limit                  int
}

func (o *rankOptions) plan(ctx context.Context, p *plan.Planner, tables []*catalog.Table) (*plan.Query, error) {
	joined, schema, err := o.join(ctx, p, tables)
	if err != nil {
		return nil, err
	}
	groups, names, err := o.group(joined, schema)
	if err != nil {
		return nil, err
	}
	list, err := expr.ParseOrder(o.order)
	if err != nil {
		return nil, err
	}
	by, err := list.Bind(plan.SchemaOf(groups, "groups", names))
	if err != nil {
		return nil, err
	}
	var root plan.Node = &plan.Sort{Order: op.Order{By: ordering.Terms(by), Limit: op.NoLimit}, Input: groups}
	if o.limit != op.NoLimit {
		root = &plan.Limit{Count: o.limit, Input: root}
	}
	return &plan.Query{Root: root, Names: names, Headed: true, Text: o.by + o.compute}, nil
}

func (o *rankOptions) join(
	ctx context.Context, p *plan.Planner, tables []*catalog.Table,
) (plan.Node, *expr.Schema, error) {
	keyLists, err := join.ParseKeys(o.on, catalog.NamesOf(tables))
	if err != nil {
		return nil, nil, err
	}
	if err := p.Catalog.Settle(ctx, tables, joinUses(tables, keyLists, nil)); err != nil {
		return nil, nil, err
	}
	scans, schemas := scansOf(tables)
	keys, err := join.Inner.BindKeys(schemas, keyLists)
	if err != nil {
		return nil, nil, err
	}
	joined, schema := plan.NewJoin(join.Inner, scans, schemas, keys)
	joined.Strategy = o.strategy
	return joined, schema, nil
}

// group returns the groups of some rows, and the names of their columns.
func (o *rankOptions) group(rows plan.Node, schema *expr.Schema) (plan.Node, []string, error) {
	by, err := expr.ParseList(o.by)
	if err != nil {
		return nil, nil, err
	}
	keys, err := by.Bind(schema)
	if err != nil {
		return nil, nil, err
	}
	computed, err := aggregate.Parse(o.compute)
	if err != nil {
		return nil, nil, err
	}
	if computed, err = aggregate.Bind(computed, schema); err != nil {
		return nil, nil, err
	}
	groups, err := plan.NewAggregate(keys.Nodes(), computed.Nodes(), rows)
	return groups, slices.Concat(keys, computed).Names(schema), err
}
