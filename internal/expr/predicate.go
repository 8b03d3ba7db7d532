package expr

import (
	"bytes"
	"fmt"
	"slices"
	"unicode/utf8"

	"relstream/internal/decimal"
	"relstream/internal/table"
)

func asTests(values []Value) ([]testFunc, error) {
	tests := make([]testFunc, len(values))
	for i, v := range values {
		switch v.Type {
		case Condition:
			tests[i] = v.test
		case Null:
			tests[i] = func(*table.Rows) truth { return unknown }
		default:
			return nil, fmt.Errorf("%s is not a condition; compare it with something", v.Label)
		}
	}
	return tests, nil
}

func (c *Compiler) predicate(n *Node, args []Value) (testFunc, error) {
	switch n.op {
	case opCompare:
		return c.compare(n.text, args[0], args[1])
	case opIsNull:
		return func(row *table.Rows) truth { return truthOf(args[0].Bytes(row) == nil) }, nil
	case opIn:
		return c.in(args[0], args[1:])
	case opLike:
		return func(row *table.Rows) truth {
			text, pattern := args[0].Bytes(row), args[1].Bytes(row)
			if text == nil || pattern == nil {
				return unknown
			}
			return truthOf(like(text, pattern))
		}, nil
	default:
	}
	tests, err := asTests(args)
	switch n.op {
	case opNot:
		return func(row *table.Rows) truth { return yes - tests[0](row) }, err
	case opAnd:
		return until(no, tests), err
	default:
		return until(yes, tests), err
	}
}

// until runs tests from left to right until one gives the decisive answer, so
// that an earlier test can guard a later one.
func until(decisive truth, tests []testFunc) testFunc {
	return func(row *table.Rows) truth {
		result := yes - decisive
		for _, test := range tests {
			switch test(row) {
			case decisive:
				return decisive
			case unknown:
				result = unknown
			default:
			}
		}
		return result
	}
}

// outcomes gives each operator's answer for less, equal and greater.
var outcomes = map[string][3]truth{
	"=": {no, yes, no}, "==": {no, yes, no}, "!=": {yes, no, yes}, "<>": {yes, no, yes},
	"<": {yes, no, no}, "<=": {yes, yes, no}, ">": {no, no, yes}, ">=": {no, yes, yes},
}

func (c *Compiler) compare(operator string, left, right Value) (testFunc, error) {
	outcome := outcomes[operator]
	if left.Type == Number || right.Type == Number {
		numbers, err := c.numbers([]Value{left, right})
		if err != nil {
			return nil, err
		}
		x, y := numbers[0], numbers[1]
		if left.plain > 0 && right.literal {
			return compareWithConstant(left.plain-1, x, y(nil), outcome), nil
		}
		return func(row *table.Rows) truth {
			a, b := x(row), y(row)
			if !a.Valid() || !b.Valid() {
				return unknown
			}
			return outcome[decimal.Compare(a, b)+1]
		}, nil
	}
	total := left.Type == Field && right.Type == Field
	neverDates := slices.ContainsFunc([]Value{left, right}, func(v Value) bool { return v.literal && !mayBeDate(v.Bytes(nil)) })
	ranks := outcome[0] != outcome[2]
	return func(row *table.Rows) truth {
		a, b := left.Bytes(row), right.Bytes(row)
		if a == nil || b == nil {
			return unknown
		}
		if !neverDates {
			c.checkDates(a, b, ranks)
		}
		if total {
			return outcome[c.totalOrder(a, b)+1]
		}
		return outcome[bytes.Compare(a, b)+1]
	}, nil
}

// compareWithConstant is the commonest test, with no calls but for parsing. read explains a field that is no number.
func compareWithConstant(column int, read NumberFunc, constant decimal.Number, outcome [3]truth) testFunc {
	bound := decimal.NewBound(constant)
	return func(row *table.Rows) truth {
		n := decimal.Parse(row.Field(column))
		if !n.Valid() {
			read(row)
			return unknown
		}
		return outcome[bound.Compare(n)+1]
	}
}

// totalOrder puts numbers first, by value, and then text, by bytes.
func (c *Compiler) totalOrder(a, b []byte) int {
	x, y := decimal.Parse(a), decimal.Parse(b)
	switch {
	case x.Valid() && y.Valid():
		return decimal.Compare(x, y)
	case x.Valid():
		c.checkBesideNumber(b)
		return -1
	case y.Valid():
		c.checkBesideNumber(a)
		return 1
	case decimal.NeedsMark(a) && !bytes.Equal(a, b):
		c.checkBesideNumber(b)
	case decimal.NeedsMark(b) && table.NullWord(a) != "":
		c.checkBesideNumber(a)
	}
	return bytes.Compare(a, b)
}

func (c *Compiler) checkBesideNumber(text []byte) {
	if table.NullWord(text) != "" {
		c.fault("%s is compared with a number; if it stands for a missing value, give --null %s", table.Excerpt(text), text)
	} else if decimal.NeedsMark(text) {
		c.fault("%s is not a plain number; %s", table.Excerpt(text), DecimalAdvice)
	}
}

func mayBeDate(text []byte) bool { return table.IsISODate(text) || isUnsortableDate(text) }

// isUnsortableDate adds numbers, such as 20240131 or a spreadsheet's 45322, to
// the spellings that cannot be compared with an ISO date. A bare year can be.
func isUnsortableDate(text []byte) bool {
	return table.IsOtherDate(text) || len(text) > 4 && decimal.IsNumber(text)
}

func yearFirst(date []byte) bool {
	return decimal.IsNumber(date[:4]) && isDigit(date[2]) && isDigit(date[1])
}

// checkDates faults dates whose bytes say nothing about their order.
func (c *Compiler) checkDates(a, b []byte, ranked bool) {
	switch isoA, isoB := table.IsISODate(a), table.IsISODate(b); {
	case isoA && isoB:
	case isoA && isUnsortableDate(b), isoB && isUnsortableDate(a),
		ranked && table.IsOtherDate(a) && table.IsOtherDate(b) && (!yearFirst(a) || !yearFirst(b) || len(a) != len(b)):
		c.fault("the dates %s and %s cannot be compared as they are spelled; convert with date(text, format), as in date(day, '%%d/%%m/%%Y'), and write ISO dates",
			table.Excerpt(a), table.Excerpt(b))
	}
}

func (c *Compiler) in(subject Value, choices []Value) (testFunc, error) {
	var tests []testFunc
	texts := map[string]bool{}
	for _, choice := range choices {
		if choice.literal && choice.Type == Text && subject.Type != Number && !mayBeDate(choice.Bytes(nil)) {
			texts[string(choice.Bytes(nil))] = true
			continue
		}
		test, err := c.compare("=", subject, choice)
		if err != nil {
			return nil, err
		}
		tests = append(tests, test)
	}
	if len(texts) > 0 {
		tests = slices.Insert(tests, 0, func(row *table.Rows) truth {
			if text := subject.Bytes(row); text != nil {
				return truthOf(texts[string(text)])
			}
			return unknown
		})
	}
	return until(yes, tests), nil
}

// like matches SQL's % and _. Only the last % is ever retried, so it takes at
// most the product of the two lengths.
func like(text, pattern []byte) bool {
	t, p, retryText, retryPattern := 0, 0, 0, -1
	for t < len(text) {
		switch {
		case p < len(pattern) && pattern[p] == '%':
			p++
			retryText, retryPattern = t, p
		case p < len(pattern) && pattern[p] == '_':
			t, p = t+runeLen(text[t:]), p+1
		case p < len(pattern) && pattern[p] == text[t]:
			t, p = t+1, p+1
		case retryPattern >= 0:
			retryText += runeLen(text[retryText:])
			t, p = retryText, retryPattern
		default:
			return false
		}
	}
	return len(bytes.TrimLeft(pattern[p:], "%")) == 0
}

func runeLen(text []byte) int {
	_, n := utf8.DecodeRune(text)
	return n
}
