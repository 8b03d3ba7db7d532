package verb

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"relstream/internal/base/command"
	"relstream/internal/base/phrase"
	"relstream/internal/core/ident"
	"relstream/internal/query/catalog"
	"relstream/internal/query/plan"
	"relstream/internal/task/expr"
	"relstream/internal/task/op"
)

func unionVerb() verb { return setVerb(op.Union, "print the rows that are in any of the tables") }

func intersectVerb() verb {
	return setVerb(op.Intersect, "print the rows that are in all of the tables")
}

func exceptVerb() verb {
	return setVerb(op.Except, "print the first table's rows that are in none of the others")
}

type setOptions struct {
	operation op.SetOperation
	all       bool
}

func setVerb(operation op.SetOperation, summary string) verb {
	o := &setOptions{operation: operation}
	return verb{
		name: string(operation), summary: summary,
		usage: "TABLE TABLE… [--all]",
		details: "Columns are matched by position, fields by value, and nulls equal each other.\n\n" +
			"Example:\n  PROGRAM " + string(operation) + " new.csv old.csv",
		minTables: 2, maxTables: math.MaxInt,
		flags: []cli.Flag{command.Bool(&o.all, "all", "keep duplicates, as SQL's ALL does")},
		plan:  o.plan,
	}
}

func (o *setOptions) plan(ctx context.Context, p *plan.Planner, tables []*catalog.Table) (*plan.Query, error) {
	uses := slices.Repeat([]catalog.Use{{Own: ident.References{All: true}}}, len(tables))
	if err := p.Catalog.Settle(ctx, tables, uses); err != nil {
		return nil, err
	}
	model, err := commonColumns(tables)
	if err != nil {
		return nil, err
	}
	for _, t := range tables {
		if t.Void {
			t.AssumeWidth(model.Width)
		}
	}
	scans, schemas := scansOf(tables)
	set := &plan.Set{Operation: o.operation, All: o.all, Of: scans}
	if set.Matches, err = expr.MatchTables(schemas, !set.Concatenates()); err != nil {
		return nil, err
	}
	schema := model.Schema()
	return &plan.Query{Root: set, Names: schema.All().Names(schema), Headed: model.HasHeader()}, nil
}

// commonColumns checks that tables can be matched by position, and returns the one that names the result.
func commonColumns(tables []*catalog.Table) (*catalog.Table, error) {
	model := tables[0]
	for _, t := range tables[1:] {
		namesCount := model.HasHeader() && t.HasHeader() && !model.Exact && !t.Exact
		switch {
		case t.Void:
		case !model.Void && t.Width != model.Width:
			return nil, fmt.Errorf("%s has %s but %s has %d; make them alike with project",
				model.Name, phrase.Plural(int64(model.Width), "column"), t.Name, t.Width)
		case namesCount && reordered(model.Names, t.Names):
			return nil, fmt.Errorf("%s has the columns %s but %s has them in another order, %s; "+
				"put them in the order that you mean with project -o",
				model.Name, strings.Join(model.Names, ", "), t.Name, strings.Join(t.Names, ", "))
		case model.Void || !model.HasHeader() && t.HasHeader():
			model = t
		}
	}
	return model, nil
}

// reordered reports whether some name is in both lists, but only at different places.
func reordered(a, b []string) bool {
	for i, name := range a {
		same := func(other string) bool { return ident.Same(name, other) }
		if !same(b[i]) && slices.ContainsFunc(b, same) {
			return true
		}
	}
	return false
}
