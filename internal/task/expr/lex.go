// Package expr is the language of --where, --columns and --compute: SQL's
// expressions, parsed once and compiled to closures over a table's rows.
package expr

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Limits on an expression.
const (
	MaxDepth  = 200
	MaxLength = 32 << 10
)

type tokenKind uint8

const (
	tokenEnd tokenKind = iota
	tokenWord
	tokenQuotedName
	tokenText
	tokenNumber
	tokenPosition
	tokenSymbol
)

type token struct {
	kind       tokenKind
	text       string // without quotes
	start, end int
}

// errorAt shows source with a caret under a byte of it.
func errorAt(source string, at int, format string, args ...any) error {
	const context = 60
	from, to := max(at-context, 0), min(at+context, len(source))
	oneLine := strings.NewReplacer("\n", " ", "\t", " ", "\r", " ")
	before := oneLine.Replace(strings.ToValidUTF8(source[from:at], ""))
	columns := 0
	for _, r := range before {
		if columns++; r >= 0x2e80 { // East Asian characters are twice as wide
			columns++
		}
	}
	after := oneLine.Replace(strings.ToValidUTF8(source[at:to], ""))
	return fmt.Errorf("%s\n  %s%s\n  %s^", fmt.Sprintf(format, args...), before, after, strings.Repeat(" ", columns))
}

func isDigit(c byte) bool { return c-'0' <= 9 }
func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\n' || c == '\r' }

func isWordByte(c byte) bool {
	return c == '_' || c >= utf8.RuneSelf || isDigit(c) || c|0x20 >= 'a' && c|0x20 <= 'z'
}

// lex cuts source[start:end] into tokens, ending with a tokenEnd.
func lex(source string, start, end int) ([]token, error) {
	var tokens []token
	text := source[:end]
	skip := func(i int, match func(byte) bool) int {
		for i < end && match(text[i]) {
			i++
		}
		return i
	}
	for i := skip(start, isSpace); i < end; i = skip(i, isSpace) {
		t := token{start: i}
		switch c := text[i]; {
		case c == '\'' || c == '"' || c == '`':
			if t.end = closingQuote(text, i) + 1; t.end == 0 {
				return nil, errorAt(source, i, "this quote is never closed")
			}
			t.kind, t.text = tokenQuotedName, unquote(text[i:t.end])
			if c == '\'' {
				t.kind = tokenText
			}
		case c == '$' && i+1 < end && isDigit(text[i+1]):
			t.kind, t.end = tokenPosition, skip(i+1, isDigit)
			t.text = text[i+1 : t.end]
		case isDigit(c) || c == '.' && i+1 < end && isDigit(text[i+1]):
			t.kind, t.end = tokenNumber, numberEnd(text, i)
			if word := skip(t.end, isWordByte); word > t.end { // a name such as 3rd
				t.kind, t.end = tokenWord, word
			}
			t.text = text[i:t.end]
		case isWordByte(c):
			t.kind, t.end = tokenWord, skip(i, isWordByte)
			t.text = text[i:t.end]
		default:
			t.kind, t.end = tokenSymbol, i+1
			for _, pair := range []string{"<=", ">=", "<>", "!=", "==", "||", "&&"} {
				if strings.HasPrefix(text[i:], pair) {
					t.end++
				}
			}
			t.text = text[i:t.end]
		}
		tokens, i = append(tokens, t), t.end
	}
	return append(tokens, token{start: end, end: end}), nil
}

func numberEnd(text string, i int) int {
	for i < len(text) && (isDigit(text[i]) || text[i] == '.') {
		i++
	}
	if i+1 >= len(text) || text[i]|0x20 != 'e' {
		return i
	}
	j := i + 1
	if text[j] == '+' || text[j] == '-' {
		j++
	}
	for ; j < len(text) && isDigit(text[j]); j++ {
		i = j + 1
	}
	return i
}

// closingQuote finds the partner of the quote at text[open], or returns -1.
func closingQuote(text string, open int) int {
	for i := open + 1; i < len(text); i++ {
		if text[i] == text[open] {
			if i+1 == len(text) || text[i+1] != text[open] {
				return i
			}
			i++
		}
	}
	return -1
}

// unquote removes the quotes, if any, from a name or a text.
func unquote(text string) string {
	if text == "" || !strings.ContainsAny(text[:1], "'\"`") || closingQuote(text, 0) != len(text)-1 {
		return text
	}
	return strings.ReplaceAll(text[1:len(text)-1], text[:1]+text[:1], text[:1])
}

// Quote writes a column's name so that an expression reads it back.
func Quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }
