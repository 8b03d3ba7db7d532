package plan

import (
	"relstream/internal/task/aggregate"
	"relstream/internal/task/expr"
	"relstream/internal/task/op"
)

// Aggregate makes a row of each group: its key, and then some expressions over aggregates.
type Aggregate struct {
	by, outputs []*expr.Node
	input       Node

	states  *aggregate.Plan
	columns []*expr.Node
}

// NewAggregate groups rows by some expressions. Without any, they are one group.
func NewAggregate(by, outputs []*expr.Node, input Node) (*Aggregate, error) {
	states, err := aggregate.NewPlan(outputs)
	if err != nil {
		return nil, err
	}
	types, err := states.Types()
	if err != nil {
		return nil, err
	}
	columns := written(by)
	for i, output := range outputs {
		columns = append(columns, expr.ColumnNode(len(columns), output.Label, types[i]))
	}
	return &Aggregate{by: by, outputs: outputs, input: input, states: states, columns: columns}, nil
}

// Columns implements Node.
func (a *Aggregate) Columns() []*expr.Node { return a.columns }

func (a *Aggregate) String() string {
	if len(a.by) == 0 {
		return "aggregate " + expr.Labels(a.outputs)
	}
	return "aggregate " + expr.Labels(a.outputs) + " by " + expr.Labels(a.by)
}

func (a *Aggregate) inputs() []*Node { return []*Node{&a.input} }

func (a *Aggregate) cut(c *cutter) *Stage {
	s := c.mapPhase(a.input).then(func(rows op.Operator) op.Operator {
		return &op.PartialAggregate{By: a.by, Outputs: a.outputs, Input: rows}
	})
	s.shuffle(expr.Labels(a.by), &op.Aggregate{Outputs: a.outputs})
	s.MapperShare, s.Ranked = groupingShare, a.states.Ranked()
	if a.states.CanCombine() {
		s.Combine = &op.Aggregate{Outputs: a.outputs, Combines: true}
	}
	if len(a.by) == 0 {
		s.Spread = OneKey
	}
	return s
}
