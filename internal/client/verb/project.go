package verb

import (
	"cmp"
	"context"
	"errors"

	"github.com/urfave/cli/v2"

	"relstream/internal/base/command"
	"relstream/internal/core/value"
	"relstream/internal/task/expr"
)

// readOne settles a verb's only table, of whose columns the command speaks in refs.
func (s *Session) readOne(ctx context.Context, tables []*Table, refs []expr.Ref) (*expr.Compiler, error) {
	t := tables[0]
	t.wants = expr.WantsOf(t.Name, false, refs)
	if err := s.settle(ctx, tables); err != nil {
		return nil, err
	}
	return t.compiler(), nil
}

func (t *Table) compiler() *expr.Compiler {
	return &expr.Compiler{Schema: expr.NewSchema(t.Name, &t.Layout)}
}

// newPlan starts the plan of a job on one table whose outputs have the given types.
func newPlan(t *Table, schema *expr.Schema, outputs []expr.Output, types []value.Type) *plan {
	p := &plan{reads: []*Table{t}}
	p.Names, p.Types, p.PrintHeader = expr.Names(schema, outputs), types, t.named() || expr.Aliased(outputs)
	return p
}

// planOutputs is newPlan for a job that writes what a list's outputs are.
func planOutputs(t *Table, c *expr.Compiler, outputs []expr.Output) (*plan, error) {
	projection, err := c.Project(outputs)
	if err != nil {
		return nil, err
	}
	return newPlan(t, c.Schema, outputs, projection.Types), nil
}

// optional returns a flag with its value, or nothing if that is empty.
func optional(flag, value string) []string {
	if value == "" {
		return nil
	}
	return []string{"--" + flag + "=" + value}
}

// positional protects an argument that starts with a dash from being read as a flag.
func positional(text string) string {
	if text[0] == '-' {
		return " " + text
	}
	return text
}

func (s *Session) planCopy(ctx context.Context, tables []*Table, where, columns string) (*plan, error) {
	condition, err1 := expr.ParseOptional(where)
	list, err2 := expr.ParseList(columns)
	if err := cmp.Or(err1, err2); err != nil {
		return nil, err
	}
	c, err := s.readOne(ctx, tables, append(condition.Refs(), list.RefsOrAll()...))
	if err != nil {
		return nil, err
	}
	outputs, err := list.BindOrAll(c.Schema)
	if err != nil {
		return nil, err
	}
	if _, err := c.Filter(condition); err != nil {
		return nil, err
	}
	return planOutputs(tables[0], c, outputs)
}

func projectVerb() verb {
	var columns string
	var distinct bool
	return verb{
		summary: "print some columns of a table", usage: "TABLE --columns LIST [--distinct]", minTables: 1, maxTables: 1,
		details: "\nExample:\n  PROGRAM project students.csv --columns 'name, grade / 10 as mark'",
		flags: []cli.Flag{
			command.String(&columns, "columns", "the `LIST` to print: names, positions, ranges, last, or EXPR as name"),
			command.Bool(&distinct, "distinct", "print each row once"),
		},
		plan: func(ctx context.Context, s *Session, tables []*Table) (*plan, error) {
			if columns == "" {
				return nil, errors.New("give --columns, as in --columns 2,4")
			}
			p, err := s.planCopy(ctx, tables, "", columns)
			if err != nil {
				return nil, err
			}
			if p.Mapper = []string{"project-map", positional(columns)}; distinct {
				p.Mapper, p.Reducer, p.MapperShare = append(p.Mapper, "--distinct"), []string{"set-reduce"}, 50
			}
			return p, nil
		},
	}
}

func selectVerb() verb {
	var where, columns string
	return verb{
		summary: "print the rows that meet a condition", usage: "TABLE --where EXPR [--columns LIST]", minTables: 1, maxTables: 1,
		details: "\nExample:\n  PROGRAM select students.csv --where \"grade >= 90 and name like 'A%'\"",
		flags: []cli.Flag{
			command.String(&where, "where", "the condition, an SQL `EXPR`"),
			command.String(&columns, "columns", "print this `LIST` of columns instead of all"),
		},
		plan: func(ctx context.Context, s *Session, tables []*Table) (*plan, error) {
			if where == "" {
				return nil, errors.New("give --where, as in --where 'grade >= 90'")
			}
			p, err := s.planCopy(ctx, tables, where, columns)
			if err != nil {
				return nil, err
			}
			p.Mapper = append([]string{"select-map", positional(where)}, optional("columns", columns)...)
			return p, nil
		},
	}
}
