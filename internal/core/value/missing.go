package value

import "bytes"

// IsNullWord reports whether text is NA, N/A, NULL, NaN or #N/A, in any letter
// case. In a column of numbers or dates these are null.
func IsNullWord(text []byte) bool {
	text = trimBlanks(text)
	if len(text) < 2 || len(text) > 4 || text[0]|0x20 != 'n' && text[0] != '#' {
		return false
	}
	var space [4]byte
	switch string(appendLower(space[:0], text)) {
	case "na", "n/a", "null", "nan", "#n/a":
		return true
	}
	return false
}

// IsPlaceholder reports whether text is the kind of thing that people and
// programs put where a number is missing. Only --null makes it null.
func IsPlaceholder(text []byte) bool {
	const longest = 16
	text = trimBlanks(text)
	if len(text) > longest {
		return false
	}
	var space [longest]byte
	switch string(bytes.TrimLeft(appendLower(space[:0], text), "+-")) {
	case "none", "nil", "unknown", "missing", "absent", "pending", "undefined", "tbd", "tba", "nat", "<na>",
		"n.a.", "n.a", "n.d.", "n/d", "k.a.", "(null)", "not available", "not applicable", "no data",
		"inf", "infinity", "∞", "nan",
		"#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!": // a spreadsheet's errors
		return true
	}
	return IsNullWord(text) || len(bytes.Trim(text, "?-.*_/:–—…")) == 0
}

// NeedsSpelling reports whether a text that is no plain number or ISO date would
// be a number or a date if its spelling were known.
func NeedsSpelling(text []byte) bool {
	_, isNumber := ScanNumeral(text)
	_, isDate := ScanDate(text)
	return isNumber || isDate
}

func appendLower(dst, text []byte) []byte {
	for _, c := range text {
		if isLetter(c) {
			c |= 0x20
		}
		dst = append(dst, c)
	}
	return dst
}
