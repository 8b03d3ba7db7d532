// Package value is what a field means. It has the one value type, the one
// equality and the one order that comparisons, joins, groups, sets and sorts
// share, and the column types that say how a table spells its values.
package value

import (
	"bytes"

	"relstream/internal/core/decimal"
)

// A Kind is the sort of thing that a value is, or that a column holds.
type Kind uint8

// The kinds.
const (
	// Null is no value. As a column's kind, it says that nothing is known of the column.
	Null Kind = iota
	Number
	Text
	Date
	Timestamp
	Truth
	// Code is a value of digits that names something, such as 007. It equals only the same bytes.
	Code
	// Stray is a text in a column of numbers or dates. It can be copied and grouped, but not ranked.
	Stray
	// Mixed is a column in which each value is what it looks like.
	Mixed
)

// IsNumeric reports whether arithmetic can use a value of this kind.
func (k Kind) IsNumeric() bool { return k == Number || k == Code }

// IsTime reports whether the kind is Date or Timestamp.
func (k Kind) IsTime() bool { return k == Date || k == Timestamp }

// A Value is one field's meaning. Its slices belong to whatever made it. The zero Value is null.
type Value struct {
	Kind Kind
	// Text is how it is written out, and what text functions see.
	Text []byte
	// Plain is its meaning: a number without signs and marks, an ISO date in UTC, true, false or the text.
	Plain []byte
}

// Of returns a value that is written as it is meant.
func Of(kind Kind, text []byte) Value { return Value{Kind: kind, Text: text, Plain: text} }

// Compare is the order of values that are not null: numbers and codes by
// value, and then all else by the bytes of its plain spelling. Two values are
// equal if it returns zero.
func Compare(a, b Value) int {
	switch {
	case a.Kind.IsNumeric() && b.Kind.IsNumeric():
		return compareNumeric(a, b)
	case a.Kind.IsNumeric():
		return -1
	case b.Kind.IsNumeric():
		return 1
	}
	return bytes.Compare(a.Plain, b.Plain)
}

func compareNumeric(a, b Value) int {
	order := decimal.Compare(decimal.Parse(a.Plain), decimal.Parse(b.Plain))
	if order != 0 || a.Kind == Number && b.Kind == Number {
		return order
	}
	var x, y [40]byte
	return bytes.Compare(AppendKey(x[:0], a), AppendKey(y[:0], b))
}

func isDigit(c byte) bool  { return c-'0' <= 9 }
func isLetter(c byte) bool { return c|0x20-'a' < 26 }

func cutDigits(text []byte) (digits, rest []byte) {
	i := 0
	for i < len(text) && isDigit(text[i]) {
		i++
	}
	return text[:i], text[i:]
}

func trimBlanks(text []byte) []byte {
	for len(text) > 0 && text[0] == ' ' {
		text = text[1:]
	}
	for len(text) > 0 && text[len(text)-1] == ' ' {
		text = text[:len(text)-1]
	}
	return text
}

// isCode reports whether text is digits with a leading zero, or two or more digits, e and digits.
func isCode(text []byte) bool {
	digits, rest := cutDigits(trimBlanks(text))
	if len(digits) < 2 {
		return false
	}
	if len(rest) == 0 {
		return digits[0] == '0'
	}
	exponent, after := cutDigits(rest[1:])
	return rest[0]|0x20 == 'e' && len(exponent) > 0 && len(after) == 0
}
