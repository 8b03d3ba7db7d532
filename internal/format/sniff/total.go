package sniff

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"relstream/internal/core/decimal"
	"relstream/internal/core/value"
)

var totalWords = strings.Fields("total totals subtotal sum overall summe gesamt gesamtsumme insgesamt totaal " +
	"totale totalt totaux suma razem итого 合计 总计 合計 總計")

// totalLabel returns the column in which a row is labelled as a total, or -1.
func totalLabel(r record) int {
	at := slices.IndexFunc(r.cells, func(c cell) bool {
		if c.class != text || len(c.text) > 40 {
			return false
		}
		words := strings.FieldsFunc(strings.ToLower(string(c.text)), func(r rune) bool { return !unicode.IsLetter(r) })
		isTotal := func(word string) bool { return slices.Contains(totalWords, word) }
		return len(words) <= 4 && slices.ContainsFunc(words, isTotal)
	})
	if !slices.ContainsFunc(r.cells, func(c cell) bool { return c.class == number }) {
		return -1
	}
	return at
}

// sums adds up the columns of a table, under both marks, to hold a total against.
type sums [][2]sum

type sum struct {
	total, size float64
	terms       int
	places      int // of the longest fraction
}

var marks = [2]value.Mark{value.Point, value.Comma}

func (s sums) add(column int, field []byte) {
	for i, mark := range marks {
		if x, places, ok := amount(field, mark); ok && column < len(s) {
			own := &s[column][i]
			own.total, own.size = own.total+x, own.size+math.Abs(x)
			own.terms, own.places = own.terms+1, max(own.places, places)
		}
	}
}

func sumsOf(rows []record, width int) sums {
	s := make(sums, width)
	for _, row := range rows {
		for i, c := range row.cells {
			s.add(i, c.text)
		}
	}
	return s
}

// holdIn reports whether some cell of a row is its column's sum. A row of another width may have it anywhere.
func (s sums) holdIn(row record) bool {
	for i, c := range row.cells {
		columns := s
		if row.width() >= len(s) {
			columns = s[min(i, len(s)):min(i+1, len(s))]
		}
		for _, own := range columns {
			if own[0].is(c.text, marks[0]) || own[1].is(c.text, marks[1]) {
				return true
			}
		}
	}
	return false
}

// is reports whether a field is the sum, not zero, and to within the rounding of the terms.
func (s sum) is(field []byte, mark value.Mark) bool {
	x, places, ok := amount(field, mark)
	if !ok || x == 0 || s.terms == 0 {
		return false
	}
	terms := float64(s.terms)
	// Errors of rounding mostly cancel out.
	slack := min(terms, 3*math.Sqrt(terms)) * math.Pow10(-s.places) / 2
	if s.places == 0 { // whole numbers are more often counted than rounded
		slack = min(slack, math.Abs(x)/50)
	}
	if places < s.places {
		slack += min(math.Pow10(-places)/2, math.Abs(x)/50)
	}
	return math.Abs(x-s.total) <= slack+s.size*1e-9
}

// amount reads a number in any spelling, and counts its decimal places.
func amount(field []byte, mark value.Mark) (x float64, places int, ok bool) {
	n, ok := value.ScanNumeral(field)
	if !ok {
		return 0, 0, false
	}
	var space [2][80]byte
	plain, ok := n.AppendPlain(space[0][:0], mark)
	if !ok {
		return 0, 0, false
	}
	plain = decimal.Parse(plain).Append(space[1][:0])
	if point := bytes.IndexByte(plain, '.'); point >= 0 {
		places = len(plain) - point - 1
	}
	x, err := strconv.ParseFloat(string(plain), 64)
	return x, places, err == nil
}
