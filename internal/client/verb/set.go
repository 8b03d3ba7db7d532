package verb

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"relstream/internal/base/command"
	"relstream/internal/base/phrase"
	"relstream/internal/core/ident"
	"relstream/internal/core/value"
	"relstream/internal/task/expr"
	"relstream/internal/task/rowset"
)

func setVerb(op, summary string) verb {
	var all bool
	return verb{
		summary: summary, usage: "TABLE TABLE… [--all]", minTables: 2, maxTables: math.MaxInt,
		details: "Columns are matched by position, fields by value, and nulls equal each other.\n\n" +
			"Example:\n  PROGRAM " + op + " new.csv old.csv",
		flags: []cli.Flag{command.Bool(&all, "all", "keep duplicates, as SQL's ALL does")},
		plan: func(ctx context.Context, s *Session, tables []*Table) (*plan, error) {
			for _, t := range tables {
				t.wants.All = true
			}
			if err := s.settle(ctx, tables); err != nil {
				return nil, err
			}
			model, err := commonColumns(tables)
			if err != nil {
				return nil, err
			}
			schema := model.compiler().Schema
			types, err := commonTypes(tables, model, op != "union" || !all)
			if err != nil {
				return nil, err
			}
			outputs, err := expr.List(nil).BindOrAll(schema)
			p := newPlan(model, schema, outputs, types)
			p.reads, p.Mapper = tables, append([]string{"set-map"}, tablesFlags(tables)...)
			if op == "union" && all {
				p.Mapper = append(p.Mapper, "--concatenate")
				return p, err
			}
			p.Reducer, p.MapperShare = []string{"set-reduce", "--op=" + op, "--tables=" + strconv.Itoa(len(tables))}, 50
			if all {
				p.Reducer = append(p.Reducer, "--all")
			}
			return p, err
		},
	}
}

// commonTypes returns the types of the result. A table without lines takes the model's width.
func commonTypes(tables []*Table, model *Table, compared bool) ([]value.Type, error) {
	var compilers []*expr.Compiler
	for _, t := range tables {
		if t.void {
			t.Width, t.Types = model.Width, make([]value.Type, model.Width)
		}
		compilers = append(compilers, t.compiler())
	}
	matches, err := rowset.Match(compilers, compared)
	var types []value.Type
	for _, match := range matches {
		types = append(types, match.Type)
	}
	return types, err
}

func tablesFlags(tables []*Table) []string {
	return repeated("tables", ident.Join(namesOf(tables)))
}

// repeated returns a flag for each value.
func repeated(flag string, values []string) []string {
	args := make([]string, len(values))
	for i, value := range values {
		args[i] = "--" + flag + "=" + value
	}
	return args
}

// commonColumns checks that tables can be matched by position, and returns the one that names the result.
func commonColumns(tables []*Table) (*Table, error) {
	model := tables[0]
	for _, t := range tables[1:] {
		switch {
		case t.void:
		case !model.void && t.Width != model.Width:
			return nil, fmt.Errorf("%s has %s but %s has %d; make them alike with project", model.Name, phrase.Plural(int64(model.Width), "column"), t.Name, t.Width)
		case model.named() && t.named() && !model.Exact && !t.Exact && reordered(model.Names, t.Names):
			return nil, fmt.Errorf("%s has the columns %s but %s has them in another order, %s; put them in the order that you mean with project -o",
				model.Name, strings.Join(model.Names, ", "), t.Name, strings.Join(t.Names, ", "))
		case model.void || !model.named() && t.named():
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
