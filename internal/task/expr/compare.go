package expr

import (
	"bytes"
	"fmt"

	"relstream/internal/base/phrase"
	"relstream/internal/core/batch"
	"relstream/internal/core/decimal"
	"relstream/internal/core/value"
)

// An outcome is an operator's answer for less, equal and greater.
type outcome [3]truth

var outcomes = map[string]outcome{
	"=": {no, yes, no}, "==": {no, yes, no}, "!=": {yes, no, yes}, "<>": {yes, no, yes},
	"<": {yes, no, no}, "<=": {yes, yes, no}, ">": {no, no, yes}, ">=": {no, yes, yes},
}

// ranks reports whether the operator asks more than whether its sides are equal.
func (o outcome) ranks() bool { return o[0] != o[2] }

func (o outcome) mirrored() outcome { return outcome{o[2], o[1], o[0]} }

// compare is value.Compare, after the conversions that arithmetic or a text on one side call for.
func (c *Compiler) compare(operator string, left, right Expr) (testFunc, error) {
	o := outcomes[operator]
	switch {
	case left.number != nil || right.number != nil:
		return c.compareNumbers(o, left, right)
	case left.literal && left.isText() && !right.isText():
		return c.compareWithLiteral(o.mirrored(), right, left.Bytes(nil)), nil
	case right.literal && right.isText() && !left.isText():
		return c.compareWithLiteral(o, left, right.Bytes(nil)), nil
	case left.isText() || right.isText():
		return c.compareTexts(o, left, right), nil
	}
	asText, err := value.ComparedAsText(left.Type, right.Type)
	if err != nil {
		return nil, fmt.Errorf("%s and %s cannot be compared: %w", left.Label, right.Label, err)
	}
	if asText && !o.ranks() {
		return c.compareTexts(o, left, right), nil
	}
	return func(row *batch.Rows) truth {
		a, b := left.Value(row), right.Value(row)
		if a.Kind == value.Null || b.Kind == value.Null {
			return unknown
		}
		c.checkBeside(left.Label, a, b, o.ranks())
		c.checkBeside(right.Label, b, a, o.ranks())
		return o[value.Compare(a, b)+1]
	}, nil
}

// checkBeside faults a value whose comparison with another would mislead.
func (c *Compiler) checkBeside(label string, v, other value.Value, ranked bool) {
	otherIsTyped := other.Kind.IsNumeric() || other.Kind.IsTime()
	switch {
	case v.Kind == value.Stray && ranked:
		c.cannotRank(label, v.Text)
	case v.Kind.IsNumeric() && other.Kind.IsTime():
		c.checkDates(v.Text, other.Plain, ranked)
	case v.Kind != value.Text && v.Kind != value.Stray:
	case ranked && otherIsTyped && value.IsPlaceholder(v.Text),
		otherIsTyped && value.NeedsSpelling(v.Text),
		ranked && value.NeedsSpelling(v.Text) && value.NeedsSpelling(other.Text) && !bytes.Equal(v.Text, other.Text):
		c.fault("%s is %s, which %s", label, phrase.Excerpt(v.Text), Remedy(label, v.Text, "a number or date"))
	}
}

func (c *Compiler) compareNumbers(o outcome, left, right Expr) (testFunc, error) {
	numbers, err := c.numbers([]Expr{left, right})
	if err != nil {
		return nil, err
	}
	x, y := numbers[0], numbers[1]
	if left.isPlainColumn() && right.literal {
		return compareWithConstant(left.column.index, x, y(nil), o), nil
	}
	return func(row *batch.Rows) truth {
		a, b := x(row), y(row)
		if !a.Valid() || !b.Valid() {
			return unknown
		}
		return o[decimal.Compare(a, b)+1]
	}, nil
}

// compareWithConstant is the commonest test, with no calls but for parsing.
// read is for a field that is no plain number.
func compareWithConstant(column int, read NumberFunc, constant decimal.Number, o outcome) testFunc {
	bound := decimal.NewBound(constant)
	return func(row *batch.Rows) truth {
		n := decimal.Parse(row.Field(column))
		if !n.Valid() {
			if n = read(row); !n.Valid() {
				return unknown
			}
		}
		return o[bound.Compare(n)+1]
	}
}

// compareTexts compares bytes, unless one side is a date and the other is one in ISO's spelling.
func (c *Compiler) compareTexts(o outcome, left, right Expr) testFunc {
	isDeclared := left.column != nil && left.isText() || right.column != nil && right.isText()
	x, y := left.Value, right.Value
	if !left.isText() || !right.isText() {
		x, y = asDate(left), asDate(right)
	}
	return func(row *batch.Rows) truth {
		a, b := x(row), y(row)
		switch {
		case a.Kind == value.Null || b.Kind == value.Null:
			return unknown
		case a.Kind.IsTime() && b.Kind.IsTime():
			return o[value.Compare(a, b)+1]
		case !isDeclared:
			c.checkDates(a.Text, b.Text, o.ranks())
		}
		return o[bytes.Compare(a.Text, b.Text)+1]
	}
}

// checkDates faults texts that are dates, if their bytes say nothing about their order.
func (c *Compiler) checkDates(a, b []byte, ranked bool) {
	isoA, isoB := value.IsISODate(a), value.IsISODate(b)
	if isoA && isoB || !isoA && !isoB && !ranked {
		return
	}
	if isoA && isUnsortableDate(b) || isoB && isUnsortableDate(a) || isDate(a) && isDate(b) && !sortAlike(a, b) {
		c.fault("the dates %s and %s cannot be compared as they are spelled; %s",
			phrase.Excerpt(a), phrase.Excerpt(b), value.DateAdvice)
	}
}

func isDate(text []byte) bool {
	_, ok := value.ScanDate(text)
	return ok
}

// isUnsortableDate adds numbers, such as a spreadsheet's 45322, to the spellings
// that cannot be compared with an ISO date. A bare year can be.
func isUnsortableDate(text []byte) bool {
	return isDate(text) || len(text) > 4 && decimal.IsNumber(text)
}

// sortAlike reports whether two dates start with their years and are padded alike.
func sortAlike(a, b []byte) bool {
	startsWithYear := func(date []byte) bool { return len(bytes.Trim(date[:4], "0123456789")) == 0 }
	return len(a) == len(b) && startsWithYear(a) && startsWithYear(b)
}
