// Package batch is the rows that operators pass to each other.
package batch

import (
	"bytes"

	"relstream/hadoop/streaming"
	"relstream/internal/core/simd"
	"relstream/internal/core/value"
)

// Rows is a batch of rows of one width, with one of them current. A field is
// its own bytes: a tab in it is a tab.
//
// A field lies after one place in buf and before another. For plain text both
// lists are the places of its separators, one step apart, so nothing is built.
type Rows struct {
	// NeedsEscapes is set if some field has a byte that a line cannot hold as it is.
	NeedsEscapes bool

	Buf           []byte
	After, Before []uint32
	Width, Stride int
	Count         int
	at            int    // the current row's first field
	unescaped     []byte // for SetLine
}

// Len returns the number of rows.
func (r *Rows) Len() int { return r.Count }

// Seek makes row i current.
func (r *Rows) Seek(i int) { r.at = i * r.Stride }

// Field returns a field, counted from 0, of the current row.
func (r *Rows) Field(column int) []byte {
	return r.Buf[r.After[r.at+column]+1 : r.Before[r.at+column]]
}

// IsLong reports whether the batch is one row that is too long to copy without need.
func (r *Rows) IsLong() bool { return len(r.Buf) >= Long }

// AppendFields appends some fields of the current row as a line holds them, each followed by a tab.
func (r *Rows) AppendFields(dst []byte, columns []int) []byte {
	if r.NeedsEscapes {
		return r.appendEscaped(dst, columns)
	}
	buf, before := r.Buf, r.Before[r.at:]
	after := r.After[r.at:][:len(before)]
	for _, column := range columns {
		dst = append(streaming.Append(dst, buf[after[column]+1:before[column]]), '\t')
	}
	return dst
}

func (r *Rows) appendEscaped(dst []byte, columns []int) []byte {
	for _, column := range columns {
		dst = append(value.AppendEscaped(dst, r.Field(column)), '\t')
	}
	return dst
}

// BeforeStart is the place before a buffer's first byte.
const BeforeStart = ^uint32(0)

// SetLine makes r the one row that a line from another operator holds.
func (r *Rows) SetLine(line []byte) {
	marks := r.After[:0]
	marks = append(marks, BeforeStart)
	for start := 0; start <= len(line); start++ {
		n := simd.IndexByte(line[start:], '\t')
		if start += n; n < 0 {
			start = len(line)
		}
		marks = append(marks, uint32(start))
	}
	*r = Rows{Buf: line, After: marks, Before: marks[1:], Width: len(marks) - 1, Count: 1, unescaped: r.unescaped[:0]}
	if r.NeedsEscapes = bytes.IndexByte(line, value.Escape) >= 0; !r.NeedsEscapes {
		return
	}
	start := uint32(0)
	for i, end := range r.Before {
		r.unescaped = append(value.AppendUnescaped(r.unescaped, line[start:end]), '\t')
		r.Before[i], start = uint32(len(r.unescaped)-1), end+1
	}
	r.Buf = r.unescaped
}

// Long is the size from which a row is too long to copy without need.
const Long = 4 << 20
