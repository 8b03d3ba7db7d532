package delimited

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"relstream/internal/base/phrase"
	"relstream/internal/core/batch"
	"relstream/internal/core/blank"
	"relstream/internal/core/value"
)

const (
	chunkSize   = 16 << 10      // of text scanned at once; with its marks it stays in cache
	maxScanned  = 2 * chunkSize // a chunk ends with its line, and is left to the splitter if that is long
	batchFields = 4096
)

// ErrOpenQuote is why a Reader stops when its input ends inside quotes.
var ErrOpenQuote = errors.New("a quote opens here and is never closed")

// ErrSpareField is the cause of a bad row that has a value where the first rows all end in an empty field.
var ErrSpareField = errors.New("a column that is empty in the first rows has a value here")

// A LineError is a fault at a line, counted from 1 in the Reader's input.
type LineError struct {
	Line int64
	Err  error
}

func (e *LineError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }
func (e *LineError) Unwrap() error { return e.Err }

// Tidied counts the lines that were no rows, and the rows that were short.
type Tidied struct{ Headers, Titles, Comments, Footers, Empty, Short int64 }

// A Reader reads a table, or any split of one, in batches of rows.
type Reader struct {
	batch.Rows
	Tidied Tidied
	// BadRow hears of each row that cannot be read. If it returns nil, reading goes on.
	BadRow func(*LineError) error

	layout              *Layout
	source              *Source
	scanner             scanner
	splitter            *Splitter
	header              headerMatcher
	skipped             map[string]*int64 // the titles and footers, each with its count
	block               []byte            // read but not yet scanned
	work                []byte            // a copy of the chunk, and after it the fields that were rewritten
	copied              bool
	ownAfter, ownBefore []uint32 // for a batch that is not a whole chunk
	lines               []int64  // of each row in such a batch
	firstLine           int64    // of a batch that is one, else zero
	line                int64    // how many have been taken
	rowLine             int64    // where the splitter's row began
	atTop               bool     // this is the start of a file, and no row has come yet
	sawQuote            bool
	err                 error
}

// NewReader reads src, which starts at the top of a file or at some later line.
func NewReader(src *Source, l *Layout, atTop bool) *Reader {
	r := &Reader{layout: l, source: src, splitter: NewSplitter(l.Dialect), atTop: atTop && !l.Exact}
	r.BadRow = func(e *LineError) error { return e }
	r.Width = max(l.Width, 1)
	r.lines = make([]int64, max(batchFields/r.Width, 1))
	r.ownAfter, r.ownBefore = make([]uint32, len(r.lines)*r.Width), make([]uint32, len(r.lines)*r.Width)
	r.scanner = scanner{Dialect: l.Dialect, width: r.Width, spare: l.Spare, exact: l.Exact}
	if len(l.Separator) == 1 && l.Rest == "" {
		r.scanner.separator = l.Separator[0]
	}
	if !l.Exact {
		r.header = newHeaderMatcher(l)
		r.noteSuspects()
	}
	return r
}

// noteSuspects makes sure that the scanner leaves headers, titles and footers to the splitter.
func (r *Reader) noteSuspects() {
	suspect := &r.scanner.suspect
	note := func(cell string) {
		if cell == "" {
			suspect[r.scanner.separator] |= 1
			suspect['"'] |= 1
			return
		}
		for _, first := range []byte{cell[0], strings.ToLower(cell)[0], strings.ToUpper(cell)[0]} {
			suspect[first] |= 1 << (len(cell) & 63)
		}
	}
	r.skipped = map[string]*int64{}
	linesByCount := map[*int64][]string{&r.Tidied.Titles: r.layout.Titles, &r.Tidied.Footers: r.layout.Footers}
	for count, lines := range linesByCount {
		for _, line := range lines {
			r.skipped[line] = count
			if r.splitter.Feed([]byte(line)) == nil && r.splitter.Len() > 0 {
				note(string(r.splitter.Field(0)))
			}
			r.splitter.Open = false
		}
	}
	for _, name := range r.layout.Names {
		note(name)
		note(`"` + name + `"`)
	}
	for _, first := range []byte{byteOrderMark[0], '#', ' ', blank.NoBreakSpace[0]} {
		suspect[first] = ^uint64(0)
	}
}

// Next reads the next batch, which is valid until the call after.
func (r *Reader) Next() bool {
	r.Count, r.NeedsEscapes = 0, false
	for r.Count == 0 && r.err == nil {
		if r.scanner.pos == len(r.scanner.chunk) && !r.nextChunk() {
			break
		}
		r.Buf = r.scanner.chunk
		if !r.splitter.Open && !r.atTop && r.scanner.whole(&r.Rows) {
			r.firstLine, r.line = r.line+1, r.line+int64(r.Count)
			break
		}
		r.After, r.Before, r.Stride, r.firstLine = r.ownAfter, r.ownBefore, r.Width, 0
		if !r.scanner.usable {
			r.work, r.copied = r.work[:0], true
		} else if r.copied {
			r.work = r.work[:len(r.Buf)]
		}
		r.fill()
	}
	return r.Count > 0
}

func (r *Reader) nextChunk() bool {
	if len(r.block) == 0 {
		if r.block, r.err = r.source.block(); r.err != nil {
			r.explainEnd()
			return false
		}
		r.sawQuote = r.sawQuote || bytes.IndexByte(r.block, '"') >= 0
	}
	size := min(len(r.block), chunkSize)
	size += bytes.IndexByte(r.block[size-1:], '\n')
	if size > maxScanned { // a long line is a chunk of its own
		size = cmp.Or(bytes.LastIndexByte(r.block[:chunkSize], '\n')+1, size)
	}
	r.scanner.start(r.block[:size])
	r.block, r.copied = r.block[size:], false
	return true
}

func (r *Reader) explainEnd() {
	switch {
	case errors.Is(r.err, errLongLine):
		r.err = &LineError{r.line + 1, r.err}
	case errors.Is(r.err, io.EOF) && r.splitter.Open:
		r.err = &LineError{r.rowLine, ErrOpenQuote}
	}
}

func (r *Reader) fill() {
	s := &r.scanner
	for r.Count < len(r.lines) && s.pos < len(s.chunk) && r.err == nil {
		if !r.splitter.Open && !r.atTop {
			n := s.scan(r.After[r.Count*r.Width:], r.Before[r.Count*r.Width:])
			for i := range r.lines[r.Count:][:n] {
				r.lines[r.Count+i] = r.line + int64(i) + 1
			}
			r.Count, r.line = r.Count+n, r.line+int64(n)
			if r.Count == len(r.lines) || s.pos == len(s.chunk) {
				return
			}
		}
		r.line++
		r.err = r.take(s.line())
	}
}

// take gives a line to the splitter and deals with the row that it completes.
func (r *Reader) take(line []byte) error {
	s, l := r.splitter, r.layout
	starts := !s.Open
	if starts {
		r.rowLine = r.line
		if !l.Exact {
			line = bytes.TrimPrefix(line, []byte(byteOrderMark))
		}
		if count := r.skipped[string(line)]; count != nil {
			*count++
			return nil
		}
	}
	whole := line
	if starts && len(line) > MaxQuoted { // so the row ends here, and its fields can overwrite its text
		defer func(own []byte) { s.cells = own }(s.cells)
		s.cells, line = line[:0], bytes.Clone(line[:phrase.ExcerptLen+1])
	}
	err := s.Feed(whole)
	switch {
	case starts && l.Comments.Skips(line, err == nil && !s.Open && r.fits()):
		s.Open = false
		r.Tidied.Comments++
		return nil
	case err != nil:
		return r.bad(fmt.Errorf("%w: %s", err, phrase.Excerpt(line)))
	case s.Open && (len(s.cells) > MaxQuoted || len(whole) > MaxQuoted):
		return &LineError{r.rowLine, fmt.Errorf("a quote opens here and is not closed within %d MiB", MaxQuoted>>20)}
	case s.Open:
		return nil
	case l.Exact:
		return r.takeRow(line)
	case s.IsEmpty(r.Width):
		r.Tidied.Empty++
		return nil
	}
	switch isHeader, err := r.header.match(s, r.atTop); {
	case err != nil:
		return &LineError{r.rowLine, err}
	case isHeader:
		r.Tidied.Headers++
		r.atTop = false
		return nil
	case r.atTop && r.isLoneTitle():
		r.Tidied.Titles++ // of a file whose head the planner did not read
		return nil
	case r.atTop && l.Unsampled && l.Names != nil && isOtherHeader(s, l):
		return &LineError{r.rowLine, r.header.mismatch()}
	}
	r.atTop = false
	return r.takeRow(line)
}

// isLoneTitle reports whether the splitter's row is a first line of one field, above a header of several.
func (r *Reader) isLoneTitle() bool {
	l := r.layout
	return r.line == 1 && r.splitter.Len() == 1 && l.Width > 1 && l.Names != nil && !l.Ragged
}

// takeRow keeps the splitter's row if it has the table's width or can be given it.
func (r *Reader) takeRow(line []byte) error {
	if s := r.splitter; r.layout.Ragged && s.Len() < r.Width {
		r.Tidied.Short++
		for s.Len() < r.Width {
			s.endField()
		}
	}
	if !r.fits() {
		return r.bad(r.widthError(line))
	}
	r.keep()
	return nil
}

// fits reports whether the splitter's row has the table's width, spare fields aside.
func (r *Reader) fits() bool {
	s, spare := r.splitter, r.layout.Spare
	if r.layout.Separator == Tab && !r.layout.Exact {
		spare = max(spare, 1) // the tab that Hadoop adds
	}
	extra := s.Len() - r.Width
	return extra >= 0 && extra <= spare && s.ends[r.Width-1] == len(s.cells)
}

func (r *Reader) widthError(line []byte) error {
	n, hint := r.splitter.Len(), "check --separator"
	switch {
	case r.layout.Exact:
		hint = "it does not match the folder's header"
	case n > r.Width && n <= r.Width+r.layout.Spare:
		return fmt.Errorf("%w: %s; to keep that column, give its position", ErrSpareField, phrase.Excerpt(line))
	case n == 2*r.Width-1 && n > 1:
		hint = "if cat joined two files, the first may lack its final newline"
	case r.layout.Separator == Blanks:
		hint = "if the blanks do not separate columns, give --separator tab"
	case r.layout.Quote == NoQuotes && has(line, '"'):
		hint = "check --separator and --quote"
	case n < r.Width:
		hint = "check --separator, or give --footer N if it is a note under the table"
	}
	return fmt.Errorf("the row has %s but the table has %s: %s; %s",
		phrase.Plural(int64(n), "field"), phrase.Plural(int64(r.Width), "column"), phrase.Excerpt(line), hint)
}

func (r *Reader) bad(err error) error { return r.BadRow(&LineError{r.rowLine, err}) }

// keep adds the splitter's row to the batch.
func (r *Reader) keep() {
	s := r.splitter
	if !r.copied {
		r.work, r.copied = append(r.work[:0], r.scanner.chunk...), true
	}
	base := uint32(len(r.work))
	start, at := base, r.Count*r.Width
	for i, size := range s.ends[:r.Width] {
		end := base + uint32(size)
		r.After[at+i], r.Before[at+i], start = start-1, end, end
	}
	if len(r.scanner.chunk) > maxScanned { // the row is the whole batch
		r.Buf = s.cells
	} else {
		r.work = append(r.work, s.cells...)
		r.Buf = r.work
	}
	r.NeedsEscapes = r.NeedsEscapes || value.NeedsEscapes(s.cells)
	r.lines[r.Count] = r.rowLine
	r.Count++
}

// Line returns the line at which row i of the batch began.
func (r *Reader) Line(i int) int64 {
	if r.firstLine > 0 {
		return r.firstLine + int64(i)
	}
	return r.lines[i]
}

// Err returns why Next stopped, or nil at the end of the input.
func (r *Reader) Err() error {
	if errors.Is(r.err, io.EOF) {
		return nil
	}
	return r.err
}

// Quotes reports whether the table's fields can be quoted.
func (r *Reader) Quotes() bool { return r.layout.Quote != NoQuotes && r.layout.Separator != Blanks }

// MayStartInQuotes reports, once reading has failed, whether the cause could be
// that the input began inside a quoted field.
func (r *Reader) MayStartInQuotes() bool {
	if !r.Quotes() {
		return false
	}
	for read := 0; !r.sawQuote && read < MaxQuoted; {
		block, err := r.source.block()
		if err != nil {
			return r.line < 1000 // a split so short can lie wholly inside a field
		}
		r.sawQuote, read = bytes.IndexByte(block, '"') >= 0, read+len(block)
	}
	return r.sawQuote
}
