package expr

import (
	"fmt"
	"slices"

	"relstream/internal/core/batch"
	"relstream/internal/core/value"
)

// A Match says how the values of one column from each of several tables meet, as
// in a join's key or a union. It converts them as = would. The zero Match converts nothing.
type Match struct {
	// Type is that of a column which is filled from all of them.
	Type value.Type
	// KeepsSpelling is set if no such column is written, so that each may stay as it was typed.
	KeepsSpelling bool

	asText, asNumber bool
}

// NewMatch returns the Match of some expressions. If there is no telling which
// of their values are equal it returns an error, and a Match that has only its Type.
func NewMatch(exprs []Expr) (Match, error) {
	var types []value.Type
	for _, e := range exprs {
		types = append(types, e.Type)
	}
	m := Match{Type: value.Common(types...), asNumber: slices.ContainsFunc(exprs, isArithmetic)}
	for i, e := range exprs {
		for _, earlier := range exprs[:i] {
			asText, err := value.ComparedAsText(earlier.Type, e.Type)
			if err != nil {
				return Match{Type: m.Type}, fmt.Errorf("%s and %s cannot be matched: %w", earlier.Label, e.Label, err)
			}
			m.asText = m.asText || asText
		}
	}
	return m, nil
}

// Matched compiles one side of a Match.
func (c *Compiler) Matched(o Output, m Match) (Expr, error) {
	e, err := c.Output(o)
	if err != nil {
		return e, err
	}
	if e.column != nil && m.Type.Kind != value.Null {
		t := e.column.Within(m.Type)
		if m.KeepsSpelling {
			t.BlankNullWords, t.WriteISO = false, false
		}
		e = c.columnAs(e.column.index, t)
	}
	read := e.Value
	switch {
	case m.asNumber:
		e.column, e.Value = nil, func(row *batch.Rows) value.Value {
			v := read(row)
			if v.Kind == value.Code {
				v.Kind = value.Number
			}
			return v
		}
	case m.asText:
		e.Value = func(row *batch.Rows) value.Value {
			v := read(row)
			if v.Kind != value.Null {
				v = value.Of(value.Text, v.Text)
			}
			return v
		}
	}
	return e, nil
}

// Column returns the column that e is and its reader, or nil if it is computed.
func (e Expr) Column() (int, *value.Reader) {
	if e.column == nil {
		return 0, nil
	}
	return e.column.index, e.column.Reader
}

// Unbound compiles a list for a table that is out of sight, for the types of
// what it computes. It returns nil if the list's width depends on the table.
func (l List) Unbound() []Expr {
	unknown := ValueExpr(value.Type{}, func(*batch.Rows) value.Value { return value.Value{} })
	c := &Compiler{Lookup: func(n *Node) (Expr, bool) { return unknown, n.op == opColumn }}
	exprs := slices.Repeat([]Expr{unknown}, len(l))
	for i, it := range l {
		if it.to != nil {
			return nil
		}
		if it.node == nil || it.node.op != opCall { // a-b may be a name
			continue
		}
		if e, err := c.Compile(it.node); err == nil {
			exprs[i] = e
		}
	}
	return exprs
}
