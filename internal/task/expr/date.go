package expr

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"relstream/internal/base/phrase"
	"relstream/internal/core/batch"
	"relstream/internal/core/decimal"
	"relstream/internal/core/value"
)

// asDate reads a text as an ISO date. Other values stay as they are.
func asDate(e Expr) ValueFunc {
	dates := value.NewReader(value.DateType)
	return func(row *batch.Rows) value.Value {
		v := e.Value(row)
		if v.Kind == value.Text && value.IsISODate(v.Text) {
			return dates.Read(v.Text)
		}
		return v
	}
}

func year(c *Compiler, args []Expr) (Expr, error) {
	day := asDate(args[0])
	return NumberExpr(func(row *batch.Rows) decimal.Number {
		v := day(row)
		if v.Kind != value.Null && value.IsISODate(v.Plain) {
			return decimal.Parse(v.Plain[:4])
		}
		if v.Kind != value.Null && len(v.Text) > 0 {
			c.fault("%s is %s, which is no date of a known spelling; %s, or --null if it stands for a missing value",
				args[0].Label, phrase.Excerpt(v.Text), value.DateAdvice)
		}
		return decimal.Number{}
	}), nil
}

// A datePart is one step of a format: a strftime letter, or a byte that must be there.
type datePart struct{ letter, literal byte }

// A dateSpelling is how a format may write a part.
type dateSpelling struct {
	text   string
	letter byte
}

// starts reports whether a format starts with the spelling. Letter case counts only after a percent sign.
func (s dateSpelling) starts(format string) bool {
	start := format[:min(len(s.text), len(format))]
	return start == s.text || s.text[0] != '%' && strings.EqualFold(start, s.text)
}

// dateSpellings are tried in order at each place in a format.
var dateSpellings = []dateSpelling{
	{"%Y", 'Y'}, {"%y", 'y'}, {"%m", 'm'}, {"%-m", 'm'},
	{"%d", 'd'}, {"%-d", 'd'}, {"%e", 'd'}, {"%b", 'b'}, {"%B", 'b'},
	{"%H", 'H'}, {"%I", 'H'}, {"%M", 'H'}, {"%S", 'H'}, {"%p", 'a'}, {"%a", 'a'}, {"%A", 'a'},
	{"yyyy", 'Y'}, {"yy", 'y'}, {"month", 'b'}, {"mon", 'b'}, {"mmmm", 'b'}, {"mmm", 'b'},
	{"mm", 'm'}, {"m", 'm'}, {"dd", 'd'}, {"d", 'd'},
}

func parseDateFormat(format string) ([]datePart, error) {
	var parts []datePart
	var letters []byte
	for rest := format; rest != ""; {
		part, size := datePart{literal: rest[0]}, 1
		for _, s := range dateSpellings {
			if s.starts(rest) {
				part, size = datePart{letter: s.letter}, len(s.text)
				break
			}
		}
		parts, rest = append(parts, part), rest[size:]
		if i := strings.IndexByte("Yymbd", part.letter); i >= 0 {
			letters = append(letters, "yymmd"[i])
		}
	}
	lacks := func(letter byte) bool { return !slices.Contains(letters, letter) }
	if len(letters) != 3 || lacks('d') || lacks('m') || lacks('y') {
		return nil, fmt.Errorf("the format %q needs one day, one month and one year, "+
			"as in '%%d/%%m/%%Y' or 'DD/MM/YYYY'", format)
	}
	return parts, nil
}

func date(c *Compiler, args []Expr) (Expr, error) {
	format := "%Y-%m-%d"
	if len(args) == 2 {
		if !args[1].literal {
			return Expr{}, errors.New("the format of date must be a 'text'")
		}
		format = string(args[1].Bytes(nil))
	}
	parts, err := parseDateFormat(format)
	if err != nil {
		return Expr{}, err
	}
	var buf []byte
	argument := args[0].Value
	if len(args) == 1 {
		argument = asDate(args[0])
	}
	e := bytesExpr(value.DateType, func(row *batch.Rows) []byte {
		v := argument(row)
		switch {
		case v.Kind == value.Null:
			return nil
		case v.Kind.IsTime() && len(args) == 1:
			return v.Plain[:len(time.DateOnly)]
		}
		day, ok := readDate(v.Text, parts)
		if !ok {
			c.fault("%s is %s, which is not a date of the form %s; change the format of date(), "+
				"or give --null if it stands for a missing value", args[0].Label, phrase.Excerpt(v.Text), format)
			return nil
		}
		buf = day.AppendFormat(buf[:0], time.DateOnly)
		return buf
	})
	if args[0].literal {
		return constant(value.DateType, e.Bytes(nil)), c.TakeFault()
	}
	return e, nil
}

// readDate reads text by a format. A time of day that the format leaves out may follow.
func readDate(text []byte, parts []datePart) (time.Time, bool) {
	var y, m, d int
	ok := true
	number := func(least, most int) (n int) {
		i := 0
		for ; i < most && i < len(text) && isDigit(text[i]); i++ {
			n = 10*n + int(text[i]-'0')
		}
		text, ok = text[i:], ok && i >= least
		return n
	}
	word := func() []byte {
		rest := bytes.TrimLeftFunc(text, func(r rune) bool { return r|0x20 >= 'a' && r|0x20 <= 'z' })
		letters := text[:len(text)-len(rest)]
		text = rest
		return letters
	}
	for _, part := range parts {
		switch part.letter {
		case 'Y':
			y = number(4, 4)
		case 'y':
			y = 1969 + (number(2, 2)+31)%100 // POSIX: 69 to 99 are in the 1900s
		case 'm':
			m = number(1, 2)
		case 'd':
			d = number(1, 2)
		case 'b':
			m = value.Month(word())
		case 'H':
			number(1, 2)
		case 'a':
			word()
		default:
			if ok = ok && len(text) > 0 && text[0] == part.literal; ok {
				text = text[1:]
			}
		}
	}
	day := time.Date(y, time.Month(m), d, 0, 0, 0, 0, time.UTC)
	timeFollows := len(text) > 3 && (text[0] == ' ' || text[0] == 'T') && bytes.IndexByte(text[:4], ':') > 0
	return day, ok && (len(text) == 0 || timeFollows) && int(day.Month()) == m && day.Day() == d
}
