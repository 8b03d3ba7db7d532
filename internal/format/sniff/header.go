package sniff

import (
	"bytes"
	"math"
	"slices"

	"relstream/internal/core/decimal"
	"relstream/internal/core/value"
)

// Evidence is how much more likely a first row is as a header than as a row like
// those below it, as a natural logarithm. Each column adds its part.
type evidence float64

const (
	decisive      evidence = 3  // or its negative: twenty to one
	nameOverTyped evidence = 8  // text above numbers or dates
	likeItsColumn evidence = -9 // a number above numbers, or a date above dates
	recurring     evidence = -4 // a text that comes again in its column
	missingNumber evidence = -4.5
	hasNumber     evidence = -3 // once for the row, unless its numbers are years or count columns
	commonName    evidence = 1.5
)

// choice is what the evidence says of a first row, if it is decisive.
func (e evidence) choice() HeaderChoice {
	switch {
	case e >= decisive:
		return HasHeader
	case e <= -decisive:
		return NoHeader
	}
	return undecided
}

// novelty is the evidence of a trait that none of n cells has.
func novelty(n int) evidence { return evidence(math.Log(float64(2*n + 1))) }

// weigh compares a first row with the rows below it.
func weigh(first record, rows []record) evidence {
	all := rows
	rows = slices.DeleteFunc(slices.Clone(rows), first.sameCells) // cat repeats a header
	seen := map[string]bool{}
	var total, gaps, strongest evidence
	var hasValue, hasPlainNumber, hasCommonName bool
	labels := labelRuns(first)
	if len(rows) > 0 && slices.ContainsFunc(labelRuns(rows[0]), label.isEven) { // then rows are like that too
		clear(labels)
	}
	for i, heading := range first.cells {
		below := newProfile(column(rows, i))
		var part evidence
		switch {
		case heading.class.isMissing():
			gaps = min(gaps, below.weighGap(heading, i == 0 && first.filled() == first.width()-1))
			if i == 0 && len(heading.text) == 0 && below.countsRows() {
				part = commonName
			}
		case heading.class == number:
			part = below.weighNumber(heading, labels[i])
			isPlain := (labels[i] == noLabel || labels[i] == steps) && !isYear(heading)
			hasPlainNumber = hasPlainNumber || isPlain
		case heading.class == date:
			part = below.weighDate()
		default:
			part = below.weighText(heading)
			if seen[string(heading.text)] { // a copy of a column says nothing new
				part = min(part, 0)
			}
			seen[string(heading.text)], hasCommonName = true, hasCommonName || isCommonName(heading.text)
		}
		hasValue = hasValue || part == likeItsColumn
		total, strongest = total+part, max(strongest, part)
	}
	if strongest < nameOverTyped {
		total = withDoubts(total, first, all) + gaps
	}
	if hasPlainNumber {
		total += hasNumber
	}
	if hasCommonName && !hasValue && !hasPlainNumber { // enough for doubt, whatever the rest says
		total = max(total, -decisive/2)
	}
	return total
}

// withDoubts lessens evidence that no type bears out, if the first row comes again or stands where a sort would put it.
func withDoubts(e evidence, first record, rows []record) evidence {
	copies := count(rows, first.sameCells)
	byFirstCell := func(a, b record) int { return bytes.Compare(a.cells[0].text, b.cells[0].text) }
	switch {
	case copies > 1 && first.width() == 1:
		return recurring
	case e <= 0:
		return e
	case copies > 0:
		return max(e+recurring*evidence(copies), 0)
	case len(rows) >= 2 && slices.IsSortedFunc(append([]record{first}, rows...), byFirstCell):
		return max(e-decisive/2, 0)
	}
	return e
}

// A profile is the cells of one column below a first row.
type profile struct {
	cells                  []cell
	values                 []cell // those that are not missing
	numbers, dates, truths int
}

func newProfile(cells []cell) profile {
	p := profile{cells: cells}
	for _, c := range cells {
		if !c.class.isMissing() {
			p.values = append(p.values, c)
		}
		switch c.class {
		case number:
			p.numbers++
		case date:
			p.dates++
		case truth:
			p.truths++
		default:
		}
	}
	return p
}

// isMostly reports whether n cells are nearly all of the column's values.
func (p profile) isMostly(n int) bool {
	others := len(p.values) - n
	return n > 0 && (n >= 9*others || others == 1 && n >= 2)
}

func (p profile) isTyped() bool { return p.isMostly(p.numbers + p.dates) }

// countsRows reports whether the column is 0, 1, 2… or 1, 2, 3…, as pandas and R number rows.
func (p profile) countsRows() bool {
	start := 0
	for i, c := range p.cells {
		n, ok := wholeNumber(c)
		if i == 0 {
			start = n
		}
		if !ok || n != start+i || start > 1 {
			return false
		}
	}
	return len(p.cells) > 1
}

// weighGap is for a first cell that is missing. A placeholder is never evidence for a header.
func (p profile) weighGap(heading cell, mayHeadRowNames bool) evidence {
	switch {
	case mayHeadRowNames && len(heading.text) == 0, len(p.values) == 0 && len(heading.text) == 0:
		return 0
	case p.isTyped(), string(heading.text) == `\N`:
		return missingNumber
	}
	return missingNumber / 3
}

func (p profile) weighDate() evidence {
	switch {
	case p.dates > 0 || len(p.values) == 0:
		return likeItsColumn
	case p.isTyped():
		return nameOverTyped
	}
	return 0
}

// weighNumber is for a number in the first row. It can be a name if it is a year or
// one of a run, and its column has none like it.
func (p profile) weighNumber(heading cell, run label) evidence {
	n := len(p.values)
	switch {
	case p.numbers == 0 && (run != noLabel || isYear(heading)):
		return novelty(n)
	case p.numbers == 0:
		return 0
	case hasSign(heading) && !slices.ContainsFunc(p.values, hasSign):
		return novelty(n)
	case run == pair && 10*p.wholes() > p.numbers, run == noLabel && !isYear(heading),
		isYear(heading) && share(p.values, isYear) > 0.5:
		return likeItsColumn
	}
	unlike := p.lacksLikesOf(heading)
	switch {
	case unlike && run != steps && run != noLabel:
		return novelty(n)
	case unlike:
		return novelty(n) - 2
	case run == noLabel:
		return -decisive
	case run == steps:
		return -1
	}
	return 0
}

// lacksLikesOf reports whether a whole number stands out: among fractions, or by its size.
func (p profile) lacksLikesOf(heading cell) bool {
	own := approximate(heading)
	low, high := math.Inf(1), math.Inf(-1)
	for _, c := range p.values {
		if c.class == number {
			low, high = min(low, approximate(c)), max(high, approximate(c))
		}
	}
	return 10*p.wholes() <= p.numbers || own > 4*high+4 || 4*own+4 < low
}

func (p profile) wholes() int {
	return count(p.values, func(c cell) bool { return c.class == number && !bytes.ContainsAny(c.text, ".,%") })
}

// approximate returns about the size of a number in any spelling.
func approximate(c cell) float64 {
	if x, _, ok := amount(c.text, value.Point); ok {
		return x
	}
	x, _, _ := amount(c.text, value.Comma)
	return x
}

func hasSign(c cell) bool {
	n, ok := value.ScanNumeral(c.text)
	return ok && n.Sign != nil
}

func wholeNumber(c cell) (int, bool) {
	if c.class != number || bytes.ContainsAny(c.text, ".eE") {
		return 0, false
	}
	return decimal.Parse(c.text).Int()
}

func isYear(c cell) bool {
	n, ok := wholeNumber(c)
	return ok && n >= 1800 && n <= 2100
}

// A label says what kind of run a number of the first row belongs to.
type label uint8

const (
	noLabel  label = iota
	steps          // three or more whole numbers an equal step apart
	fromZero       // 0, 1, 2, …, as pandas names columns
	pair           // only 0 and 1
	years          // two or more, rising or falling
)

func (l label) isEven() bool { return l == steps || l == fromZero }

func labelRuns(first record) []label {
	labels := make([]label, first.width())
	for start, end := 0, 0; start < len(labels); start = max(end, start+1) {
		var numbers []int
		for end = start; end < len(labels); end++ {
			n, ok := wholeNumber(first.cells[end])
			if !ok {
				break
			}
			numbers = append(numbers, n)
		}
		kind := labelOf(numbers, first.cells[start:end])
		for i := start; i < end; i++ {
			labels[i] = kind
		}
	}
	return labels
}

func labelOf(numbers []int, cells []cell) label {
	if len(numbers) < 2 {
		return noLabel
	}
	step, even, monotonic := numbers[1]-numbers[0], true, true
	for i := 1; i < len(numbers); i++ {
		even = even && numbers[i]-numbers[i-1] == step
		monotonic = monotonic && (numbers[i]-numbers[i-1])*step > 0
	}
	switch {
	case !monotonic:
		return noLabel
	case share(cells, isYear) == 1:
		return years
	case even && numbers[0] == 0 && step == 1 && len(numbers) == 2:
		return pair
	case even && numbers[0] == 0 && step == 1:
		return fromZero
	case even && len(numbers) > 2:
		return steps
	}
	return noLabel
}
