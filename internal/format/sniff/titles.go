package sniff

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"

	"relstream/internal/format/delimited"
)

// mayStartAt is the quick part of titlesHold: all records before start differ from it in shape.
func (f *framer) mayStartAt(records []record, start int) bool {
	if start == 0 {
		return true
	}
	first, previous := records[start], records[start-1]
	if f.Separator == delimited.Hive {
		return false
	}
	inComments := first.isComment() && start+1 < len(records) && records[start+1].isComment()
	if inComments && (first.isSpacedComment() || !previous.isSpacedComment()) {
		return false
	}
	differs := func(r record) bool {
		return r.isComment() || r.broken || r.width() != first.width() || r.filled() < first.filled() || f.isPhrase(r)
	}
	return count(records[:start], differs) == start || start == 1 && namedCells(f.refs, first) > 0
}

// titlesHold reports whether none of a reading's titles could be a row or the header.
func (f *framer) titlesHold(r *reading) bool {
	if len(r.titles) == 0 {
		return true
	}
	if formTable(r) {
		return false
	}
	t := titleJudge{framer: f, r: r, rows: r.rows()}
	t.firstTyped = newProfile(column(t.rows, 0)).isTyped()
	isLone := func(row record) bool { return row.filled() == 1 && (r.fits(row) || r.ragged) }
	t.hasLoneCells = slices.ContainsFunc(t.rows, isLone)
	t.shown = f.options.Header != NoHeader && r.showsHeader()
	t.possible = t.shown || r.evidence.choice() == undecided && f.mayBeHeaded(r) && len(r.rest) > 0
	for i, title := range slices.Backward(r.titles) {
		if title.index > r.first.index { // the rule under the header
			continue
		}
		next := r.first
		if i+1 < len(r.titles) && r.titles[i+1].index < next.index {
			next = r.titles[i+1]
		}
		t.apart = t.apart || next.afterGap
		if !t.holds(title) {
			return false
		}
	}
	return true
}

// formTable reports whether a reading's titles are so many and so alike that they
// are a table of their own. Keys and their values above a wider table are none.
func formTable(r *reading) bool {
	const mostAlike = 3
	alike, hasTyped := map[int]int{}, map[int]bool{}
	for _, title := range r.titles {
		isKeyAndValue := title.filled() <= 2 && r.first.filled() > 2 && !title.cells[0].class.isTyped()
		if isKeyAndValue || title.isComment() || title.filled() == 1 {
			continue
		}
		width := title.width()
		alike[width], hasTyped[width] = alike[width]+1, hasTyped[width] || title.hasTyped()
		if alike[width] > 1 && hasTyped[width] && (alike[width] > mostAlike || alike[width] >= len(r.rest)) {
			return true
		}
	}
	return false
}

// isPhrase reports whether blanks have cut up what reads as a title, such as "Pupils by age".
func (f *framer) isPhrase(r record) bool {
	words := bytes.Fields(r.line()[:min(len(r.line()), 200)])
	isLower := func(word []byte) bool { return shapeOf(word) == shape{hasLower: true} }
	return f.Separator == delimited.Blanks && !r.hasTyped() && len(words) > 1 && shapeOf(words[0]).startsUpper &&
		slices.ContainsFunc(words, isLower)
}

// A titleJudge knows what about a table decides whether a line above it is a title.
type titleJudge struct {
	*framer
	r    *reading
	rows []record

	firstTyped   bool // the first column holds numbers or dates
	hasLoneCells bool // some rows have only one cell filled
	shown        bool // the evidence or the command shows that a header follows
	possible     bool // or it may, and the user says so or will be asked
	apart        bool // an empty row lies between the title and the table
}

func (t *titleJudge) holds(title record) bool {
	title = t.asHeader(title)
	fits := t.r.fits(title)
	switch {
	case title.isComment() && !fits:
		return true
	case namedCells(t.refs, title) > 0 && t.r.named == 0:
		return false
	case title.isComment():
		return t.holdsAsComment(title)
	case t.r.width == 1:
		return false
	case !fits:
		return t.shown || t.isProse(title) || t.possible && !t.recurs(title.width())
	}
	return t.holdsThoughPadded(title)
}

// recurs reports whether some row under the header has a width.
func (t *titleJudge) recurs(width int) bool {
	return slices.ContainsFunc(t.r.rest, func(row record) bool { return row.width() == width })
}

// holdsAsComment is for a comment of the table's width, which could be its header or a row.
func (t *titleJudge) holdsAsComment(title record) bool {
	own := weigh(title, t.rows)
	if title.isSpacedComment() && !namesColumns(title, t.Separator) {
		own = -decisive
	}
	switch {
	case t.shown:
		return t.r.named > 0 || t.r.evidence >= min(own, nameOverTyped)
	case !title.isSpacedComment():
		return false
	case t.options.Header != NoHeader && own.choice() == HasHeader, t.options.Header == HasHeader && !t.possible:
		return title.index+1 < t.r.titles[len(t.r.titles)-1].index+1 // only the last comment can be the header
	}
	wordsAboveColumns := t.r.width > 1 && !title.hasTyped() && t.options.Header != NoHeader
	aboveOneName := t.r.width == 1 && t.possible
	return t.firstTyped || wordsAboveColumns || aboveOneName
}

// isProse reports whether a line of another width is words, and no damaged row.
func (t *titleJudge) isProse(title record) bool {
	if t.hasRowNames(&reading{first: title, rest: t.rows}, t.r.width) {
		return false
	}
	if title.width() == 1 {
		mayBeShortRow := t.r.ragged && t.hasLoneCells
		return !title.hasTyped() && !t.isRowOtherwise(title) && !mayBeShortRow
	}
	wordsAboveNumbers := !title.hasTyped() && slices.ContainsFunc(t.rows, record.hasTyped)
	return wordsAboveNumbers && (t.apart || t.Separator == delimited.Blanks)
}

// isRowOtherwise reports whether a line would be a row of the table, numbers and all, with another separator.
func (t *titleJudge) isRowOtherwise(title record) bool {
	return slices.ContainsFunc(separators, func(separator delimited.Separator) bool {
		row := parser{Dialect: separator.Dialect()}.parseLine(title.line())
		return row.width() == t.r.width && row.hasTyped() && !bytes.Contains(title.line(), []byte(separator+" "))
	})
}

// holdsThoughPadded is for a line of the table's width, as a spreadsheet saves a
// title or the headings over groups of columns.
func (t *titleJudge) holdsThoughPadded(title record) bool {
	filled, strong := title.filled(), t.shown && t.r.evidence >= nameOverTyped-2
	switch {
	case filled >= t.r.first.filled():
		return strong && t.options.Header == undecided && !title.hasTyped() && (t.r.named > 0 || t.isPhrase(title))
	case filled == 1 && t.shown:
		return true
	case filled == 1:
		aboveWideHeader := t.possible && t.r.width > 2 && t.options.Header == undecided
		return !t.hasLoneCells && !title.hasTyped() && (t.apart || aboveWideHeader)
	case title.hasTyped() && filled > max(2, t.r.width/2) && !t.apart:
		return false
	}
	return strong || t.shown && (t.apart || t.r.named > 0)
}

// namesColumns reports whether a comment is made of names rather than of a remark.
func namesColumns(r record, separator delimited.Separator) bool {
	most := 3
	if r.width() == 1 {
		most = 1
	}
	isRemark := func(name string) bool {
		return len(bytes.Fields([]byte(name))) > most || bytes.ContainsAny([]byte(name), ":#")
	}
	return !slices.ContainsFunc(r.names(), isRemark) && (separator != delimited.Blanks || !isSentence(r))
}

// isSentence reports whether a record's first word has a capital and none of the others does.
func isSentence(r record) bool {
	capitalized := func(c cell) bool {
		first, _ := utf8.DecodeRune(c.text)
		return unicode.IsUpper(first)
	}
	return r.width() > 1 && capitalized(r.cells[0]) && count(r.cells, capitalized) == 1
}

// hasSecondHeader reports whether the row under a header looks like its units, or like more names.
func (r *reading) hasSecondHeader() bool {
	if len(r.rest) < 2 || r.width < 2 {
		return false
	}
	second := r.rest[0]
	if second.hasTyped() || !r.fits(second) || second.sameCells(r.first) {
		return false
	}
	var overNumbers, words, elsewhere, numberColumns int
	for i, c := range second.cells[:r.width] {
		below := newProfile(column(r.rest[1:], i))
		isNumbers := below.isMostly(below.numbers)
		recurs := slices.ContainsFunc(below.cells, func(other cell) bool { return bytes.Equal(other.text, c.text) })
		switch {
		case c.class == nullWord:
			return false
		case c.class == empty:
		case !isNumbers || recurs && c.class != placeholder:
			elsewhere++
		case c.class == placeholder:
			overNumbers++
		default:
			overNumbers, words = overNumbers+1, words+1
		}
		if isNumbers {
			numberColumns++
		}
	}
	isUnits := overNumbers > 0 && elsewhere == 0 && (words > 0 || second.filled() < r.width)
	isMoreNames := words >= 2 && words == numberColumns && len(r.rest) > 3
	return isUnits || isMoreNames
}
