package expr

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"relstream/internal/base/phrase"
	"relstream/internal/core/batch"
	"relstream/internal/core/value"
)

func (c *Compiler) asTests(values []Expr) ([]testFunc, error) {
	tests := make([]testFunc, len(values))
	for i, v := range values {
		switch {
		case v.test != nil:
			tests[i] = v.test
		case v.isNull:
			tests[i] = func(*batch.Rows) truth { return unknown }
		case v.Type.Kind == value.Truth:
			tests[i] = c.truthOfColumn(v)
		default:
			return nil, fmt.Errorf("%s is not a condition; compare it with something", v.Label)
		}
	}
	return tests, nil
}

func (c *Compiler) truthOfColumn(e Expr) testFunc {
	return func(row *batch.Rows) truth {
		v := e.Value(row)
		if v.Kind == value.Truth {
			return truthOf(string(v.Plain) == "true")
		}
		if v.Kind != value.Null {
			c.fault("%s is %s, which is neither true nor false; if it stands for a missing value, give --null",
				e.Label, phrase.Excerpt(v.Text))
		}
		return unknown
	}
}

func (c *Compiler) predicate(n *Node, args []Expr) (testFunc, error) {
	switch n.Op {
	case opCompare:
		return c.compare(n.Word, args[0], args[1])
	case opIsNull:
		return func(row *batch.Rows) truth { return truthOf(args[0].Bytes(row) == nil) }, nil
	case opIn:
		return c.in(args[0], args[1:])
	case opLike:
		subject := args[0].asText()
		return func(row *batch.Rows) truth {
			text, pattern := subject(row), args[1].Bytes(row)
			if text == nil || pattern == nil {
				return unknown
			}
			return truthOf(like(text, pattern))
		}, nil
	default:
	}
	tests, err := c.asTests(args)
	switch n.Op {
	case opNot:
		return func(row *batch.Rows) truth { return yes - tests[0](row) }, err
	case opAnd:
		return until(no, tests), err
	default:
		return until(yes, tests), err
	}
}

// until runs tests from left to right until one gives the decisive answer, so
// that an earlier test can guard a later one.
func until(decisive truth, tests []testFunc) testFunc {
	return func(row *batch.Rows) truth {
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

func (c *Compiler) in(subject Expr, choices []Expr) (testFunc, error) {
	var tests []testFunc
	texts := map[string]bool{}
	for _, choice := range choices {
		if choice.literal && choice.isText() && subject.number == nil && isOnlyText(subject, choice.Bytes(nil)) {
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
		subjectText := subject.asText()
		isListed := func(row *batch.Rows) truth {
			if text := subjectText(row); text != nil {
				return truthOf(texts[string(text)])
			}
			return unknown
		}
		tests = append([]testFunc{isListed}, tests...)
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
