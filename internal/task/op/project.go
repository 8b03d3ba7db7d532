package op

import (
	"errors"

	"relstream/internal/core/batch"
	"relstream/internal/task/expr"
)

// Project makes a row of one expression or more from each row.
type Project struct {
	Columns []*expr.Node
	Input   Operator
}

// Run implements Operator.
func (p *Project) Run(t *Task, consumer batch.Consumer) error {
	out := batch.NewBuilder(consumer)
	project, err := t.projector(p.Columns, out)
	if err != nil {
		return err
	}
	if err := t.feed(p.Input, out, project); err != nil {
		return err
	}
	return out.Flush()
}

// Inputs implements Operator.
func (p *Project) Inputs() []Operator { return []Operator{p.Input} }

func (p *Project) String() string { return "project " + expr.Labels(p.Columns) }

func (t *Task) projector(columns []*expr.Node, out *batch.Builder) (batch.Consumer, error) {
	c := new(expr.Compiler)
	cells, err := c.Project(columns)
	return func(rows *batch.Rows) error {
		for i := range rows.Len() {
			rows.Seek(i)
			line := cells.Append(out.Buf, rows)
			if c.Fault == nil {
				out.Buf = line
				out.EndRow()
			} else if err := t.reject(rows, i, c); err != nil {
				return err
			}
		}
		return nil
	}, err
}

// LateProject is Project for a join that was called by hand, whose width is unknown until its first row comes.
type LateProject struct {
	Bind  func(width int) ([]*expr.Node, error)
	Input Operator
}

// Run implements Operator.
func (p *LateProject) Run(t *Task, consumer batch.Consumer) error {
	out := batch.NewBuilder(consumer)
	var project batch.Consumer
	var width int
	err := t.feed(p.Input, out, func(rows *batch.Rows) error {
		if project == nil {
			width = rows.Width
			columns, err := p.Bind(width)
			if err != nil {
				return err
			}
			if project, err = t.projector(columns, out); err != nil {
				return err
			}
		}
		if rows.Width != width {
			return errors.New("the joined rows differ in width; check --widths")
		}
		return project(rows)
	})
	if err != nil {
		return err
	}
	return out.Flush()
}

// Inputs implements Operator.
func (p *LateProject) Inputs() []Operator { return []Operator{p.Input} }

func (*LateProject) String() string { return "project by position" }
