package plan

import (
	"relstream/internal/task/expr"
	"relstream/internal/task/op"
)

// Set is the union, intersection or difference of inputs of one width.
type Set struct {
	Operation op.SetOperation
	// All keeps duplicates.
	All bool
	// Matches say how the inputs' columns meet.
	Matches []expr.Match
	Of      []Node
}

// Concatenates reports whether rows are only put together, and not compared.
func (u *Set) Concatenates() bool { return u.Operation == op.Union && u.All }

// Columns implements Node.
func (u *Set) Columns() []*expr.Node {
	columns := written(u.Of[0].Columns())
	for i, match := range u.Matches {
		columns[i].Type = match.Type
	}
	return columns
}

func (u *Set) String() string { return u.reducer().String() }

func (u *Set) inputs() []*Node {
	inputs := make([]*Node, len(u.Of))
	for i := range u.Of {
		inputs[i] = &u.Of[i]
	}
	return inputs
}

func (u *Set) reducer() op.Operator {
	return &op.Distinct{Operation: u.Operation, All: u.All, Tables: len(u.Of)}
}

func (u *Set) cut(c *cutter) *Stage {
	s := &Stage{}
	for i, input := range u.Of {
		columns := input.Columns()
		s.take(c.mapPhase(input).then(func(rows op.Operator) op.Operator {
			if u.Concatenates() {
				return &op.Project{Columns: expr.Within(columns, u.Matches), Input: rows}
			}
			return &op.CountRows{Table: i, Tables: len(u.Of), Columns: columns, Matches: u.Matches, Input: rows}
		}))
	}
	if u.Concatenates() {
		return s
	}
	s.MapperShare = countingShare
	return s.shuffle("the whole row", u.reducer())
}
