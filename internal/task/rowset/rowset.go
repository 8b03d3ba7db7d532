// Package rowset is the wire of union, intersect, except and --distinct: a whole
// row as the key, then its table's number, a slash, the number of tables, and
// how often it came.
package rowset

import (
	"fmt"

	"relstream/internal/base/phrase"
	"relstream/internal/core/keyset"
	"relstream/internal/task/expr"
	"relstream/internal/task/operator"
	"relstream/internal/task/wire"
)

// A Writer counts rows before it writes them, so that a repeated row crosses the shuffle once.
type Writer struct {
	*keyset.Counter
	// Matches has one for each column, or is nil for a single table.
	Matches []expr.Match
	mapper  *operator.Mapper
	batch   keyset.Batch
}

// NewWriter returns a Writer that uses m's memory and output.
func NewWriter(m *operator.Mapper) *Writer {
	return &Writer{Counter: keyset.NewCounter(m.Memory, m.Out), mapper: m}
}

// Add writes a list's columns (all, if it is nil) of an input's rows.
func (w *Writer) Add(in *operator.Input, list expr.List) error {
	keys, tags := make([]*wire.Key, len(in.Roles)), make([]string, len(in.Roles))
	for i, role := range in.Roles {
		tags[i] = fmt.Sprintf("\t%d/%d", role.Index+1, len(w.mapper.Tables))
		outputs, err := list.BindOrAll(role.Schema)
		if err == nil {
			keys[i], err = wire.NewKey(role.Compiler, outputs, w.Matches)
		}
		if err != nil {
			return err
		}
	}
	b := &w.batch
	for in.Next() {
		b.Reset()
		for r, role := range in.Roles {
			for i := range in.Len() {
				in.Seek(i)
				b.Buf = append(keys[r].AppendSpelled(b.Buf, &in.Rows), tags[r]...)
				if role.Fault == nil {
					b.Add(i)
					continue
				}
				b.Drop()
				if err := in.Reject(i, role.TakeFault()); err != nil {
					return err
				}
			}
		}
		w.AddAll(b)
	}
	return nil
}

// Match returns how the columns of tables of one width meet. A table that is out
// of sight has a nil compiler. Where rows are only copied, they need not be comparable.
func Match(tables []*expr.Compiler, compared bool) ([]expr.Match, error) {
	var columns [][]expr.Expr
	for _, c := range tables {
		if c == nil {
			continue
		}
		if columns == nil {
			columns = make([][]expr.Expr, len(c.Schema.Columns))
		} else if len(c.Schema.Columns) != len(columns) {
			return nil, fmt.Errorf("%s has %s but the table before it has %d",
				c.Schema.Tables[0].Name, phrase.Plural(int64(len(c.Schema.Columns)), "column"), len(columns))
		}
		for i := range columns {
			columns[i] = append(columns[i], expr.Expr{Type: c.Schema.Columns[i].Type.Written(), Label: c.Schema.FullLabel(i)})
		}
	}
	matches := make([]expr.Match, len(columns))
	for i, column := range columns {
		var err error
		if matches[i], err = expr.NewMatch(column); err != nil && compared {
			return nil, err
		}
	}
	return matches, nil
}
