package sniff

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"relstream/internal/core/decimal"
	"relstream/internal/core/value"
	"relstream/internal/format/delimited"
)

// numerals is what a column's numbers show of their spelling.
type numerals struct {
	all                  int
	onlyPoint, onlyComma int // these fit one mark
	eitherComma          int // 1,500
	eitherPoint          int // 1.500
	grouped              int // these are not plain
	withCommas           int
	smallWholes          int // from 1 to 999, with no mark
	addresses            int // 192.168.100.200
	inThrees             int // 320 738, which may be two numbers
	ledger               int
	signs                []string
	lists                int // texts such as 1,2,3 and 73W 738
}

func (n *numerals) add(text []byte) {
	n.all++
	numeral, ok := value.ScanNumeral(text)
	if !ok { // it is too long to be anything but plain
		return
	}
	if sign := string(numeral.Sign); sign != "" && !slices.Contains(n.signs, sign) {
		n.signs = append(n.signs, sign)
	}
	if numeral.Ledger {
		n.ledger++
	}
	digits := numeral.Digits
	hasComma, hasPoint := bytes.IndexByte(digits, ',') >= 0, bytes.IndexByte(digits, '.') >= 0
	switch point, comma := numeral.Fits(value.Point), numeral.Fits(value.Comma); {
	case !comma:
		n.onlyPoint++
	case !point:
		n.onlyComma++
	case hasComma:
		n.eitherComma++
	case hasPoint:
		n.eitherPoint++
	case len(digits) <= 3 && digits[0] != '0':
		n.smallWholes++
	}
	if decimal.IsNumber(digits) {
		return
	}
	n.grouped++
	switch {
	case hasComma:
		n.withCommas++
	case isAddress(text):
		n.addresses++
	case isInThrees(text):
		n.inThrees++
	}
}

func isInThrees(text []byte) bool {
	return !slices.ContainsFunc(strings.Split(string(text), " "), func(group string) bool {
		return len(group) != 3 || strings.Trim(group, "0123456789") != ""
	})
}

func isAddress(text []byte) bool {
	parts := strings.Split(string(text), ".")
	return len(parts) == 4 && !slices.ContainsFunc(parts, func(part string) bool {
		_, err := strconv.ParseUint(part, 10, 8)
		return err != nil
	})
}

// addOther takes in a text of the column that is no number.
func (n *numerals) addOther(text []byte) {
	hasItems := bytes.ContainsAny(text, " ,") && bytes.ContainsAny(text, "0123456789")
	if hasItems || len(bytes.Trim(text, "0123456789.")) == 0 {
		n.lists++
	}
}

// mayBeLists reports whether the commas could stand between values, as invert writes them.
func (n *numerals) mayBeLists(separator delimited.Separator) bool {
	return n.withCommas > 0 && (separator.IsExact() && n.signs == nil || n.lists > 0)
}

// mayBeNames reports whether the digits are grouped as those of addresses, telephone numbers and lists are.
func (n *numerals) mayBeNames() bool {
	return n.grouped > 0 && (n.addresses == n.all || n.inThrees == n.grouped || n.lists > 0)
}

// evidentMark returns the mark that some number needs, if none needs the other.
func (n *numerals) evidentMark() value.Mark {
	switch {
	case n.mayBeNames():
	case n.onlyPoint > 0 && n.onlyComma == 0:
		return value.Point
	case n.onlyComma > 0 && n.onlyPoint == 0:
		return value.Comma
	}
	return ""
}

// spell gives a type the signs and the mark of the column's numbers, as far as they can mean one thing only.
func (n *numerals) spell(t *value.Type, h *habits) {
	sure := true
	switch {
	case t.Sign != "":
	case t.Declared && len(n.signs) > 0:
		t.Sign = value.AnySign
	case len(n.signs) > 1:
		sure = false
	default:
		t.Sign = only(n.signs)
	}
	areLabels := !t.Declared && n.ledger == n.all && n.smallWholes == n.all // (1), (2) and so on
	t.Ledger = t.Ledger || n.ledger > 0 && t.Kind == value.Number && !areLabels
	t.Mark = cmp.Or(t.Mark, h.given)
	if t.Mark == "" {
		var markIsSure bool
		t.Mark, markIsSure = n.findMark(h)
		sure = sure && markIsSure
	}
	t.Unsure = !sure && t.Kind == value.Number
}

// findMark returns no mark for numbers that are plain.
func (n *numerals) findMark(h *habits) (mark value.Mark, sure bool) {
	if n.mayBeLists(h.separator) || n.mayBeNames() || n.onlyPoint > 0 && n.onlyComma > 0 {
		return "", false
	}
	mark = n.evidentMark()
	switch {
	case mark != "":
	case n.eitherComma > 0 && n.eitherPoint > 0:
		return "", false
	case n.eitherComma > 0:
		mark = n.markOfThreeDigits(value.Point, h)
		if mark == "" {
			return "", false
		}
	case n.eitherPoint > 0 && n.pointMayGroup(h):
		mark = n.markOfThreeDigits(value.Comma, h)
		if mark == "" {
			return "", false
		}
	default:
		mark = value.Point
	}
	if mark == value.Point && n.grouped == 0 {
		return "", true
	}
	return mark, true
}

// pointMayGroup reports whether a table is one in which 1.500 could be a whole number.
func (n *numerals) pointMayGroup(h *habits) bool {
	return h.separator == ";" || only(h.marks) == value.Comma || only(n.signs) == "€"
}

// markOfThreeDigits decides for a column whose marks are all followed by three
// digits. grouping is the Mark under which they stand between thousands.
func (n *numerals) markOfThreeDigits(grouping value.Mark, h *habits) value.Mark {
	const many = 20
	sign, habit := only(n.signs), only(h.marks)
	switch {
	case grouping == value.Point && slices.Contains([]string{"$", "US$", "£", "¥", "₹"}, sign):
		return grouping
	case habit == value.Comma && grouping == value.Comma && h.separator != ";" && h.separator != "|":
		return "" // the other column's commas may be those of lists
	case habit != "":
		return habit
	case n.eitherComma+n.eitherPoint >= many && n.smallWholes > 0:
		return grouping // a writer of fractions gives all of them three places, or many of them fewer
	}
	return ""
}
