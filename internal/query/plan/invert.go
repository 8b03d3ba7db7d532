package plan

import (
	"relstream/internal/task/expr"
	"relstream/internal/task/op"
)

// Invert makes a row of each key and the list of its values.
type Invert struct {
	Key, Value *expr.Node
	Input      Node
}

// Columns implements Node.
func (v *Invert) Columns() []*expr.Node {
	columns := written([]*expr.Node{v.Key, v.Value})
	columns[1].Type = columns[1].Type.Listed()
	return columns
}

func (v *Invert) String() string { return "list " + v.Value.Label + " by " + v.Key.Label }

func (v *Invert) inputs() []*Node { return []*Node{&v.Input} }

func (v *Invert) cut(c *cutter) *Stage {
	s := c.mapPhase(v.Input).then(func(rows op.Operator) op.Operator {
		return &op.InvertKeys{Key: v.Key, Value: v.Value, Input: rows}
	})
	return s.shuffle(v.Key.Label, &op.Invert{})
}
