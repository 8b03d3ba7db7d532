package batch

import (
	"slices"

	"relstream/hadoop/streaming"
	"relstream/internal/core/value"
)

// fullSize is how many bytes of lines make a batch: enough to make system calls rare, few enough to stay in cache.
const fullSize = 128 << 10

// EndCell ends the cell that has been appended to dst. A cell is a field as a line holds it.
func EndCell(dst []byte) []byte { return append(dst, '\t') }

// AtLeastOne returns lines that end in the cells of a row, with a null for one that starts at start and has none.
func AtLeastOne(lines []byte, start int) []byte {
	if len(lines) == start {
		return EndCell(lines)
	}
	return lines
}

// Unended returns some cells without the end of the last, for a place where more may be added to that.
func Unended(cells []byte) []byte { return cells[:len(cells)-1] }

// A Builder makes batches of lines. Append a row's cells to Buf, then call
// EndRow. Once its consumer has failed, rows are discarded and Err says why.
type Builder struct {
	Buf []byte
	// Noun is that of the batches.
	Noun string

	consumer Consumer
	rows     Rows
	flushAt  int // zero while the consumer has the start of a row, so that no other's rows come between
	err      error
}

// NewBuilder returns a Builder that gives its batches to a consumer.
func NewBuilder(consumer Consumer) *Builder {
	return &Builder{Buf: make([]byte, 0, fullSize+4096), consumer: consumer, flushAt: fullSize}
}

// Add appends one cell or more, the last of which is not ended yet, and ends that.
// What is long is passed on without a copy.
func (b *Builder) Add(cells []byte) {
	if len(cells) < fullSize {
		b.Buf = EndCell(streaming.Append(b.Buf, cells))
		return
	}
	b.flush()
	b.pass(cells)
	b.EndCell()
}

// ExtendText appends text of any length to the current cell.
func (b *Builder) ExtendText(text []byte) {
	for piece := range slices.Chunk(text, fullSize/2) {
		b.Buf = value.AppendEscaped(b.Buf, piece)
		b.Drain()
	}
}

// Drain passes Buf on if it is full. Call it now and then inside a cell that may be larger than memory.
func (b *Builder) Drain() {
	if len(b.Buf) >= fullSize {
		b.flush()
	}
}

// EndCell ends the current cell.
func (b *Builder) EndCell() { b.Buf = EndCell(b.Buf) }

// EndRow ends a row of one cell or more, all of which have been ended.
func (b *Builder) EndRow() {
	b.Buf[len(b.Buf)-1] = '\n'
	if len(b.Buf) >= b.flushAt {
		b.flush()
	}
}

// Flush passes on the rows that are left, and returns Err.
func (b *Builder) Flush() error {
	b.flush()
	return b.err
}

// Err returns the consumer's first error.
func (b *Builder) Err() error { return b.err }

// flush is kept out of line so that EndRow and Drain, which run for each row, can be inlined.
//
//go:noinline
func (b *Builder) flush() {
	if len(b.Buf) > 0 {
		b.pass(b.Buf)
		b.Buf = b.Buf[:0]
	}
}

func (b *Builder) pass(lines []byte) {
	b.flushAt = fullSize
	if lines[len(lines)-1] != '\n' {
		b.flushAt = 0
	}
	if b.err == nil {
		b.rows = Rows{Lines: lines, Noun: b.Noun}
		b.err = b.consumer(&b.rows)
	}
}

// AsLines gives all rows of a stream to write, as lines in pieces of any size.
func AsLines(stream Stream, write func(lines []byte) error) error {
	out := NewBuilder(func(rows *Rows) error { return write(rows.Lines) })
	var columns []int
	err := stream(func(rows *Rows) error {
		if rows.Lines != nil {
			if err := out.Flush(); err != nil {
				return err
			}
			return write(rows.Lines)
		}
		if len(columns) != rows.Width {
			columns = Columns(rows.Width)
		}
		for i := range rows.Len() {
			rows.Seek(i)
			out.Buf = rows.AppendFields(out.Buf, columns)
			out.EndRow()
		}
		return out.Err()
	})
	if err != nil {
		return err
	}
	return out.Flush()
}
