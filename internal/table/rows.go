package table

import (
	"relstream/hadoop/streaming"
	"relstream/internal/simd"
)

// Rows is a batch of rows of one width, with one of them current. No field
// holds a tab, CR or LF.
//
// A field lies after one place in buf and before another. For plain text both
// lists are the places of its separators, one step apart, so nothing is built.
type Rows struct {
	buf           []byte
	after, before []uint32
	width, stride int
	count         int
	at            int // the current row's first field
}

// Len returns the number of rows.
func (r *Rows) Len() int { return r.count }

// Width returns the number of columns.
func (r *Rows) Width() int { return r.width }

// Seek makes row i current.
func (r *Rows) Seek(i int) { r.at = i * r.stride }

// Field returns a field, counted from 0, of the current row.
func (r *Rows) Field(column int) []byte {
	return r.buf[r.after[r.at+column]+1 : r.before[r.at+column]]
}

// AppendFields appends some fields of the current row, each followed by a tab.
func (r *Rows) AppendFields(dst []byte, columns []int) []byte {
	buf, before := r.buf, r.before[r.at:]
	after := r.after[r.at:][:len(before)]
	for _, column := range columns {
		dst = append(streaming.Append(dst, buf[after[column]+1:before[column]]), '\t')
	}
	return dst
}

// beforeStart is the place before a buffer's first byte.
const beforeStart = ^uint32(0)

// SetLine makes r the one row that a line of TSV holds.
func (r *Rows) SetLine(line []byte) {
	marks := r.after[:0]
	marks = append(marks, beforeStart)
	for start := 0; start <= len(line); start++ {
		n := simd.IndexByte(line[start:], '\t')
		if start += n; n < 0 {
			start = len(line)
		}
		marks = append(marks, uint32(start))
	}
	*r = Rows{buf: line, after: marks, before: marks[1:], width: len(marks) - 1, count: 1}
}
