package table

import (
	"bytes"
	"slices"
)

func isDigit(c byte) bool { return c-'0' <= 9 }

// IsISODate reports whether text is like 2024-01-31, with or without a time after it.
func IsISODate(text []byte) bool {
	if len(text) < 10 || text[4] != '-' || text[7] != '-' || len(text) > 10 && text[10] != ' ' && text[10] != 'T' {
		return false
	}
	return isDigit(text[0]) && isDigit(text[1]) && isDigit(text[2]) && isDigit(text[3]) &&
		isDigit(text[5]) && isDigit(text[6]) && isDigit(text[8]) && isDigit(text[9])
}

// Months are the English names of the months.
var Months = []string{"january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november", "december"}

// IsOtherDate reports whether text starts with a date in a spelling that does
// not sort, such as 31/01/2024, 2024-1-31, 31-Jan-24, Jan 31, 2024 or 2024年1月31日.
func IsOtherDate(text []byte) bool {
	if len(text) < 6 || len(text) > 40 || !slices.ContainsFunc(text, isDigit) || IsISODate(text) {
		return false
	}
	var digits [3]int // of each part; zero for a month's name
	var marks [3][]byte
	for i := range digits {
		part := 0
		for part < len(text) && isDigit(text[part]) {
			part++
		}
		if digits[i] = part; part == 0 {
			if part = monthLen(text); part == 0 || i == 2 {
				return false
			}
		}
		rest := bytes.TrimLeft(text[part:], "-/., 年月日")
		marks[i], text = text[part:len(text)-len(rest)], rest
	}
	short := func(i int) bool { return digits[i] <= 2 }
	named := digits[0] == 0 != (digits[1] == 0)
	punctuated := len(marks[0]) == 1 && bytes.Equal(marks[0], marks[1]) && marks[0][0] != ' ' && marks[0][0] != ',' || string(marks[0]) == "年"
	if !short(1) || !named && (!punctuated || digits[0] == 0) || len(text) > 0 && bytes.IndexByte(text, ':') < 0 {
		return false
	}
	return digits[0] == 4 && short(2) || short(0) && (digits[2] == 4 || digits[2] == 2 && string(marks[0]) != ".")
}

// monthLen is the length of the month's name, whole or cut short, that starts text.
func monthLen(text []byte) int {
	n := 0
	for n < len(text) && text[n]|0x20 >= 'a' && text[n]|0x20 <= 'z' {
		n++
	}
	for _, month := range Months {
		if n >= 3 && n <= len(month) && bytes.EqualFold(text[:n], []byte(month[:n])) {
			return n
		}
	}
	return 0
}
