package value

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"relstream/internal/core/decimal"
)

// A Mark is the character before a number's fraction. Digits may be grouped by
// the other one, by blanks or by apostrophes.
type Mark string

// The marks. With none, or with NoMarks, digits are not grouped and a fraction follows a point.
const (
	Point Mark = "point" // 1,234.50
	Comma Mark = "comma" // 1.234,50
	// NoMarks is for numbers that were read by a mark and have been written plainly since.
	NoMarks Mark = "plain"
)

// A Numeral is a number as people write it, such as -$1,200.50, (12,5 %) or 3 kg.
type Numeral struct {
	Digits []byte // with their marks
	Sign   []byte // a currency, a percent sign or a unit
	Ledger bool   // it is negative by brackets, or by a minus behind it

	negative      bool
	before, after []byte
}

// longestNumeral is the length past which only a plain number is a number.
const longestNumeral = 64

// ScanNumeral takes text apart, or reports false if no Mark makes it a number.
func ScanNumeral(text []byte) (Numeral, bool) {
	if len(text) > longestNumeral {
		return Numeral{}, false
	}
	if first, _ := utf8.DecodeRune(text); first >= '０' && first <= '９' || first == '－' {
		text = bytes.Map(narrow, text)
	}
	start, end := 0, len(text)
	for start < end && !isDigit(text[start]) {
		start++
	}
	for start < end && !isDigit(text[end-1]) {
		end--
	}
	if start == end {
		return Numeral{}, false
	}
	if start > 0 && (text[start-1] == '.' || text[start-1] == ',') {
		start--
	}
	n := Numeral{before: text[:start], Digits: text[start:end], after: text[end:]}
	balanced := (bytes.IndexByte(n.before, '(') >= 0) == (bytes.IndexByte(n.after, ')') >= 0)
	ok := balanced && n.readAffix(n.before, true) && n.readAffix(n.after, false)
	return n, ok && (n.Fits(Point) || n.Fits(Comma))
}

// narrow returns the ASCII character that a full-width one stands for.
func narrow(r rune) rune {
	if r >= '！' && r <= '～' {
		return r - '！' + '!'
	}
	return r
}

// readAffix takes in what stands before or after the digits.
func (n *Numeral) readAffix(text []byte, isBefore bool) bool {
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		switch {
		case unicode.IsSpace(r), r == '\u202f', r == '+' && isBefore, r == ')' && !isBefore:
		case r == '-', r == '−', r == '(' && isBefore:
			if n.negative {
				return false
			}
			n.negative, n.Ledger = true, r == '(' || !isBefore
		default:
			size = signLen(text)
			if n.Sign != nil || !isSign(text[:size], isBefore) {
				return false
			}
			n.Sign = text[:size]
		}
		text = text[size:]
	}
	return true
}

func signLen(text []byte) int {
	if end := bytes.IndexAny(text, " +-−()\u00a0\u202f"); end > 0 {
		return end
	}
	return len(text)
}

func isSign(text []byte, isBefore bool) bool {
	switch string(text) {
	case "USD", "EUR", "GBP", "CHF", "JPY", "CNY", "RMB", "CAD", "AUD", "SEK", "NOK", "DKK", "PLN", "CZK", "INR", "BRL",
		"kr", "zł", "Kč", "元", "円",
		"\xa3", "\xa5", "\x80": // pound, yen and euro in Windows-1252
		return true
	case "%", "％", "‰", "°", "°C", "°F", "kg", "g", "mg", "lb", "km", "m", "cm", "mm", "ms", "s", "min", "h",
		"l", "ml", "Hz", "hz", "kWh", "kwh", "kB", "KB", "MB", "GB", "TB", "mb", "gb":
		return !isBefore
	}
	symbol, size := utf8.DecodeLastRune(text)
	country := text[:len(text)-size] // as in US$
	isCountry := len(country) <= 2 && !bytes.ContainsFunc(country, func(r rune) bool { return r < 'A' || r > 'Z' })
	return isCountry && unicode.Is(unicode.Sc, symbol)
}

// Fits reports whether the digits are a number under a mark.
func (n *Numeral) Fits(m Mark) bool {
	var space [longestNumeral]byte
	_, ok := m.appendDigits(space[:0], n.Digits)
	return ok
}

// AppendPlain appends the number in the form that decimal.Parse reads, or reports false if it does not fit the mark.
func (n *Numeral) AppendPlain(dst []byte, m Mark) ([]byte, bool) {
	if n.negative {
		dst = append(dst, '-')
	}
	return m.appendDigits(dst, n.Digits)
}

// appendDigits appends digits without the marks that group them, and with a point before their fraction.
func (m Mark) appendDigits(dst, text []byte) ([]byte, bool) {
	if m != Point && m != Comma {
		return append(dst, text...), decimal.IsNumber(text)
	}
	mark, other := byte('.'), ','
	if m == Comma {
		mark, other = ',', '.'
	}
	start := len(dst)
	digits, text := cutDigits(text)
	dst = append(dst, digits...)
	group, size := utf8.DecodeRune(text)
	if group == other || groupsDigits(group) {
		if len(digits) == 0 || len(digits) > 3 || digits[0] == '0' {
			return dst, false
		}
		inPairs := group == ',' && len(digits) < 3 // as in India: 12,34,567
		for groupMark := text[:size]; bytes.HasPrefix(text, groupMark); {
			digits, text = cutDigits(text[size:])
			inPairs = inPairs && len(digits) == 2 && bytes.HasPrefix(text, groupMark)
			if len(digits) != 3 && !inPairs {
				return dst, false
			}
			dst = append(dst, digits...)
		}
	}
	if len(text) > 0 && text[0] == mark {
		dst, text = append(dst, '.'), text[1:]
	} else if len(text) > 0 && text[0]|0x20 != 'e' {
		return dst, false
	}
	dst = append(dst, text...)
	return dst, decimal.IsNumber(dst[start:])
}

func groupsDigits(r rune) bool {
	return r == ' ' || r == '\u00a0' || r == '\u202f' || r == '\u2009' || r == '\'' || r == '’'
}
