package table

import (
	"bytes"
	"slices"

	"relstream/internal/decimal"
)

// maxTitleRows is how many lines above a table, comments aside, can be titles.
const maxTitleRows = 12

// A top is the start of one file: its titles, then records, of which the first may be a header.
type top struct {
	file    string
	titles  []string
	records []record
	header  Answer

	layout *Layout
	wants  *Wants
}

// readTop returns nil for a file without rows.
func readTop(sample Sample, l *Layout, header Answer, wants *Wants) *top {
	t := &top{file: sample.File, records: parse(sample.Lines, l), header: header, layout: l, wants: wants}
	if len(t.records) == 0 {
		return nil
	}
	for _, r := range t.records[:t.countTitles()] {
		t.titles, t.records = append(t.titles, string(r.line)), t.records[1:]
	}
	if t.header == 0 {
		t.header = t.judge(t.records)
	}
	return t
}

// A standing is what a leading record is taken for.
type standing uint8

const (
	inTable standing = iota
	title
	titleIfHeaded // it could also be a bad row or a sparse one, unless a header follows
)

// countTitles counts the leading records that are not part of the table.
func (t *top) countTitles() int {
	width := t.bodyWidth()
	sure, prose := 0, 0
	for i := 0; i < len(t.records) && prose <= maxTitleRows; i++ {
		switch s := t.standing(i, width); {
		case s == inTable && t.headerFollows(i, width):
			return i
		case s == inTable:
			return sure
		case s == title && sure == i:
			sure++
		}
		if !isComment(t.records[i].line) {
			prose++
		}
	}
	return min(sure, len(t.records)-1)
}

// bodyWidth is the number of cells in the table's own rows.
func (t *top) bodyWidth() int {
	body := withoutComments(t.records)
	if t.layout.Separator == Tab && !slices.ContainsFunc(body, func(r record) bool { return len(trimEmpty(r.cells)) > 1 }) {
		return 1
	}
	width, _ := usualWidth(body, 2)
	return max(width, 1)
}

func (t *top) standing(i, width int) standing {
	r := t.records[i]
	fits, byBlanks := len(r.cells) == width && !r.broken, t.layout.Separator == Blanks
	namedNext := i+1 < len(t.records) && t.wants.namesCellOf(t.records[i+1])
	switch {
	case r.spans:
		return inTable
	case t.wants.namesCellOf(r) && !namedNext && (fits || !isComment(r.line) && !t.headerFollows(i+1, width)):
		return inTable // the header, even if the rows do not fit it
	case isComment(r.line) && (!fits || !r.hasNumber() && (len(r.line) == 1 || r.line[1] == ' ' || r.line[1] == '#')):
		return title
	case len(r.cells) == 1 && width > 1 && !r.hasNumber() && !isRowOtherwise(r.line, width):
		return title
	case byBlanks && !fits && t.header != Yes && t.judge(t.records[i:]) == Yes && !t.wants.namesCellOf(r):
		return title // words, but not one for each column
	case isComment(r.line), !fits, len(trimEmpty(r.cells)) == 1 && width > 1:
		return titleIfHeaded
	case (byBlanks || slices.Contains(r.cells, "")) && !r.hasNumber() && t.headerFollows(i+1, width):
		return titleIfHeaded // words, or headings over groups of columns
	}
	return inTable
}

// isRowOtherwise reports whether a line would be a row of the table, numbers and all, with another separator.
func isRowOtherwise(line []byte, width int) bool {
	return slices.ContainsFunc(usualSeparators, func(separator Separator) bool {
		records := parse([][]byte{line}, &Layout{Separator: separator})
		return len(records) == 1 && len(records[0].cells) == width && records[0].hasNumber() && !bytes.Contains(line, []byte(separator+" "))
	})
}

func (r record) hasNumber() bool {
	return slices.ContainsFunc(r.cells, func(cell string) bool { return isNumeric([]byte(cell)) })
}

// headerFollows reports whether record i is a header with a name for each column.
func (t *top) headerFollows(i, width int) bool {
	if i >= len(t.records) || t.header == No {
		return false
	}
	r := t.records[i]
	return len(r.cells) == width && !isComment(r.line) && len(trimEmpty(r.cells)) >= min(width, 2) && t.judge(t.records[i:]) == Yes
}

// judge says whether the first of some records is a header.
func (t *top) judge(records []record) Answer {
	first := records[0]
	switch {
	case t.wants.namesCellOf(first):
		return Yes
	case first.hasNumber(), len(first.cells) == 1 && len(records) > 1 && len(records[1].cells) > 1 && isRowOtherwise(first.line, len(records[1].cells)):
		return No
	}
	hasNumbers := false
	for column, cell := range first.cells {
		if !t.holdsNumbers(records[1:], column, len(first.cells)) {
			continue
		}
		if !t.isMissing([]byte(cell)) {
			return Yes
		}
		hasNumbers = true
	}
	switch {
	case hasNumbers && first.cells[0] == "" && !slices.Contains(first.cells[1:], "") && !comesAgain(records):
		return 0 // as pandas and R head a column of row numbers
	case hasNumbers || comesAgain(records):
		return No
	}
	return 0
}

// holdsNumbers reports whether nearly all that a column holds is numbers.
func (t *top) holdsNumbers(records []record, column, width int) bool {
	numbers, others := 0, 0
	for _, r := range records {
		at := column
		if t.layout.Separator == Blanks && column == width-1 {
			at = len(r.cells) - 1 // rows may be ragged
		}
		switch {
		case at >= len(r.cells) || t.isMissing([]byte(r.cells[at])):
		case isNumeric([]byte(r.cells[at])):
			numbers++
		case r.cells[at] != t.records[0].cells[min(column, len(t.records[0].cells)-1)]: // cat repeats a header
			others++
		}
	}
	return numbers > 0 && (numbers >= 9*others || others == 1 && numbers >= 3)
}

func (t *top) isMissing(cell []byte) bool { return t.layout.IsNull(cell) || NullWord(cell) != "" }

// isNumeric reports whether a cell is a number in any spelling, or a date of digits.
func isNumeric(cell []byte) bool {
	return decimal.IsNumber(cell) || decimal.NeedsMark(cell) || IsISODate(cell) || IsOtherDate(cell)
}

// comesAgain reports whether a cell of the first record, but not all of it, recurs in its column.
func comesAgain(records []record) bool {
	first := records[0].cells
	for _, r := range records[1:] {
		if slices.Equal(r.cells, first) {
			continue
		}
		for i := range min(len(first), len(r.cells)) {
			if r.cells[i] == first[i] && first[i] != "" {
				return true
			}
		}
	}
	return false
}

// headerCell removes what may wrap a name: blanks, quotes, and a # before the first.
func headerCell(cell []byte, column int) []byte {
	if column == 0 && len(cell) > 1 {
		cell = bytes.TrimPrefix(cell, []byte("#"))
	}
	if cell = Trim(cell); len(cell) >= 2 && cell[0] == '"' && cell[len(cell)-1] == '"' {
		return Trim(cell[1 : len(cell)-1])
	}
	return cell
}

func headerNames(cells []string) []string {
	names := make([]string, len(cells))
	for i, cell := range cells {
		names[i] = string(headerCell([]byte(cell), i))
	}
	return names
}
