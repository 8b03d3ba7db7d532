package op

import (
	"relstream/internal/core/batch"
	"relstream/internal/task/expr"
)

// Filter passes on the rows for which a condition is true. It copies none.
type Filter struct {
	Condition *expr.Node
	Input     Operator
}

// Where returns a Filter, or for a nil condition the input itself.
func Where(condition *expr.Node, input Operator) Operator {
	if condition == nil {
		return input
	}
	return &Filter{Condition: condition, Input: input}
}

// Run implements Operator.
func (f *Filter) Run(t *Task, out batch.Consumer) error {
	c := new(expr.Compiler)
	passes, err := c.Condition(f.Condition)
	if err != nil {
		return err
	}
	var passed []int32
	var picked batch.Rows
	passOn := func(rows *batch.Rows) error {
		if len(passed) == 0 {
			return nil
		}
		picked.Pick(rows, passed)
		passed = passed[:0]
		return out(&picked)
	}
	return f.Input.Run(t, batch.AsFields(func(rows *batch.Rows) error {
		if rows == batch.EndOfFile {
			return out(rows)
		}
		for i := range rows.Len() {
			rows.Seek(i)
			switch isTrue := passes(rows); {
			case c.Fault != nil:
				if err := passOn(rows); err != nil { // so that an earlier bad row is reported first
					return err
				}
				if err := t.reject(rows, i, c); err != nil {
					return err
				}
			case isTrue:
				passed = append(passed, int32(rows.Index(i)))
			}
		}
		return passOn(rows)
	}))
}

// Inputs implements Operator.
func (f *Filter) Inputs() []Operator { return []Operator{f.Input} }

func (f *Filter) String() string { return "filter " + f.Condition.Label }
