package expr

import (
	"relstream/internal/base/phrase"
	"relstream/internal/core/batch"
	"relstream/internal/core/value"
)

// A columnRead is how an expression that is a column gets its values.
type columnRead struct {
	*value.Reader
	index int
}

func (r *columnRead) value(row *batch.Rows) value.Value {
	if row.IsLiteral(r.index) {
		return r.ReadLiteral(row.Field(r.index))
	}
	return r.Read(row.Field(r.index))
}

// text takes a null word that may be a value for one.
func (r *columnRead) text() BytesFunc {
	if r.Rewrites() {
		return textOf(r.value)
	}
	return func(row *batch.Rows) []byte {
		if field := row.Field(r.index); !r.IsNull(field) || row.IsLiteral(r.index) {
			return field
		}
		return nil
	}
}

func (c *Compiler) column(index int, label string, t value.Type) Expr {
	r := &columnRead{value.NewReader(t), index}
	e := Expr{Type: t.Written(), Label: label, Value: r.value, Bytes: r.text(), column: r}
	if !r.HasOnlyNullWords() {
		return e
	}
	e.Value = func(row *batch.Rows) value.Value {
		v := r.value(row)
		if v.Kind != value.Null && value.IsNullWord(v.Text) {
			c.fault("%s has nothing but %s in its first rows; "+
				"give --null %s if that stands for a missing value, or --types %s=text",
				e.Label, phrase.Excerpt(v.Text), v.Text, e.Label)
		}
		return v
	}
	e.Bytes = textOf(e.Value)
	return e
}

// asText is Bytes for a use that shows the expression to be text, and so its null words to be values.
func (e Expr) asText() BytesFunc {
	if e.column != nil {
		return e.column.text()
	}
	return e.Bytes
}
