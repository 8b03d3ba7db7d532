package verb

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"relstream/internal/base/command"
	"relstream/internal/core/ident"
	"relstream/internal/query/catalog"
	"relstream/internal/query/plan"
	"relstream/internal/task/expr"
	"relstream/internal/task/join"
)

type joinOptions struct {
	on, columns string
	kind        join.Type
	strategy    plan.Strategy
}

func joinVerb() verb {
	o := &joinOptions{kind: join.Inner, strategy: plan.Auto}
	return verb{
		name: "join", summary: "combine the rows of tables that have the same key",
		usage: "TABLE TABLE… --on KEYS [--type TYPE] [--columns LIST]",
		details: "\nExamples:\n  PROGRAM join flights.csv airlines.csv --on carrier --type left\n" +
			"  PROGRAM join factory.txt address.txt --on last=1 --columns 'factory.$1 as factory, address.$2 as city'",
		minTables: 2, maxTables: join.MaxTables,
		flags: []cli.Flag{
			command.String(&o.on, "on",
				"the `KEYS`: one list of columns for all tables, or one for each with = between"),
			o.kind.Flag(),
			command.String(&o.columns, "columns",
				"print this `LIST` instead of the key and then each table's other columns"),
			command.Choice(&o.strategy, "strategy", "`HOW` rows meet (default auto)",
				plan.Auto, plan.Shuffle, plan.Broadcast),
		},
		plan: o.plan,
	}
}

func (o *joinOptions) plan(ctx context.Context, p *plan.Planner, tables []*catalog.Table) (*plan.Query, error) {
	if o.on == "" {
		return nil, errors.New("give --on, as in --on id or --on last=1")
	}
	if i := slices.IndexFunc(tables, func(t *catalog.Table) bool { return t.Renamed }); i >= 0 {
		return nil, fmt.Errorf("two tables have the same name; give each its own, as in a=%s b=%s",
			tables[0].Path, tables[i].Path)
	}
	keyLists, err := join.ParseKeys(o.on, catalog.NamesOf(tables))
	if err != nil {
		return nil, err
	}
	list, err := expr.ParseList(o.columns)
	if err != nil {
		return nil, err
	}
	p.ExpectCopies(o.kind, o.strategy, tables)
	if err := p.Catalog.Settle(ctx, tables, joinUses(tables, keyLists, list)); err != nil {
		return nil, err
	}
	scans, schemas := scansOf(tables)
	keys, err := o.kind.BindKeys(schemas, keyLists)
	if err != nil {
		return nil, err
	}
	joined, schema := plan.NewJoin(o.kind, scans, schemas, keys)
	joined.Strategy, joined.Reported = o.strategy, true
	outputs, err := list.BindOrAll(schema)
	if err != nil {
		return nil, err
	}
	shown := tables[:len(schema.Tables)]
	return &plan.Query{
		Root:   &plan.Project{Values: outputs.Nodes(), Input: joined},
		Names:  outputs.Names(schema),
		Headed: outputs.Aliased() || slices.ContainsFunc(shown, (*catalog.Table).HasHeader),
		Text:   o.on + o.columns,
	}, nil
}

// joinUses returns what the keys, and the list of columns to print, say of each table.
func joinUses(tables []*catalog.Table, keys []expr.List, columns expr.List) []catalog.Use {
	uses := make([]catalog.Use, len(tables))
	for i, t := range tables {
		own := slices.DeleteFunc(columns.Refs(), func(r expr.Ref) bool { return !ident.Same(r.Table, t.Name) })
		uses[i].Own = join.References(t.Name, keys[i], own)
		uses[i].Shared = expr.References(t.Name, true, columns.Refs())
	}
	return uses
}

func scansOf(tables []*catalog.Table) (scans []plan.Node, schemas []*expr.Schema) {
	for _, t := range tables {
		scans, schemas = append(scans, &plan.Scan{Table: t}), append(schemas, t.Schema())
	}
	return scans, schemas
}
