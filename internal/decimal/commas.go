package decimal

// A Mark is the character before a number's fraction. Digits may be grouped in
// threes by the other one.
type Mark string

// The marks. With none, only plain numbers are numbers.
const (
	Point Mark = "point" // 1,234.50
	Comma Mark = "comma" // 1.234,50
)

// AppendPlain appends a number written with mark m in the form that Parse
// reads, or reports false if text is not one.
func (m Mark) AppendPlain(dst, text []byte) ([]byte, bool) {
	mark, group := byte('.'), byte(',')
	if m == Comma {
		mark, group = group, mark
	}
	start := len(dst)
	negative, text := cutSign(text)
	if negative {
		dst = append(dst, '-')
	}
	digits, text := cutDigits(text)
	dst = append(dst, digits...)
	grouped := len(digits) >= 1 && len(digits) <= 3 && digits[0] != '0'
	for grouped && len(text) > 0 && (text[0] == group || text[0] == ' ') {
		if digits, text = cutDigits(text[1:]); len(digits) != 3 {
			return dst[:start], false
		}
		dst = append(dst, digits...)
	}
	if len(text) > 0 && text[0] == mark {
		dst, text = append(dst, '.'), text[1:]
	} else if len(text) > 0 && text[0]|0x20 != 'e' {
		return dst[:start], false
	}
	if dst = append(dst, text...); !IsNumber(dst[start:]) {
		return dst[:start], false
	}
	return dst, true
}

// NeedsMark reports whether text is a number only once its Mark is known.
func NeedsMark(text []byte) bool {
	if len(text) < 2 || len(text) > 40 || text[len(text)-1]-'0' > 9 || IsNumber(text) {
		return false
	}
	var buf [48]byte
	if _, ok := Point.AppendPlain(buf[:0], text); ok {
		return true
	}
	_, ok := Comma.AppendPlain(buf[:0], text)
	return ok
}
