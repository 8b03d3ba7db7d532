package expr

import (
	"relstream/internal/core/batch"
	"relstream/internal/core/value"
)

// A Projection writes some expressions as cells: columns as they were typed, and computed values.
type Projection struct {
	cells []cell
	plain []int // the cells' columns, if all are copied unchanged
}

// A cell gives its text, and whether that is a value that would read as null.
type cell func(*batch.Rows) (text []byte, isLiteral bool)

// Project compiles the cells of a row.
func (c *Compiler) Project(nodes []*Node) (*Projection, error) {
	p := &Projection{}
	for _, n := range nodes {
		if n.IsColumn() && !n.Type.Rewrites() {
			p.plain = append(p.plain, n.Column)
		}
		cell, err := c.cell(n)
		if err != nil {
			return nil, err
		}
		p.cells = append(p.cells, cell)
	}
	if len(p.plain) < len(p.cells) {
		p.plain = nil
	}
	return p, nil
}

func (c *Compiler) cell(n *Node) (cell, error) {
	column := n.Column
	switch {
	case n.IsColumn() && !n.Type.Rewrites():
		return func(row *batch.Rows) ([]byte, bool) { return row.Field(column), row.IsLiteral(column) }, nil
	case n.IsColumn():
		r := &columnRead{value.NewReader(n.Type), column}
		return func(row *batch.Rows) ([]byte, bool) { return r.value(row).Text, row.IsLiteral(column) }, nil
	}
	e, err := c.Compile(n)
	written := value.NewReader(e.Type)
	return func(row *batch.Rows) ([]byte, bool) {
		text := e.Bytes(row)
		return text, text != nil && written.IsNull(text)
	}, err
}

// Append appends the current row's cells.
func (p *Projection) Append(dst []byte, row *batch.Rows) []byte {
	if p.plain != nil {
		return row.AppendFields(dst, p.plain)
	}
	return p.appendComputed(dst, row)
}

func (p *Projection) appendComputed(dst []byte, row *batch.Rows) []byte {
	for _, cell := range p.cells {
		text, isLiteral := cell(row)
		if isLiteral {
			dst = value.AppendLiteralMark(dst)
		}
		dst = batch.EndCell(value.AppendEscaped(dst, text))
	}
	return dst
}

// Write is Append for a row that is too long to hold twice.
func (p *Projection) Write(out *batch.Builder, row *batch.Rows) {
	for _, cell := range p.cells {
		text, isLiteral := cell(row)
		if isLiteral {
			out.Buf = value.AppendLiteralMark(out.Buf)
		}
		out.ExtendText(text)
		out.EndCell()
	}
}
