package expr

import (
	"bytes"

	"relstream/internal/core/batch"
	"relstream/internal/core/decimal"
	"relstream/internal/core/value"
)

// A literal is a 'text' and what else it is by the spelling of the expression that it is compared with.
type literal struct {
	text, written       []byte // the second is as a copy of such a field is
	number, date, truth value.Value
}

func readLiteral(subject Expr, text []byte) literal {
	spelling := subject.Type
	if subject.column != nil {
		spelling = subject.column.Type
	}
	read := func(t value.Type) value.Value {
		if v := value.NewReader(t).Read(text); v.Kind != value.Stray && v.Kind != value.Text {
			return v
		}
		return value.Value{}
	}
	l := literal{text: text, written: text, truth: read(value.TruthType)}
	l.number = read(value.Type{Kind: value.Number, Mark: spelling.Mark, Sign: spelling.Sign, Ledger: spelling.Ledger})
	if l.number.Kind != value.Null {
		l.written = l.number.Text
	} else {
		l.number = read(value.NumberType)
	}
	if l.date = read(value.Type{Kind: value.Date, Order: spelling.Order}); l.date.Kind != value.Null {
		return l
	}
	dayFirst := read(value.Type{Kind: value.Date, Order: value.DayFirst})
	switch monthFirst := read(value.Type{Kind: value.Date, Order: value.MonthFirst}); {
	case monthFirst.Kind == value.Null:
		l.date = dayFirst
	case dayFirst.Kind == value.Null:
		l.date = monthFirst
	}
	return l
}

// isOnlyText reports whether a literal equals just those of an expression's values that have its bytes.
func isOnlyText(subject Expr, text []byte) bool {
	if subject.isText() {
		return subject.column != nil || !isUnsortableDate(text)
	}
	l := readLiteral(subject, text)
	isLongNumber := len(text) > 4 && l.number.Kind != value.Null // and so may be meant as a date
	return !isDate(text) && !isLongNumber && l.truth.Kind == value.Null &&
		!value.IsNullWord(text) && bytes.Equal(l.written, text)
}

// compareWithLiteral compares what is no text with a 'text'. That is read as a date beside
// a date, and as a number where numbers are ranked. '3.10' still equals only what is spelled so.
func (c *Compiler) compareWithLiteral(o outcome, subject Expr, text []byte) testFunc {
	if !o.ranks() && isOnlyText(subject, text) {
		return compareBytes(o, subject.asText(), text)
	}
	if !o.ranks() && subject.column != nil && value.IsNullWord(text) { // it asks for the word, null or not
		t := value.TextType
		t.Nulls = subject.column.Nulls
		return compareBytes(o, c.column(subject.column.index, subject.Label, t).Bytes, text)
	}
	l := readLiteral(subject, text)
	bound := decimal.Parse(l.number.Plain)
	return func(row *batch.Rows) truth {
		v := subject.Value(row)
		switch {
		case v.Kind == value.Null:
			return unknown
		case v.Kind.IsTime() && l.date.Kind != value.Null:
			return o[value.Compare(v, l.date)+1]
		case v.Kind.IsTime(): // the literal may be a year or a month
			c.checkDates(v.Plain, l.text, o.ranks())
			return o[bytes.Compare(v.Plain, l.text)+1]
		case v.Kind == value.Truth && l.truth.Kind != value.Null:
			return o[value.Compare(v, l.truth)+1]
		case v.Kind.IsNumeric() && bound.Valid() && o.ranks():
			return o[decimal.Compare(decimal.Parse(v.Plain), bound)+1]
		case v.Kind == value.Stray && o.ranks():
			c.cannotRank(subject.Label, v.Text)
		default:
			c.checkDates(v.Text, l.text, o.ranks())
		}
		return o[bytes.Compare(v.Text, l.written)+1]
	}
}

func compareBytes(o outcome, subject BytesFunc, text []byte) testFunc {
	return func(row *batch.Rows) truth {
		if own := subject(row); own != nil {
			return o[bytes.Compare(own, text)+1]
		}
		return unknown
	}
}
