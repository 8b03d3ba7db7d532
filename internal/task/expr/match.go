package expr

import (
	"fmt"
	"slices"

	"relstream/internal/base/phrase"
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

	// AsText compares all values by their bytes, and AsNumber takes codes for numbers.
	AsText, AsNumber bool
}

// NewMatch returns the Match of some expressions. If there is no telling which
// of their values are equal it returns an error, and a Match that has only its Type.
func NewMatch(exprs []Expr) (Match, error) {
	var types []value.Type
	for _, e := range exprs {
		types = append(types, e.Type)
	}
	m := Match{Type: value.Common(types...), AsNumber: slices.ContainsFunc(exprs, isArithmetic)}
	for i, e := range exprs {
		for _, earlier := range exprs[:i] {
			asText, err := value.ComparedAsText(earlier.Type, e.Type)
			if err != nil {
				return Match{Type: m.Type}, fmt.Errorf("%s and %s cannot be matched: %w", earlier.Label, e.Label, err)
			}
			m.AsText = m.AsText || asText
		}
	}
	return m, nil
}

// MatchTables returns how the columns of tables of one width meet. A table that is out
// of sight has a nil schema. Where rows are only copied, and not compared, they need not be comparable.
func MatchTables(tables []*Schema, compared bool) ([]Match, error) {
	var columns [][]Expr
	for _, s := range tables {
		if s == nil {
			continue
		}
		if columns == nil {
			columns = make([][]Expr, len(s.Columns))
		} else if len(s.Columns) != len(columns) {
			return nil, fmt.Errorf("%s has %s but the table before it has %d",
				s.Tables[0].Name, phrase.Plural(int64(len(s.Columns)), "column"), len(columns))
		}
		for i := range columns {
			columns[i] = append(columns[i], Expr{Type: s.Columns[i].Type.Written(), Label: s.FullLabel(i)})
		}
	}
	matches := make([]Match, len(columns))
	for i, column := range columns {
		var err error
		if matches[i], err = NewMatch(column); err != nil && compared {
			return nil, err
		}
	}
	return matches, nil
}

// Within returns columns as they must be copied to stand among those that they match.
func Within(columns []*Node, matches []Match) []*Node {
	within := make([]*Node, len(columns))
	for i, column := range columns {
		within[i] = ColumnNode(column.Column, column.Label, column.Type.Within(matches[i].Type))
	}
	return within
}

// Matched compiles one side of a Match.
func (c *Compiler) Matched(n *Node, m Match) (Expr, error) {
	e, err := c.Compile(n)
	if err != nil {
		return e, err
	}
	if e.column != nil && m.Type.Kind != value.Null {
		t := e.column.Within(m.Type)
		if m.KeepsSpelling {
			t.BlankNullWords, t.WriteISO = false, false
		}
		e = c.column(e.column.index, e.Label, t)
	}
	read := e.Value
	switch {
	case m.AsNumber:
		e.column, e.Value = nil, func(row *batch.Rows) value.Value {
			v := read(row)
			if v.Kind == value.Code {
				v.Kind = value.Number
			}
			return v
		}
	case m.AsText:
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
	c := &Compiler{Lookup: func(n *Node) (Expr, bool) { return unknown, n.Op == opColumn }}
	exprs := slices.Repeat([]Expr{unknown}, len(l))
	for i, it := range l {
		if it.to != nil {
			return nil
		}
		if it.node == nil || it.node.Op != opCall { // a-b may be a name
			continue
		}
		if e, err := c.Compile(it.node); err == nil {
			exprs[i] = e
		}
	}
	return exprs
}
