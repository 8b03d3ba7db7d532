package table

import "bytes"

// A span is where a field lies in a buffer.
type span struct{ start, end uint32 }

// Rows is a batch of rows of one width, with one of them current. No field
// holds a tab, CR or LF.
type Rows struct {
	buf   []byte
	spans []span // row after row
	width int
	count int
	at    int // the current row's first span
}

// Len returns the number of rows.
func (r *Rows) Len() int { return r.count }

// Width returns the number of columns.
func (r *Rows) Width() int { return r.width }

// Seek makes row i current.
func (r *Rows) Seek(i int) { r.at = i * r.width }

// Field returns a field, counted from 0, of the current row.
func (r *Rows) Field(column int) []byte {
	s := r.spans[r.at+column]
	return r.buf[s.start:s.end]
}

// SetLine makes r the one row that a line of TSV holds.
func (r *Rows) SetLine(line []byte) {
	r.buf, r.spans, r.count, r.at = line, r.spans[:0], 1, 0
	for start := 0; ; {
		n := bytes.IndexByte(line[start:], '\t')
		if n < 0 {
			r.spans = append(r.spans, span{uint32(start), uint32(len(line))})
			r.width = len(r.spans)
			return
		}
		r.spans = append(r.spans, span{uint32(start), uint32(start + n)})
		start += n + 1
	}
}
