// Package batch is the rows that operators pass to each other, some thousands at a time.
//
// A batch has one of two forms. A reader's rows are fields, which point into
// the text that was read. Rows that an operator has built are lines, as package
// value encodes them, so that they can be written out as they are. A Splitter
// makes fields of lines, and AsLines lines of fields; nothing else knows both.
package batch

import (
	"relstream/hadoop/streaming"
	"relstream/internal/core/value"
)

// Long is the size from which a row is too long to copy without need.
const Long = 4 << 20

// BeforeStart is the place before a buffer's first byte.
const BeforeStart = ^uint32(0)

// A Consumer takes a batch, which is valid until it returns.
type Consumer func(*Rows) error

// A Stream gives all its batches to a consumer, and stops at the first error.
type Stream func(Consumer) error

// An Origin knows where the rows of a batch were read.
type Origin interface {
	// Reject reports a row as bad. It returns an error unless bad rows are tolerated.
	Reject(row int, cause error) error
}

// Rows is a batch of rows of one width, with one of them current. A field is
// its own bytes: a tab in it is a tab.
//
// A field lies after one place in Buf and before another. For plain text both
// lists are the places of its separators, one step apart, so nothing is built.
type Rows struct {
	// Lines, if not nil, is the rows as lines, and there are no fields. A long line may go on in the next batch.
	Lines []byte

	Buf           []byte
	After, Before []uint32
	Width         int
	Stride        int // from one row's places to the next's
	Count         int
	// NeedsEscapes is set if some field has a byte that a line cannot hold as it is, or IsLiteral.
	NeedsEscapes bool

	// Origin is nil for rows that were built. Noun is then what a message calls one, if more than "row".
	Origin Origin
	Noun   string

	picked  []int32 // if not nil, the only rows that count
	literal []bool  // for each column of a batch of one row, or nil
	at      int     // the current row's first field
}

// EndOfFile is a batch without rows, with which a reader may end a file. An operator then passes on
// the rows that it has built, so that a fault in one of them is met while its file is still being read.
var EndOfFile = &Rows{}

// Len returns the number of rows.
func (r *Rows) Len() int { return r.Count }

// Seek makes row i current.
func (r *Rows) Seek(i int) { r.at = r.Index(i) * r.Stride }

// Index returns the number that row i had before any were picked, by which its Origin knows it.
func (r *Rows) Index(i int) int {
	if r.picked != nil {
		return int(r.picked[i])
	}
	return i
}

// Pick makes r those rows of another batch that have the given Index. It copies no field.
func (r *Rows) Pick(from *Rows, indexes []int32) {
	*r = *from
	r.picked, r.Count = indexes, len(indexes)
}

// First returns the batch without the rows after the n-th.
func (r *Rows) First(n int) Rows {
	first := *r
	first.Count = min(r.Count, n)
	return first
}

// Field returns a field, counted from 0, of the current row.
func (r *Rows) Field(column int) []byte {
	return r.Buf[r.After[r.at+column]+1 : r.Before[r.at+column]]
}

// IsLiteral reports whether a field of the current row is a text even if it reads as null, as empty text does.
func (r *Rows) IsLiteral(column int) bool { return r.literal != nil && r.literal[column] }

// IsLong reports whether the batch is one row that is too long to copy without need.
func (r *Rows) IsLong() bool { return len(r.Buf) >= Long }

// AppendFields appends some fields of the current row as cells.
func (r *Rows) AppendFields(dst []byte, columns []int) []byte {
	if r.NeedsEscapes {
		return r.appendEscaped(dst, columns)
	}
	buf, before := r.Buf, r.Before[r.at:]
	after := r.After[r.at:][:len(before)]
	for _, column := range columns {
		dst = EndCell(streaming.Append(dst, buf[after[column]+1:before[column]]))
	}
	return dst
}

func (r *Rows) appendEscaped(dst []byte, columns []int) []byte {
	for _, column := range columns {
		if r.IsLiteral(column) {
			dst = value.AppendLiteralMark(dst)
		}
		dst = EndCell(value.AppendEscaped(dst, r.Field(column)))
	}
	return dst
}

// Columns lists all columns of a batch of some width.
func Columns(width int) []int {
	columns := make([]int, width)
	for i := range columns {
		columns[i] = i
	}
	return columns
}
