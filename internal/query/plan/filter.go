package plan

import (
	"relstream/internal/task/expr"
	"relstream/internal/task/op"
)

// Filter keeps the rows for which a condition is true.
type Filter struct {
	Condition *expr.Node
	Input     Node
}

// Where returns a Filter, or for a nil condition the input itself.
func Where(condition *expr.Node, input Node) Node {
	if condition == nil {
		return input
	}
	return &Filter{Condition: condition, Input: input}
}

// Columns implements Node.
func (f *Filter) Columns() []*expr.Node { return f.Input.Columns() }

func (f *Filter) String() string { return "filter " + f.Condition.Label }

func (f *Filter) inputs() []*Node { return []*Node{&f.Input} }

func (f *Filter) cut(c *cutter) *Stage {
	return f.Input.cut(c).then(func(rows op.Operator) op.Operator { return op.Where(f.Condition, rows) })
}
