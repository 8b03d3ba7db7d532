package plan

import (
	"relstream/internal/task/expr"
	"relstream/internal/task/op"
)

// Project makes a row of some expressions from each row.
type Project struct {
	Values []*expr.Node
	Input  Node
}

// Columns implements Node.
func (p *Project) Columns() []*expr.Node { return written(p.Values) }

func (p *Project) String() string { return "project " + expr.Labels(p.Values) }

func (p *Project) inputs() []*Node { return []*Node{&p.Input} }

func (p *Project) cut(c *cutter) *Stage {
	return p.Input.cut(c).then(func(rows op.Operator) op.Operator {
		return &op.Project{Columns: p.Values, Input: rows}
	})
}

// keepsAll reports whether the values are the input's columns, in their order.
func (p *Project) keepsAll() bool {
	for i, v := range p.Values {
		if !v.IsColumn() || v.Column != i {
			return false
		}
	}
	return len(p.Values) == len(p.Input.Columns())
}
