package verb

import (
	"context"
	"errors"

	"github.com/urfave/cli/v2"

	"relstream/internal/base/command"
	"relstream/internal/query/catalog"
	"relstream/internal/query/plan"
	"relstream/internal/task/expr"
)

// selection is the options of project and select.
type selection struct {
	columns, where string
	distinct       bool
}

func projectVerb() verb {
	o := &selection{}
	return verb{
		name: "project", summary: "print some columns of a table",
		usage:     "TABLE --columns LIST [--distinct]",
		details:   "\nExample:\n  PROGRAM project students.csv --columns 'name, grade / 10 as mark'",
		minTables: 1, maxTables: 1,
		flags: []cli.Flag{
			command.String(&o.columns, "columns",
				"the `LIST` to print: names, positions, ranges, last, or EXPR as name"),
			command.Bool(&o.distinct, "distinct", "print each row once"),
		},
		plan: func(ctx context.Context, p *plan.Planner, tables []*catalog.Table) (*plan.Query, error) {
			if o.columns == "" {
				return nil, errors.New("give --columns, as in --columns 2,4")
			}
			return o.plan(ctx, p, tables)
		},
	}
}

func selectVerb() verb {
	o := &selection{}
	return verb{
		name: "select", summary: "print the rows that meet a condition",
		usage:     "TABLE --where EXPR [--columns LIST]",
		details:   "\nExample:\n  PROGRAM select students.csv --where \"grade >= 90 and name like 'A%'\"",
		minTables: 1, maxTables: 1,
		flags: []cli.Flag{
			command.String(&o.where, "where", "the condition, an SQL `EXPR`"),
			command.String(&o.columns, "columns", "print this `LIST` of columns instead of all"),
		},
		plan: func(ctx context.Context, p *plan.Planner, tables []*catalog.Table) (*plan.Query, error) {
			if o.where == "" {
				return nil, errors.New("give --where, as in --where 'grade >= 90'")
			}
			return o.plan(ctx, p, tables)
		},
	}
}

func (o *selection) plan(ctx context.Context, p *plan.Planner, tables []*catalog.Table) (*plan.Query, error) {
	condition, err := expr.ParseOptional(o.where)
	if err != nil {
		return nil, err
	}
	list, err := expr.ParseList(o.columns)
	if err != nil {
		return nil, err
	}
	t, err := settleOne(ctx, p, tables, append(condition.Refs(), list.RefsOrAll()...))
	if err != nil {
		return nil, err
	}
	outputs, err := list.BindOrAll(t.schema)
	if err != nil {
		return nil, err
	}
	rows, err := t.where(condition)
	if err != nil {
		return nil, err
	}
	rows = &plan.Project{Values: outputs.Nodes(), Input: rows}
	if o.distinct {
		rows = plan.DistinctRows(rows)
	}
	return t.query(rows, outputs, o.columns), nil
}
