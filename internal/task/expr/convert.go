package expr

import (
	"bytes"
	"fmt"

	"relstream/internal/base/phrase"
	"relstream/internal/core/batch"
	"relstream/internal/core/decimal"
	"relstream/internal/core/value"
)

// The makers of an Expr are not inlined, since each copy would bring its closures into every mapper again.

// ValueExpr returns the expression of some values of type t.
//
//go:noinline
func ValueExpr(t value.Type, get ValueFunc) Expr {
	return Expr{Type: t, Value: get, Bytes: textOf(get)}
}

//go:noinline
func textOf(get ValueFunc) BytesFunc {
	return func(row *batch.Rows) []byte {
		if v := get(row); v.Kind != value.Null {
			return v.Text
		}
		return nil
	}
}

// bytesExpr returns the expression of values of one kind that are written as they are meant.
//
//go:noinline
func bytesExpr(t value.Type, get BytesFunc) Expr {
	return Expr{Type: t, Bytes: get, Value: func(row *batch.Rows) value.Value {
		if text := get(row); text != nil {
			return value.Of(t.Kind, text)
		}
		return value.Value{}
	}}
}

//go:noinline
func constant(t value.Type, text []byte) Expr {
	text = append([]byte{}, text...)
	e := bytesExpr(t, func(*batch.Rows) []byte { return text })
	e.literal = true
	return e
}

// NumberExpr returns the expression of a computed number.
//
//go:noinline
func NumberExpr(number NumberFunc) Expr {
	var buf []byte
	e := bytesExpr(value.NumberType, func(row *batch.Rows) []byte {
		if buf = number(row).Append(buf[:0]); len(buf) == 0 {
			return nil
		}
		return buf
	})
	e.number = number
	return e
}

//go:noinline
func conditionExpr(test testFunc) Expr {
	words := [...][]byte{no: []byte("false"), unknown: nil, yes: []byte("true")}
	e := bytesExpr(value.TruthType, func(row *batch.Rows) []byte { return words[test(row)] })
	e.test = test
	return e
}

// AsNumber reads an expression as a number. A value that is none is a fault of its row.
func (c *Compiler) AsNumber(e Expr) (NumberFunc, error) {
	switch {
	case e.number != nil:
		return e.number, nil
	case e.test != nil, e.literal && !decimal.IsNumber(e.Bytes(nil)):
		return nil, fmt.Errorf("%s is not a number", e.Label)
	case e.column != nil && e.column.HasOnlyNullWords(): // this use shows what they are
		t := e.column.Type
		t.Kind, t.Unsure = value.Number, false
		e = c.column(e.column.index, e.Label, t)
	}
	convert := func(row *batch.Rows) decimal.Number {
		v := e.Value(row)
		if v.Kind == value.Null || len(v.Text) == 0 {
			return decimal.Number{}
		}
		n := decimal.Parse(v.Plain)
		if !n.Valid() || v.Kind == value.Stray {
			c.notNumber(e.Label, v.Text)
			return decimal.Number{}
		}
		return n
	}
	if !e.isPlainColumn() {
		return convert, nil
	}
	column := e.column.index
	return func(row *batch.Rows) decimal.Number {
		if n := decimal.Parse(row.Field(column)); n.Valid() {
			return n
		}
		return convert(row)
	}, nil
}

// isPlainColumn reports whether e is a column in which what looks like a number is that number.
func (e Expr) isPlainColumn() bool { return e.column != nil && e.column.ReadsPlainNumbers() }

func (c *Compiler) notNumber(label string, text []byte) {
	if _, isDate := value.ScanDate(text); isDate {
		c.fault("%s is %s, which is a date and not a number; "+
			"write a date as '2024-01-31', or see year(), date() and --null", label, phrase.Excerpt(text))
		return
	}
	c.fault("%s is %s, which %s", label, phrase.Excerpt(text), Remedy(label, text, "a number"))
}

// Remedy says why a text is not the number or date that is wanted, and what to do about it.
func Remedy(label string, text []byte, wanted string) string {
	if _, isDate := value.ScanDate(text); isDate {
		return "is a date whose spelling has no one meaning here; " + value.DateAdvice
	}
	switch n, isNumeral := value.ScanNumeral(text); {
	case !isNumeral:
		return fmt.Sprintf("is not %s; if it stands for a missing value, give --null %s", wanted, phrase.Excerpt(text))
	case n.Sign == nil && !n.Ledger && !bytes.ContainsAny(n.Digits, ".,") && decimal.IsNumber(n.Digits):
		return fmt.Sprintf("is not %s; see --types", wanted)
	case n.Sign == nil && !n.Ledger:
		return "is not a number by the marks of its column, or can be read in two ways; " + value.DecimalAdvice
	case bytes.ContainsAny(n.Digits, ".,"):
		return fmt.Sprintf("has a currency, unit or mark with no one meaning in its column; "+
			"give --types %s=number to take the amounts as they are, or %s", label, value.DecimalAdvice)
	}
	return fmt.Sprintf("has a currency, unit or sign with no one meaning in its column; "+
		"give --types %s=number to take the amounts as they are", label)
}

// Ranked returns an expression's values for ordering. A text among numbers or dates is a fault of its row.
func (c *Compiler) Ranked(e Expr) ValueFunc {
	return func(row *batch.Rows) value.Value {
		v := e.Value(row)
		if v.Kind == value.Stray {
			c.cannotRank(e.Label, v.Text)
		}
		return v
	}
}

func (c *Compiler) cannotRank(label string, text []byte) {
	c.fault("%s is %s, which %s; to order the column as text, give --types %[1]s=text",
		label, phrase.Excerpt(text), Remedy(label, text, "a number or date as the rest of its column is"))
}
