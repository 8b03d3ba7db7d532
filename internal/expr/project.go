package expr

import (
	"relstream/hadoop/streaming"
	"relstream/internal/table"
)

// A Cell is one output of a list: a column as it was typed, or a computed value.
type Cell struct {
	*table.Values
	column   int
	computed BytesFunc
}

// Cell compiles one output.
func (c *Compiler) Cell(o Output) (Cell, error) {
	if o.Node == nil {
		return Cell{Values: c.Schema.Columns[o.Column].Values, column: o.Column}, nil
	}
	v, err := c.Compile(o.Node)
	return Cell{Values: &table.Values{}, computed: v.Bytes}, err
}

// Get returns the cell of the current row.
func (c *Cell) Get(row *table.Rows) []byte {
	if c.computed != nil {
		return c.computed(row)
	}
	return row.Field(c.column)
}

// A Projection is the cells of a list.
type Projection struct {
	Cells []Cell
	plain []int // their columns, if none is computed
}

// Project compiles outputs.
func (c *Compiler) Project(outputs []Output) (*Projection, error) {
	p := &Projection{}
	for _, o := range outputs {
		cell, err := c.Cell(o)
		if err != nil {
			return nil, err
		}
		if p.Cells = append(p.Cells, cell); o.Node == nil {
			p.plain = append(p.plain, o.Column)
		}
	}
	if len(p.plain) < len(p.Cells) {
		p.plain = nil
	}
	return p, nil
}

// Columns returns the cells' columns, or nil if any cell is computed.
func (p *Projection) Columns() []int { return p.plain }

// ProjectList binds and compiles a list. A nil one is all columns.
func (c *Compiler) ProjectList(list List) (*Projection, error) {
	outputs, err := list.BindOrAll(c.Schema)
	if err != nil {
		return nil, err
	}
	return c.Project(outputs)
}

// Append appends the row's cells with tabs between them. There must be one.
func (p *Projection) Append(dst []byte, row *table.Rows) []byte {
	if p.plain != nil {
		dst = row.AppendFields(dst, p.plain)
	} else {
		for i := range p.Cells {
			dst = append(streaming.Append(dst, p.Cells[i].Get(row)), '\t')
		}
	}
	return dst[:len(dst)-1]
}
