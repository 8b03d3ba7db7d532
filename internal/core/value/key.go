package value

import (
	"bytes"
	"slices"

	"relstream/internal/core/decimal"
)

// AppendKey appends bytes, fit for a line, that are the same for equal values and
// only for them. They are also a spelling of the value. Null is nothing.
func AppendKey(dst []byte, v Value) []byte {
	switch v.Kind {
	case Null:
		return dst
	case Number:
		return decimal.Parse(v.Plain).Trim().Append(dst)
	}
	return AppendText(dst, v.Plain)
}

// A sort key starts with its class. Numbers take 1 to 3.
const (
	classTextDescending = '0'
	classText           = '4'
	classNull           = '9'
)

// In a sort key, text ends with textEnd, and bytes up to textEscape are escaped,
// so that a key is never a prefix of another and holds no tab or line break.
const (
	textEnd           = 0x0c
	textEscape        = 0x0e
	textEndDescending = '~'
)

// AppendSortKey appends bytes, fit for a line, that order as Compare does, or
// the other way round. Null comes last either way.
func AppendSortKey(dst []byte, v Value, descending bool) []byte {
	switch {
	case v.Kind == Null:
		return append(dst, classNull)
	case v.Kind.IsNumeric():
		return appendNumericSortKey(dst, v, descending)
	}
	dst = appendSortText(startSortText(dst, descending), v.Plain, descending)
	return endSortText(dst, descending)
}

// WriteSortKey is AppendSortKey for a value that may be too long to hold twice.
// It calls drain now and then with dst, and goes on with what that returns.
func WriteSortKey(dst []byte, v Value, descending bool, drain func([]byte) []byte) []byte {
	const piece = 64 << 10
	if len(v.Plain) <= piece {
		return drain(AppendSortKey(dst, v, descending))
	}
	dst = startSortText(dst, descending)
	for rest := v.Plain; len(rest) > 0; rest = rest[min(piece, len(rest)):] {
		dst = drain(appendSortText(dst, rest[:min(piece, len(rest))], descending))
	}
	return endSortText(dst, descending)
}

// These follow a value in a sort key. A code comes before or after the number of the same value, as their bytes do.
const codeBefore, plainNumber, codeAfter = 'a', 'b', 'c'

// AppendNumberSortKey is AppendSortKey for a field that is plainly a number, which
// spares most their reading. It reports false, and appends nothing, for any other.
func (r *Reader) AppendNumberSortKey(dst, field []byte, descending bool) ([]byte, bool) {
	if r.Kind != Number || !r.ReadsPlainNumbers() || isCode(field) {
		return dst, false
	}
	if key, ok := decimal.AppendSortKey(dst, field, descending); ok {
		return append(key, plainNumber), true
	}
	return dst, false
}

func appendNumericSortKey(dst []byte, v Value, descending bool) []byte {
	dst, _ = decimal.AppendSortKey(dst, v.Plain, descending)
	if v.Kind == Number {
		return append(dst, plainNumber)
	}
	var space [40]byte
	isLess := bytes.Compare(v.Plain, AppendKey(space[:0], Of(Number, v.Plain))) < 0
	if isLess == descending {
		dst = append(dst, codeAfter)
	} else {
		dst = append(dst, codeBefore)
	}
	return endSortText(appendSortText(dst, v.Plain, descending), descending)
}

func startSortText(dst []byte, descending bool) []byte {
	if descending {
		return append(dst, classTextDescending)
	}
	return append(dst, classText)
}

func endSortText(dst []byte, descending bool) []byte {
	if descending {
		return append(dst, textEndDescending)
	}
	return append(dst, textEnd)
}

func appendSortText(dst, text []byte, descending bool) []byte {
	dst = slices.Grow(dst, len(text)+1)
	if descending {
		return appendReversed(dst, text)
	}
	for _, c := range text {
		if c <= textEscape {
			dst = append(dst, textEscape, c+' ')
		} else {
			dst = append(dst, c)
		}
	}
	return dst
}

// appendReversed turns the order of bytes round. It writes only ASCII, which any sort command takes.
func appendReversed(dst, text []byte) []byte {
	for _, c := range text {
		switch {
		case c < ' ':
			dst = append(dst, '}', '|'-c)
		case c <= '~':
			dst = append(dst, '|'-(c-' '))
		default:
			dst = append(dst, 0x10+^c>>6, '0'+^c&63)
		}
	}
	return dst
}

// AppendRanked appends a value that is not null in a form that sorts in ascending
// order, with ties broken by bytes, and from which Unrank recovers it.
func AppendRanked(dst []byte, v Value) []byte {
	dst = AppendSortKey(dst, v, false)
	if v.Kind != Text {
		dst = appendSortText(append(dst, textEnd), v.Text, false)
		dst = append(dst, textEnd)
		if !bytes.Equal(v.Plain, v.Text) {
			dst = append(dst, v.Plain...)
		}
	}
	return append(dst, '0'+byte(v.Kind))
}

// Unrank returns the value that AppendRanked was given, or null for nothing. It keeps the value's text in *space.
func Unrank(ranked []byte, space *[]byte) Value {
	if len(ranked) < 3 {
		return Value{}
	}
	kind, ranked := Kind(ranked[len(ranked)-1]-'0'), ranked[:len(ranked)-1]
	end := max(bytes.LastIndexByte(ranked, textEnd), 1)
	start := max(bytes.LastIndexByte(ranked[:end], textEnd), 0) + 1
	text := append((*space)[:0], 0)[:0] // not nil, which would be null
	for i := start; i < end; i++ {
		c := ranked[i]
		if c == textEscape {
			i++
			c = ranked[i] - ' '
		}
		text = append(text, c)
	}
	*space = text
	v := Of(kind, text)
	if plain := ranked[end+1:]; len(plain) > 0 {
		v.Plain = plain
	}
	return v
}
