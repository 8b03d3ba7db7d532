package plan

import (
	"relstream/internal/task/expr"
	"relstream/internal/task/op"
	"relstream/internal/task/ordering"
)

// Sort puts rows in order, and may keep only the first. The order lasts until the next shuffle.
type Sort struct {
	Order op.Order
	Input Node
}

// Columns implements Node.
func (o *Sort) Columns() []*expr.Node { return written(o.Input.Columns()) }

func (o *Sort) String() string { return "sort " + o.Order.String() }

func (o *Sort) inputs() []*Node { return []*Node{&o.Input} }

func (o *Sort) cut(c *cutter) *Stage { return o.finish(c.mapPhase(o.Input)) }

// finish sorts the rows of a stage that has no shuffle yet.
func (o *Sort) finish(s *Stage) *Stage {
	s.then(func(rows op.Operator) op.Operator {
		return &op.SortKeys{Order: o.Order, Columns: o.Input.Columns(), Input: rows}
	})
	key := ordering.Describe(o.Order.By)
	s.Spread, s.isSorted = InRanges, true
	if o.Order.IsLimited() {
		key, s.MapperShare = expr.Labels(o.Order.Per), countingShare
		if len(o.Order.Per) == 0 {
			s.Spread = OneKey
		}
	}
	for _, term := range o.Order.By {
		s.Ranked = append(s.Ranked, term.Value)
	}
	return s.shuffle(key, &op.Sort{Limit: o.Order.Limit})
}

// Sorts returns the operators that end the mappers of a stage whose keys go InRanges, one for each input.
func (s *Stage) Sorts() []*op.SortKeys {
	sorts := make([]*op.SortKeys, len(s.Inputs))
	for i, input := range s.Inputs {
		sorts[i] = input.Map.(*op.SortKeys)
	}
	return sorts
}
