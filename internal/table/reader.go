package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	chunkSize   = 16 << 10      // of text scanned at once; with its marks it stays in cache
	maxScanned  = 2 * chunkSize // a chunk ends with its line, and is left to the splitter if that is long
	batchFields = 4096
)

// ErrOpenQuote is why a Reader stops when its input ends inside quotes.
var ErrOpenQuote = errors.New("a quote opens here and is never closed")

// A LineError is a fault at a line, counted from 1 in the Reader's input.
type LineError struct {
	Line int64
	Err  error
}

func (e *LineError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }
func (e *LineError) Unwrap() error { return e.Err }

// Skipped counts the lines that were no rows.
type Skipped struct{ Headers, Titles, Empty int64 }

// A Reader reads a table, or any split of one, in batches of rows.
type Reader struct {
	Rows
	Skipped Skipped
	// BadRow hears of each row that cannot be read. If it returns nil, reading goes on.
	BadRow func(*LineError) error

	layout              *Layout
	source              *Source
	scanner             scanner
	splitter            *splitter
	titles              map[string]bool
	names               map[string]bool // folded
	block               []byte          // read but not yet scanned
	work                []byte          // a copy of the chunk, and after it the fields that were rewritten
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
	r := &Reader{layout: l, source: src, splitter: newSplitter(l), atTop: atTop && !l.Exact}
	r.BadRow = func(e *LineError) error { return e }
	r.width = max(l.Width, 1)
	r.lines = make([]int64, max(batchFields/r.width, 1))
	r.ownAfter, r.ownBefore = make([]uint32, len(r.lines)*r.width), make([]uint32, len(r.lines)*r.width)
	r.scanner = scanner{width: r.width, spare: l.Spare, kind: l.Separator, exact: l.Exact}
	if len(l.Separator) == 1 && l.Rest == "" {
		r.scanner.separator = l.Separator[0]
	}
	if !l.Exact {
		r.noteSuspects()
	}
	return r
}

// noteSuspects makes sure that the scanner leaves headers and titles to the splitter.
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
	r.titles, r.names = map[string]bool{}, map[string]bool{}
	for _, title := range r.layout.Titles {
		r.titles[title] = true
		if r.splitter.feed([]byte(title)) == nil && len(r.splitter.ends) > 0 {
			note(string(r.splitter.field(0)))
		}
		r.splitter.open = false
	}
	for _, name := range r.layout.Names {
		r.names[FoldName(name)] = true
		note(name)
		note(`"` + name + `"`)
	}
	for _, first := range []byte{byteOrderMark[0], '#', ' ', noBreakSpace[0]} {
		suspect[first] = ^uint64(0)
	}
}

// Next reads the next batch, which is valid until the call after.
func (r *Reader) Next() bool {
	r.count = 0
	for r.count == 0 && r.err == nil {
		if r.scanner.pos == len(r.scanner.chunk) && !r.nextChunk() {
			break
		}
		if r.buf = r.scanner.chunk; !r.splitter.open && !r.atTop && r.scanner.whole(&r.Rows) {
			r.firstLine, r.line = r.line+1, r.line+int64(r.count)
			break
		}
		r.after, r.before, r.stride, r.firstLine = r.ownAfter, r.ownBefore, r.width, 0
		if r.copied {
			r.work = r.work[:len(r.buf)]
		}
		r.fill()
	}
	return r.count > 0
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
	r.scanner.start(r.block[:size])
	r.block, r.copied = r.block[size:], false
	return true
}

func (r *Reader) explainEnd() {
	switch {
	case errors.Is(r.err, errLongLine):
		r.err = &LineError{r.line + 1, r.err}
	case errors.Is(r.err, io.EOF) && r.splitter.open:
		r.err = &LineError{r.rowLine, ErrOpenQuote}
	}
}

func (r *Reader) fill() {
	s := &r.scanner
	for r.count < len(r.lines) && s.pos < len(s.chunk) && r.err == nil {
		if !r.splitter.open && !r.atTop {
			n := s.scan(r.after[r.count*r.width:], r.before[r.count*r.width:])
			for i := range r.lines[r.count:][:n] {
				r.lines[r.count+i] = r.line + int64(i) + 1
			}
			r.count, r.line = r.count+n, r.line+int64(n)
			if r.count == len(r.lines) || s.pos == len(s.chunk) {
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
	if !s.open {
		r.rowLine = r.line
		if !l.Exact {
			line = bytes.TrimPrefix(line, []byte(byteOrderMark))
		}
		if len(r.titles) > 0 && r.titles[string(line)] {
			r.Skipped.Titles++
			return nil
		}
	}
	switch err := s.feed(line); {
	case err != nil:
		return r.bad(fmt.Errorf("%w: %s", err, Excerpt(line)))
	case s.open && len(s.cells) > MaxQuoted:
		return &LineError{r.rowLine, fmt.Errorf("a quote opens here and is not closed within %d MiB", MaxQuoted>>20)}
	case s.open:
		return nil
	case !l.Exact && s.blank():
		r.Skipped.Empty++
		return nil
	}
	if header, err := r.isHeader(); header || err != nil {
		return err
	}
	if r.atTop && l.Width > 1 && len(s.ends) == 1 && r.line == 1 && l.Names != nil {
		r.Skipped.Titles++ // of a file whose head the planner did not read
		return nil
	}
	r.atTop = false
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
	extra := len(s.ends) - r.width
	return extra >= 0 && extra <= spare && s.ends[r.width-1] == len(s.cells)
}

func (r *Reader) widthError(line []byte) error {
	hint := "check --separator"
	switch n := len(r.splitter.ends); {
	case r.layout.Exact:
		hint = "it does not match the folder's " + HeaderFile
	case n == 2*r.width-1 && n > 1:
		hint = "if cat joined two files, the first may lack its final newline"
	case r.layout.Separator == Blanks:
		hint = "if the blanks do not separate columns, give --separator tab"
	}
	return fmt.Errorf("the row has %s but the table has %s: %s; %s",
		Plural(int64(len(r.splitter.ends)), "field"), Plural(int64(r.width), "column"), Excerpt(line), hint)
}

// Plural writes a count of things.
func Plural(n int64, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}

func (r *Reader) bad(err error) error { return r.BadRow(&LineError{r.rowLine, err}) }

// isHeader recognises the header by its names, wherever splits or cat have put it.
func (r *Reader) isHeader() (bool, error) {
	s, names := r.splitter, r.layout.Names
	if len(r.names) == 0 || len(s.ends) < len(names) {
		return false, nil
	}
	same, known := 0, 0
	for i, name := range names {
		cell := headerCell(s.field(i), i)
		switch {
		case string(cell) == name || (len(names) > 1 || r.atTop) && bytes.EqualFold(cell, []byte(name)) && utf8.Valid(cell):
			same, known = same+1, known+1
		case len(names) > 1 && len(cell) > 0 && r.isName(cell):
			known++
		case !r.atTop:
			return false, nil
		}
	}
	switch {
	case same == len(names) && r.fits():
		r.Skipped.Headers++
		r.atTop = false
		return true, nil
	case known >= max(2, (len(names)+1)/2) && !r.repeatsCell():
		return false, &LineError{r.rowLine, fmt.Errorf("this header has other columns than %s, or another order; read its file as a table of its own",
			Excerpt([]byte(strings.Join(names, ","))))}
	}
	return false, nil
}

func (r *Reader) isName(cell []byte) bool {
	if !utf8.Valid(cell) {
		return r.names[string(cell)]
	}
	var buf [64]byte
	lower := buf[:0]
	for _, c := range string(cell) {
		lower = utf8.AppendRune(lower, unicode.ToLower(c))
	}
	return r.names[string(lower)]
}

// repeatsCell reports whether the row has the same field twice, as data can and a reordered header cannot.
func (r *Reader) repeatsCell() bool {
	cells := r.splitter.strings()
	slices.Sort(cells)
	return len(slices.Compact(cells)) < min(len(r.names), len(r.splitter.ends))
}

// keep adds the splitter's row to the batch.
func (r *Reader) keep() {
	if !r.copied {
		r.work, r.copied = append(r.work[:0], r.scanner.chunk...), true
	}
	start := uint32(len(r.work))
	base, at := start, r.count*r.width
	for i, size := range r.splitter.ends[:r.width] {
		end := base + uint32(size)
		r.after[at+i], r.before[at+i], start = start-1, end, end
	}
	r.work = append(r.work, r.splitter.cells...)
	r.buf, r.lines[r.count] = r.work, r.rowLine
	r.count++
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
func (r *Reader) Quotes() bool { return r.layout.Separator.quotes() }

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
