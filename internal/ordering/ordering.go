// Package ordering is the total order of order, min and max: numbers by value,
// then text by bytes, then nulls. It writes values as keys whose bytes sort so,
// and notices a column for which that order would mislead.
package ordering

import (
	"bytes"

	"relstream/internal/decimal"
	"relstream/internal/expr"
)

// Keys start with their class. Numbers take 1 to 3.
const (
	classTextDescending = '0'
	classText           = '4'
	classNull           = '9'
)

// Within a key, text ends with textEnd, and bytes up to escape are escaped, so
// that a key is never a prefix of another and holds no tab or line break.
const (
	textEnd = 0x0c
	escape  = 0x0e
)

// A Column orders the values of one expression.
type Column struct {
	Descending bool

	label  string
	asText bool
	tally  tally
}

// NewColumn returns the order of a value. One that is text by its type sorts as bytes.
func NewColumn(v expr.Value) *Column { return &Column{label: v.Label, asText: v.Type == expr.Text} }

func (c *Column) appendNumber(dst, value []byte) ([]byte, bool) {
	if c.asText {
		return dst, false
	}
	dst, ok := decimal.AppendSortKey(dst, value, c.Descending)
	if ok {
		c.tally.numbers++
	} else {
		c.tally.text(value)
	}
	return dst, ok
}

// appendKey appends value's sort key. The empty value is null.
func (c *Column) appendKey(dst, value []byte) []byte {
	if len(value) == 0 {
		return append(dst, classNull)
	}
	dst, isNumber := c.appendNumber(dst, value)
	switch {
	case isNumber:
		return dst
	case c.Descending:
		dst = append(dst, classTextDescending)
		for _, b := range value {
			dst = append(dst, 'p'-b>>4, 'p'-b&15)
		}
		return append(dst, '~')
	}
	return appendText(append(dst, classText), value)
}

// appendGroupKey appends a key that sorts as appendKey's does but tells 01 from 1, as groups must.
func appendGroupKey(dst, value []byte) []byte {
	if len(value) == 0 {
		return append(dst, classNull)
	}
	dst, isNumber := decimal.AppendSortKey(dst, value, false)
	if !isNumber {
		dst = append(dst, classText)
	}
	return appendText(dst, value)
}

func appendText(dst, text []byte) []byte {
	for _, b := range text {
		if b <= escape {
			dst, b = append(dst, escape), b+' '
		}
		dst = append(dst, b)
	}
	return append(dst, textEnd)
}

// AppendRanked appends a value that is not null in a form that sorts in
// ascending order, ties broken by bytes, and from which Unrank recovers it.
func (c *Column) AppendRanked(dst, value []byte) []byte {
	dst, isNumber := c.appendNumber(dst, value)
	if isNumber {
		return append(append(dst, ' '), value...)
	}
	return append(append(dst, classText), value...)
}

// Unrank returns the value that AppendRanked was given, and whether it is a number.
func Unrank(ranked []byte) (value []byte, isNumber bool) {
	if len(ranked) > 0 && ranked[0] == classText {
		return ranked[1:], false
	}
	return ranked[bytes.IndexByte(ranked, ' ')+1:], len(ranked) > 0
}
