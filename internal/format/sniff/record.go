package sniff

import (
	"bytes"
	"slices"

	"relstream/internal/core/decimal"
	"relstream/internal/core/value"
	"relstream/internal/format/delimited"
)

// A class is what a cell looks like by itself.
type class uint8

const (
	empty       class = iota // or null by \N or --null
	nullWord                 // NA and the like
	placeholder              // ? and the like
	number                   // in any spelling
	date
	truth
	text
)

func (c class) isMissing() bool { return c <= placeholder }
func (c class) isTyped() bool   { return c == number || c == date }

// A cell is a field of a sample.
type cell struct {
	text  []byte
	class class
}

func classify(field []byte, nulls []string) class {
	isGiven := func(null string) bool { return null == string(field) }
	switch {
	case len(field) == 0 || string(field) == `\N` || slices.ContainsFunc(nulls, isGiven):
		return empty
	case decimal.IsNumber(field):
		return number
	case value.IsNullWord(field):
		return nullWord
	case value.IsPlaceholder(field):
		return placeholder
	case value.IsTruth(field):
		return truth
	}
	if _, ok := value.ScanNumeral(field); ok {
		return number
	}
	if _, ok := value.ScanDate(field); ok {
		return date
	}
	return text
}

// A record is what a dialect makes of a line, or of several if quotes join them. It may or may not be a row.
type record struct {
	lines    [][]byte
	index    int // of its first line in the sample
	cells    []cell
	quoted   bool
	broken   bool // its quotes are wrong
	afterGap bool // an empty row comes before it
}

func (r record) line() []byte    { return r.lines[0] }
func (r record) width() int      { return len(r.cells) }
func (r record) isComment() bool { return delimited.IsComment(r.line()) }

// isSpacedComment reports whether the record starts as hardly any value does: with # and then a blank or a #.
func (r record) isSpacedComment() bool { return delimited.AllComments.Skips(r.line(), true) }

// at returns a cell, which is empty past the record's end.
func (r record) at(column int) cell {
	if column < len(r.cells) {
		return r.cells[column]
	}
	return cell{}
}

// filled counts the cells that have some text.
func (r record) filled() int {
	return count(r.cells, func(c cell) bool { return len(bytes.TrimSpace(c.text)) > 0 })
}

// used is the width without the empty cells at the end.
func (r record) used() int {
	n := len(r.cells)
	for n > 0 && len(r.cells[n-1].text) == 0 {
		n--
	}
	return n
}

func (r record) hasTyped() bool {
	return slices.ContainsFunc(r.cells, func(c cell) bool { return c.class.isTyped() })
}

func (r record) sameCells(other record) bool {
	return slices.EqualFunc(r.cells, other.cells, func(a, b cell) bool { return bytes.Equal(a.text, b.text) })
}

// names returns the cells as a header's names.
func (r record) names() []string {
	names := make([]string, len(r.cells))
	for i, c := range r.cells {
		names[i] = delimited.HeaderName(c.text, i == 0)
	}
	return names
}

func count[T any](items []T, test func(T) bool) (n int) {
	for _, item := range items {
		if test(item) {
			n++
		}
	}
	return n
}

func share[T any](items []T, test func(T) bool) float64 {
	return float64(count(items, test)) / float64(max(len(items), 1))
}

func column(rows []record, index int) []cell {
	cells := make([]cell, len(rows))
	for i, row := range rows {
		cells[i] = row.at(index)
	}
	return cells
}

// A parser cuts a sample into records by one dialect.
type parser struct {
	delimited.Dialect
	nulls []string
	exact bool // every line is a row
}

// parse leaves out the empty rows. It also reports whether the sample ends inside quotes.
func (p parser) parse(head delimited.Head) (records []record, endsOpen bool) {
	const enough = 5 // records, to do without one that the head's end cuts off
	s := delimited.NewSplitter(p.Dialect)
	s.MaxBytes = 2 * delimited.MaxHeader
	afterGap := false
	for i := 0; i < len(head.Lines); i++ {
		first := i
		err := s.Feed(head.Lines[i])
		for err == nil && s.Open && i+1 < len(head.Lines) && !delimited.IsComment(head.Lines[first]) {
			i++
			err = s.Feed(head.Lines[i])
		}
		if s.Open && !delimited.IsComment(head.Lines[first]) && !head.Whole {
			endsOpen = true
			if len(records) >= enough {
				break
			}
		}
		broken := err != nil || s.Open
		s.Open = false
		if broken {
			i = first
		} else if !p.exact && s.IsEmpty(p.blankRowWidth(s)) {
			afterGap = true
			continue
		}
		records = append(records, record{
			lines: head.Lines[first : i+1], index: first, cells: p.cells(s),
			quoted: s.Quoted, broken: broken, afterGap: afterGap,
		})
		afterGap = false
	}
	return records, endsOpen
}

// blankRowWidth takes a row of blanks to have the table's width if it has several fields.
func (p parser) blankRowWidth(s *delimited.Splitter) int { return max(s.Len(), 2) }

func (p parser) cells(s *delimited.Splitter) []cell {
	size := 0
	for i := range s.Len() {
		size += len(s.Field(i))
	}
	texts, cells := make([]byte, 0, size), make([]cell, max(s.Len(), 1))
	for i := range s.Len() {
		start := len(texts)
		texts = append(texts, s.Field(i)...)
		cells[i] = cell{texts[start:], classify(texts[start:], p.nulls)}
	}
	return cells
}

// parseLine returns the record of a single line.
func (p parser) parseLine(line []byte) record {
	records, _ := p.parse(delimited.Head{Lines: [][]byte{line}, Whole: true})
	if len(records) == 0 {
		return record{lines: [][]byte{line}, cells: make([]cell, 1)}
	}
	return records[0]
}

// usualWidth is the most common width of at least least cells. Of equally common ones it is preferred, else the widest.
func usualWidth(records []record, least, preferred int) int {
	counts := map[int]int{}
	for _, r := range records {
		if r.width() >= least && !r.broken {
			counts[r.width()]++
		}
	}
	usual := preferred
	for width, n := range counts {
		if n > counts[usual] || n == counts[usual] && usual != preferred && width > usual {
			usual = width
		}
	}
	return usual
}
