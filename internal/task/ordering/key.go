package ordering

import (
	"errors"
	"math"
	"strings"

	"relstream/internal/core/batch"
	"relstream/internal/core/value"
	"relstream/internal/task/expr"
	"relstream/internal/task/wire"
)

// A Key is the compiled --by and --per of order.
//
// On the wire a line is a key, a tab, a rank, a tab and the row. The reducer
// sorts the values of each key, which breaks ties by the whole row. For a total
// order the key is the sort key and the rank is empty. With a limit the key is
// the group and the rank is the limit, a colon and the sort key, so any
// partitioner will do.
type Key struct {
	Columns []*Column
	// Group is that of --per. It has no columns without one.
	Group  *wire.Key
	values []expr.ValueFunc
	exprs  []expr.Expr
}

// ParseFlags reads --by and --per, and checks that they go with --limit, which is negative if not given.
func ParseFlags(byText, perText string, limit int) (by, per expr.List, err error) {
	if by, err = expr.ParseOrder(byText); err != nil {
		return nil, nil, err
	}
	per, err = expr.ParseList(perText)
	switch {
	case err != nil:
		return nil, nil, err
	case by == nil:
		return nil, nil, errors.New("give --by, as in --by 'grade desc, name'")
	case per != nil && limit < 0:
		return nil, nil, errors.New("--per needs --limit, the number of rows to keep for each group")
	}
	return by, per, nil
}

// A Term is one column of an order.
type Term struct {
	Value      *expr.Node
	Descending bool
}

// Terms returns those of a bound --by.
func Terms(by expr.Outputs) []Term {
	var terms []Term
	for _, o := range by {
		terms = append(terms, Term{o.Node, o.Descending})
	}
	return terms
}

// Describe lists some terms for people.
func Describe(terms []Term) string {
	labels := make([]string, len(terms))
	for i, term := range terms {
		labels[i] = term.Value.Label
		if term.Descending {
			labels[i] += " desc"
		}
	}
	return strings.Join(labels, ", ")
}

// NewKey compiles an order within each group of per.
func NewKey(c *expr.Compiler, by []Term, per []*expr.Node) (*Key, error) {
	k := &Key{}
	for _, term := range by {
		e, err := c.Compile(term.Value)
		if err != nil {
			return nil, err
		}
		column := NewColumn(e)
		column.descending = term.Descending
		k.Columns, k.values, k.exprs = append(k.Columns, column), append(k.values, c.Ranked(e)), append(k.exprs, e)
	}
	var err error
	k.Group, err = wire.NewKey(c, per, nil)
	return k, err
}

// Append appends the row's sort key.
func (k *Key) Append(dst []byte, row *batch.Rows) []byte { return k.AppendStart(dst, row, math.MaxInt) }

// AppendStart is Append for a row that is too long to hold twice. It stops each text at size bytes.
func (k *Key) AppendStart(dst []byte, row *batch.Rows, size int) []byte {
	for i, column := range k.Columns {
		if index, reader := k.exprs[i].Column(); reader != nil {
			var isNumber bool
			if dst, isNumber = reader.AppendNumberSortKey(dst, row.Field(index), column.descending); isNumber {
				column.typed++
				continue
			}
		}
		v := k.values[i](row)
		column.Note(v)
		if !v.Kind.IsNumeric() {
			v.Plain = v.Plain[:min(len(v.Plain), size)]
		}
		dst = value.AppendSortKey(dst, v, column.descending)
	}
	return dst
}

// Write writes the whole sort key of a row that AppendStart has seen.
func (k *Key) Write(out *batch.Builder, row *batch.Rows) {
	for i, column := range k.Columns {
		out.Buf = value.WriteSortKey(out.Buf, k.values[i](row), column.descending, func(buf []byte) []byte {
			out.Buf = buf
			out.Drain()
			return out.Buf
		})
	}
}

// AppendRouting appends as much of the row's key as decides which reducer gets it.
func (k *Key) AppendRouting(dst []byte, row *batch.Rows, isLimited bool) []byte {
	start := len(dst)
	if isLimited {
		dst = k.Group.AppendSorted(dst, row)
	} else {
		dst = k.AppendStart(dst, row, LongestBound)
	}
	return dst[:min(len(dst), start+LongestBound)]
}
