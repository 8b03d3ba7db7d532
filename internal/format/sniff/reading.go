package sniff

import (
	"bytes"
	"slices"

	"relstream/internal/core/ident"
	"relstream/internal/format/delimited"
)

// A reading is one way to take a sample: a dialect, and which records are titles, the header and rows.
type reading struct {
	parser
	titles []record
	first  record   // the header, or else the first row
	rest   []record // the rows after it, and the lines among them that do not fit

	evidence evidence
	named    int          // how many of the first record's cells the command names
	header   HeaderChoice // by all that is known

	width, spare int
	ragged       bool
	rowNames     bool // the header is one short
	endsOpen     bool // the sample ends inside quotes
}

// rows returns the records that are meant as rows, whether they fit or not.
func (r *reading) rows() []record {
	if r.header == HasHeader {
		return r.rest
	}
	return append([]record{r.first}, r.rest...)
}

// showsHeader reports whether the command's names, or the evidence, show that the first record is a header.
func (r *reading) showsHeader() bool { return r.named > 0 || r.evidence.choice() == HasHeader }

func (r *reading) names() []string {
	names := r.first.names()
	if r.rowNames {
		names = append([]string{""}, names...)
	}
	for len(names) < r.width {
		names = append(names, "")
	}
	return names[:r.width]
}

func (r *reading) fits(row record) bool {
	widest := r.width + max(r.spare, r.hadoopsTab())
	return !row.broken && row.width() >= r.width && row.used() <= r.width && row.width() <= widest
}

func (r *reading) hadoopsTab() int {
	if r.Separator == delimited.Tab {
		return 1
	}
	return 0
}

// fit is how many records are the header or rows that fit, and how many there are. A short row explains less.
func (r *reading) fit() (fitting, all float64) {
	for i, row := range append([]record{r.first}, r.rest...) {
		lacksSpare := r.header == HasHeader && row.width() == r.width-r.spare
		isShortHeader := i == 0 && (r.rowNames || lacksSpare)
		switch {
		case r.swallowsRows(row):
		case r.fits(row), isShortHeader:
			fitting++
		case r.ragged && row.width() < r.width && !row.broken:
			fitting += 0.8
		}
	}
	return fitting, float64(1 + len(r.rest))
}

// swallowsRows reports whether quotes in TSV join lines that are whole rows by themselves.
func (r *reading) swallowsRows(row record) bool {
	isRow := func(line []byte) bool { return bytes.Count(line, []byte{'\t'}) == r.width-1 }
	joinsLines := len(row.lines) > 1 && r.Separator == delimited.Tab
	return joinsLines && isRow(row.line()) && isRow(row.lines[len(row.lines)-1])
}

// A framer finds the table among the records of a sample.
type framer struct {
	parser
	options *Options
	refs    *ident.References
	// known is the header of the table's other files, and others are their rows.
	known  []string
	others []record
}

// maxTitles is how many records above a table, comments aside, can be titles.
const maxTitles = 40

// mayBeHeaded reports whether a reading has a header, or the user will be asked whether it has.
func (f *framer) mayBeHeaded(r *reading) bool {
	return r.header == HasHeader || r.header == undecided && !f.options.Lenient
}

// frame returns the best reading of a sample by the framer's dialect, or nil if it has no records.
func (f *framer) frame(head delimited.Head) *reading {
	records, endsOpen := f.parse(head)
	var best *reading
	var bestFit float64
	for start, titles := 0, 0; start < len(records) && titles <= maxTitles; start++ {
		if !records[start].isComment() {
			titles++
		}
		if !f.mayStartAt(records, start) {
			continue
		}
		r := f.readFrom(records, start)
		if !f.titlesHold(r) {
			continue
		}
		if fitting, all := r.fit(); best == nil || fitting/all >= bestFit {
			best, bestFit = r, fitting/all
		}
	}
	if best != nil {
		best.endsOpen = endsOpen
	}
	return best
}

// readFrom takes the records before start as titles.
func (f *framer) readFrom(records []record, start int) *reading {
	r := &reading{parser: f.parser, titles: records[:start:start], rest: records[start+1:]}
	r.first = f.asHeader(records[start])
	if len(r.rest) > 0 && r.first.width() > 1 && isRule(r.rest[0]) {
		r.titles, r.rest = append(r.titles, r.rest[0]), r.rest[1:]
	}
	usual := f.usualWidth(r)
	r.rest = f.withoutComments(r.rest, max(usual, r.first.width()))
	r.rowNames = f.hasRowNames(r, usual)
	f.judge(r, usual)
	f.measure(r, usual)
	return r
}

// asHeader takes the # off a comment between blanks, where it would be a cell of its own.
func (f *framer) asHeader(r record) record {
	if f.Separator == delimited.Blanks && r.isSpacedComment() {
		r.cells = f.parseLine(bytes.TrimLeft(r.line(), "#")).cells
	}
	return r
}

// isRule reports whether a record only draws a line, as under a header.
func isRule(r record) bool {
	drawn := func(c cell) bool { return len(c.text) >= 3 && len(bytes.Trim(c.text, "-=+: ")) == 0 }
	return r.filled() > 0 && count(r.cells, drawn) == r.filled()
}

func (f *framer) usualWidth(r *reading) int {
	rows := slices.DeleteFunc(slices.Clone(r.rest), record.isComment)
	if len(rows) == 0 {
		rows = slices.DeleteFunc(slices.Clone(r.rest), record.isSpacedComment)
	}
	least := 2
	if f.Separator == delimited.Tab || f.Separator == delimited.Blanks {
		least = 1
	}
	return usualWidth(rows, least, r.first.width())
}

// withoutComments leaves out the comments that could not be rows, by their width or by the type of the first column.
func (f *framer) withoutComments(rows []record, width int) []record {
	if f.Separator == delimited.Hive || !slices.ContainsFunc(rows, record.isComment) {
		return rows
	}
	comments := commentsAmong(rows)
	return slices.DeleteFunc(slices.Clone(rows), func(row record) bool {
		return comments.Skips(row.line(), row.width() == width && !row.broken)
	})
}

func commentsAmong(rows []record) delimited.Comments {
	if newProfile(column(slices.DeleteFunc(slices.Clone(rows), record.isComment), 0)).isTyped() {
		return delimited.AllComments
	}
	return delimited.OddComments
}

// hasRowNames reports whether the first record could be a header as R writes it: one
// short, above rows with names of their own.
func (f *framer) hasRowNames(r *reading, usual int) bool {
	first := r.first
	isOneShort := usual == first.width()+1 && first.filled() == first.width()
	if !isOneShort || first.isComment() || f.options.Header == NoHeader {
		return false
	}
	if !first.quoted {
		hasValue := slices.ContainsFunc(first.cells, func(c cell) bool { return c.class == number && !isYear(c) })
		showsTooLittle := first.width() == 1 || len(r.rest) < 2
		readsAsTitle := f.Separator == delimited.Blanks && isSentence(first)
		if hasValue || showsTooLittle || readsAsTitle {
			return false
		}
	}
	seen, usesLast := map[string]bool{}, false
	for _, row := range r.rest {
		name := string(row.cells[0].text)
		if seen[name] || name == "" || f.cutsProse(row) && !f.cutsProse(first) {
			return false
		}
		seen[name], usesLast = true, usesLast || row.used() == usual
	}
	return usesLast
}

// cutsProse reports whether a blank follows some separator of a record that has no quotes.
func (f *framer) cutsProse(r record) bool {
	return f.Padded && !r.quoted && bytes.Contains(r.line(), []byte(f.Separator+" "))
}

// judge says whether the first record is a header.
func (f *framer) judge(r *reading, usual int) {
	r.evidence, r.named = weigh(r.first, f.aligned(r, usual)), namedCells(f.refs, r.first)
	switch {
	case r.rowNames && r.first.quoted:
		r.evidence += decisive
	case f.Separator == delimited.Hive && r.evidence < nameOverTyped-2: // Hive writes no header
		r.evidence = -decisive
	case r.first.isSpacedComment() && !namesColumns(r.first, f.Separator),
		r.first.width() == 1 && usual > 1 && f.strays(r.first) > 0: // a row with another separator
		r.evidence = min(r.evidence, -decisive)
	}
	names := r.first.names()
	isOthers := func(header []string) bool { return sameNames(header, names) }
	headsOtherFile := f.known != nil && isOthers(f.known)
	headsOtherTable := slices.ContainsFunc(f.refs.Headers, isOthers)
	if headsOtherFile || headsOtherTable && r.evidence.choice() == undecided {
		r.evidence = max(r.evidence, nameOverTyped)
	}
	switch {
	case f.options.Header != undecided:
		r.header = f.options.Header
	case r.named > 0:
		r.header = HasHeader
	default:
		r.header = r.evidence.choice()
	}
	r.rowNames = r.rowNames && r.header != NoHeader && (r.header == HasHeader || !f.options.Lenient)
}

// aligned returns the rows to hold the first record against, with each cell under the name that it would have.
func (f *framer) aligned(r *reading, usual int) []record {
	var rows []record
	for _, row := range slices.Concat(r.rest, f.others) {
		switch width := r.first.width(); {
		case row.broken:
			continue
		case r.rowNames && row.width() == usual:
			row.cells = row.cells[1:]
		case f.Separator == delimited.Blanks && row.width() > width:
			row.cells = append(row.cells[:width-1:width-1], row.cells[row.width()-1])
		}
		rows = append(rows, row)
	}
	isShort := func(row record) bool { return row.width() < r.first.width() }
	if share(rows, isShort) <= 0.5 { // they may be damaged
		return slices.DeleteFunc(rows, isShort)
	}
	return rows
}
