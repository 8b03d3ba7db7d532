package value

import (
	"bytes"
	"strings"
	"time"
)

// An Order says which number of a date such as 01/02/2024 is the day.
type Order string

// The orders. With none, only ISO dates are dates.
const (
	DayFirst   Order = "dmy"
	MonthFirst Order = "mdy"
	// YearFirst reads only the dates that show their own order, by a year in front or by a month's name.
	YearFirst Order = "ymd"
)

// A SpelledDate is a date as people write it, perhaps with a time of day.
type SpelledDate struct {
	// Evident is set if the spelling shows which number is the day.
	Evident bool
	// Punctuation is the byte after the first number.
	Punctuation byte
	HasTime     bool

	year, first, second int // if Evident, first is the month
	clock
}

// IsISODate reports whether text is shaped like 2024-01-31, with or without a time after it.
func IsISODate(text []byte) bool {
	if len(text) < 10 || text[4] != '-' || text[7] != '-' || len(text) > 10 && text[10] != ' ' && text[10] != 'T' {
		return false
	}
	return isDigit(text[0]) && isDigit(text[1]) && isDigit(text[2]) && isDigit(text[3]) &&
		isDigit(text[5]) && isDigit(text[6]) && isDigit(text[8]) && isDigit(text[9])
}

// ScanDate takes apart spellings such as 2024-01-31, 31/01/2024, 31-Jan-24, Jan 31, 2024
// and 2024年1月31日. It reports false if no Order makes text a date.
func ScanDate(text []byte) (d SpelledDate, ok bool) {
	const shortest, longest = 6, 56
	if len(text) < shortest || len(text) > longest {
		return d, false
	}
	var rest []byte
	if IsISODate(text) {
		d = SpelledDate{Evident: true, year: whole(text[:4]), first: whole(text[5:7]), second: whole(text[8:10])}
		rest = text[10:]
	} else if rest, ok = d.scanDay(cutWeekday(trimBlanks(text))); !ok {
		return d, false
	}
	d.HasTime = len(rest) > 0
	if d.HasTime && !d.scanTime(rest) {
		return d, false
	}
	return d, d.Fits(DayFirst) || d.Fits(MonthFirst)
}

// A datePart is a number or a month's name, and the punctuation after it.
type datePart struct {
	number, digits int // digits is zero for a name
	mark           []byte
}

func cutDatePart(text []byte, isLast bool) (p datePart, rest []byte, ok bool) {
	digits, rest := cutDigits(text)
	word, afterWord := cutLetters(rest)
	switch {
	case len(digits) > 4:
		return p, nil, false
	case len(digits) == 0:
		p.number, rest = Month(word), afterWord
		if p.number == 0 {
			return p, nil, false
		}
	default:
		p.number, p.digits = whole(digits), len(digits)
		switch string(word) {
		case "st", "nd", "rd", "th":
			rest = afterWord
		}
	}
	punctuation := "-/., 年月"
	if isLast {
		punctuation = "日"
	}
	after := bytes.TrimLeft(rest, punctuation)
	p.mark = rest[:len(rest)-len(after)]
	return p, after, true
}

// scanDay reads the year, month and day, and returns what follows them.
func (d *SpelledDate) scanDay(text []byte) (rest []byte, ok bool) {
	var a, b, c datePart
	if a, rest, ok = cutDatePart(text, false); !ok {
		return nil, false
	}
	if b, rest, ok = cutDatePart(rest, false); !ok {
		return nil, false
	}
	if a.digits == 0 && b.digits == 4 && len(rest) == 0 { // a month stands for its first day
		*d = SpelledDate{Evident: true, year: b.number, first: a.number, second: 1}
		return nil, true
	}
	if c, rest, ok = cutDatePart(rest, true); !ok || c.digits == 0 || b.digits > 2 {
		return nil, false
	}
	punctuated := len(a.mark) == 1 && bytes.Equal(a.mark, b.mark) && a.mark[0] != ' ' && a.mark[0] != ','
	switch {
	case a.digits == 4:
		*d = SpelledDate{Evident: true, year: a.number, first: b.number, second: c.number}
		return rest, c.digits <= 2 && (punctuated || b.digits == 0 || string(a.mark) == "年")
	case a.digits > 2 || a.digits+b.digits == 0:
		return nil, false
	case a.digits == 0:
		*d = SpelledDate{Evident: true, first: a.number, second: b.number}
	case b.digits == 0:
		*d = SpelledDate{Evident: true, first: b.number, second: a.number}
	case !punctuated, a.mark[0] == '.' && c.digits == 2 && a.digits+b.digits < 4: // 1.12.10 is a version
		return nil, false
	default:
		*d = SpelledDate{Punctuation: a.mark[0], first: a.number, second: b.number}
	}
	d.year = c.number
	if c.digits == 2 {
		d.year = fullYear(c.number)
	}
	return rest, c.digits == 2 || c.digits == 4
}

// unknownYear is a year of two digits that could be in either century.
const unknownYear = -1

func fullYear(year int) int {
	switch {
	case year < 40:
		return 2000 + year
	case year >= 69:
		return 1900 + year
	}
	return unknownYear
}

// Fits reports whether the date is one of the calendar under an order.
func (d *SpelledDate) Fits(o Order) bool {
	month, day, ok := d.monthAndDay(o)
	if !ok || month < 1 || month > 12 || day < 1 {
		return false
	}
	return day <= 28 || time.Date(max(d.year, 0), time.Month(month), day, 0, 0, 0, 0, time.UTC).Day() == day
}

func (d *SpelledDate) monthAndDay(o Order) (month, day int, ok bool) {
	if d.Evident || o == MonthFirst {
		return d.first, d.second, true
	}
	return d.second, d.first, o == DayFirst
}

// AppendPlain appends the instant as an ISO date in UTC, with its time unless
// that is midnight. It reports false if the order does not make it one instant.
func (d *SpelledDate) AppendPlain(dst []byte, o Order) ([]byte, bool) {
	if d.year == unknownYear || !d.Fits(o) {
		return dst, false
	}
	month, day, _ := d.monthAndDay(o)
	instant := time.Date(d.year, time.Month(month), day, 0, 0, d.seconds, 0, time.UTC)
	if d.seconds%(24*60*60) == 0 && len(d.fraction) == 0 {
		return instant.AppendFormat(dst, time.DateOnly), true
	}
	dst = instant.AppendFormat(dst, time.DateTime)
	if len(d.fraction) > 0 {
		dst = append(append(dst, '.'), d.fraction...)
	}
	return dst, true
}

var (
	months   = strings.Fields("january february march april may june july august september october november december")
	weekdays = strings.Fields("monday tuesday wednesday thursday friday saturday sunday")
)

// Month returns the number of a month from its English name, whole or cut short, or zero.
func Month(word []byte) int { return placeAmong(months, word) }

func placeAmong(names []string, word []byte) int {
	for i, name := range names {
		if len(word) >= 3 && len(word) <= len(name) && strings.EqualFold(string(word), name[:len(word)]) {
			return i + 1
		}
	}
	return 0
}

func cutWeekday(text []byte) []byte {
	if word, rest := cutLetters(text); placeAmong(weekdays, word) > 0 {
		return bytes.TrimLeft(rest, ",. ")
	}
	return text
}

func cutLetters(text []byte) (letters, rest []byte) {
	i := 0
	for i < len(text) && isLetter(text[i]) {
		i++
	}
	return text[:i], text[i:]
}

func whole(digits []byte) (n int) {
	for _, c := range digits {
		n = 10*n + int(c-'0')
	}
	return n
}
