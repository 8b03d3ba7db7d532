package plan

import (
	"relstream/internal/task/expr"
	"relstream/internal/task/op"
)

// Distinct makes a row of each different combination of some expressions' values.
type Distinct struct {
	Values []*expr.Node
	Input  Node
}

// DistinctRows keeps one of each of a node's rows.
func DistinctRows(input Node) *Distinct { return &Distinct{Values: input.Columns(), Input: input} }

// Columns implements Node.
func (d *Distinct) Columns() []*expr.Node { return written(d.Values) }

func (d *Distinct) String() string { return "distinct " + expr.Labels(d.Values) }

func (d *Distinct) inputs() []*Node { return []*Node{&d.Input} }

func (d *Distinct) cut(c *cutter) *Stage {
	s := c.mapPhase(d.Input).then(func(rows op.Operator) op.Operator {
		return &op.CountRows{Tables: 1, Columns: d.Values, Input: rows}
	})
	s.MapperShare = countingShare
	return s.shuffle(expr.Labels(d.Values), &op.Distinct{Operation: op.Union, Tables: 1})
}
