package frame

import (
	"relstream/internal/task/expr"
	"relstream/internal/task/op"
)

// Where returns the table's rows that meet a condition, or all of them if it is nil.
func (t *Table) Where(condition *expr.Node) (op.Operator, error) {
	bound, err := t.Schema.BindCondition(condition)
	return op.Where(bound, t.Scan), err
}

// Select prints a list's columns (all, if it is nil) of the rows that meet a condition (all, if it is nil).
func (m *Mapper) Select(files []string, condition *expr.Node, list expr.List) error {
	refs := append(condition.Refs(), list.RefsOrAll()...)
	return m.RunOne(files, refs, m.Print, func(t *Table) (op.Operator, error) {
		rows, err := t.Where(condition)
		if err != nil {
			return nil, err
		}
		columns, err := list.BindOrAll(t.Schema)
		return &op.Project{Columns: columns.Nodes(), Input: rows}, err
	})
}
