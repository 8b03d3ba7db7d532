package streaming

import "io"

// A Writer buffers output. Append to Buf, then call EndLine. After a write has
// failed, output is discarded and Err says why.
type Writer struct {
	Buf []byte
	dst io.Writer
	err error
}

// NewWriter returns a Writer that writes to dst.
func NewWriter(dst io.Writer) *Writer {
	return &Writer{Buf: make([]byte, 0, blockSize+4096), dst: dst}
}

// EndLine ends the line in Buf.
func (w *Writer) EndLine() {
	w.Buf = append(w.Buf, '\n')
	if len(w.Buf) >= blockSize {
		w.write()
	}
}

// Drain writes Buf out if it is full. Call it now and then inside a line that
// may be longer than memory.
func (w *Writer) Drain() {
	if len(w.Buf) >= blockSize {
		w.write()
	}
}

// Add appends text to Buf, or writes it straight out if it is long.
func (w *Writer) Add(text []byte) {
	if len(text) < blockSize {
		w.Buf = Append(w.Buf, text)
		return
	}
	w.write()
	if w.err == nil {
		_, w.err = w.dst.Write(text)
	}
}

// Flush writes Buf out and returns Err.
func (w *Writer) Flush() error {
	w.write()
	return w.err
}

// Err returns the first error that a write met.
func (w *Writer) Err() error { return w.err }

func (w *Writer) write() {
	if w.err == nil && len(w.Buf) > 0 {
		_, w.err = w.dst.Write(w.Buf)
	}
	w.Buf = w.Buf[:0]
}

// Append is the built-in append, made quicker for short fields by one move of
// fixed size. It may overwrite dst's spare capacity.
func Append(dst, src []byte) []byte {
	n := len(dst)
	if len(src) <= 16 && cap(src) >= 16 && cap(dst)-n >= 16 {
		*(*[16]byte)(dst[n : n+16]) = *(*[16]byte)(src[:16])
		return dst[:n+len(src)]
	}
	return append(dst, src...)
}
