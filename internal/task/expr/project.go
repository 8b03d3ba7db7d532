package expr

import (
	"relstream/internal/core/batch"
	"relstream/internal/core/value"
)

// A Projection writes the outputs of a list: columns as they were typed, and computed values.
type Projection struct {
	Types []value.Type // of what it writes
	cells []BytesFunc
	plain []int // the cells' columns, if all are copied unchanged
}

// Project compiles outputs.
func (c *Compiler) Project(outputs []Output) (*Projection, error) {
	p := &Projection{}
	for _, o := range outputs {
		if o.Node == nil {
			p.addColumn(o.Column, c.Schema.Columns[o.Column].Type)
			continue
		}
		e, err := c.Compile(o.Node)
		if err != nil {
			return nil, err
		}
		p.cells, p.Types = append(p.cells, e.Bytes), append(p.Types, e.Type)
	}
	if len(p.plain) < len(p.cells) {
		p.plain = nil
	}
	return p, nil
}

func (p *Projection) addColumn(column int, t value.Type) {
	p.Types = append(p.Types, t.Written())
	if !t.Rewrites() {
		p.plain = append(p.plain, column)
		p.cells = append(p.cells, func(row *batch.Rows) []byte { return row.Field(column) })
		return
	}
	reader := value.NewReader(t)
	p.cells = append(p.cells, func(row *batch.Rows) []byte { return reader.Read(row.Field(column)).Text })
}

// ProjectList binds and compiles a list. A nil one is all columns.
func (c *Compiler) ProjectList(list List) (*Projection, error) {
	outputs, err := list.BindOrAll(c.Schema)
	if err != nil {
		return nil, err
	}
	return c.Project(outputs)
}

// Len returns the number of outputs.
func (p *Projection) Len() int { return len(p.cells) }

// Text returns output i of the current row.
func (p *Projection) Text(i int, row *batch.Rows) []byte { return p.cells[i](row) }

// Columns returns the outputs' columns, or nil unless all are copied unchanged.
func (p *Projection) Columns() []int { return p.plain }

// Append appends the row's outputs as a line holds them, with tabs between. There must be one.
func (p *Projection) Append(dst []byte, row *batch.Rows) []byte {
	if p.plain != nil {
		dst = row.AppendFields(dst, p.plain)
	} else {
		for _, cell := range p.cells {
			dst = append(value.AppendEscaped(dst, cell(row)), '\t')
		}
	}
	return dst[:len(dst)-1]
}
