package plan

import (
	"strconv"

	"relstream/internal/task/expr"
	"relstream/internal/task/op"
)

// Limit keeps the first rows. Of rows that are in no order, those are the least by their bytes,
// so that splits and reducers do not show in the answer.
type Limit struct {
	Count int
	Input Node
}

// Columns implements Node.
func (l *Limit) Columns() []*expr.Node { return written(l.Input.Columns()) }

func (l *Limit) String() string { return "limit " + strconv.Itoa(l.Count) }

func (l *Limit) inputs() []*Node { return []*Node{&l.Input} }

func (l *Limit) cut(c *cutter) *Stage {
	s := l.Input.cut(c)
	if !s.isSorted {
		first := &Sort{Order: op.Order{Limit: l.Count}, Input: l.Input}
		return first.finish(c.beforeShuffle(s, l.Input))
	}
	if s.Spread != OneKey {
		s.Spread = OneReducer
	}
	return s.then(func(rows op.Operator) op.Operator { return &op.Limit{Count: l.Count, Input: rows} })
}
