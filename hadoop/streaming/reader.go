// Package streaming is the Hadoop Streaming protocol as a mapper or reducer
// sees it: lines in and out, key groups, counters and the task's environment.
// Nothing in it allocates for each line.
package streaming

import (
	"bytes"
	"errors"
	"io"

	"relstream/internal/core/offheap"
	"relstream/internal/core/simd"
)

// ErrLineTooLong is returned for a line past a Reader's limit.
var ErrLineTooLong = errors.New("line too long")

// blockSize is how much a Reader asks for at once: enough to make system calls
// rare, little enough to stay in the processor's cache.
const blockSize = 128 << 10

// Slack is the spare capacity that follows every block a Reader returns, so
// that callers may load whole words at its end.
const Slack = 64

// A Reader cuts its input into lines as Hadoop does: LF, CR and CRLF each end
// one, and the last needs no ending.
type Reader struct {
	src        io.Reader
	buf        []byte
	region     []byte // what buf lies in while a line is very long
	start, end int    // buf[start:end] is read but not yet returned
	limit      int
	err        error

	// Line's place in the current block: the LFs in ends count from indexed.
	ends                     []uint32
	indexed, next, lineStart int
}

// NewReader returns a Reader that refuses lines longer than limit bytes.
func NewReader(src io.Reader, limit int) *Reader {
	return &Reader{src: NormalizeEndings(src), buf: make([]byte, blockSize, blockSize+Slack), limit: limit}
}

// Block returns one or more whole lines, each ending in LF, or io.EOF. The
// bytes are valid until the next call.
func (r *Reader) Block() ([]byte, error) {
	if rest := r.buf[r.start:r.end]; r.region != nil {
		r.moveTo(rest, max(len(rest), blockSize))
	} else {
		r.end = copy(r.buf, rest)
	}
	r.start = bytes.LastIndexByte(r.buf[:r.end], '\n') + 1
	if r.start > 0 {
		return r.buf[:r.start], nil
	}
	for r.err == nil {
		if r.end == len(r.buf) {
			if r.end > r.limit {
				r.err = ErrLineTooLong
				break
			}
			r.moveTo(r.buf, min(16*r.end, r.limit+1))
		}
		var n int
		n, r.err = r.src.Read(r.buf[r.end:min(len(r.buf), r.end+blockSize)])
		fresh := r.buf[r.end : r.end+n]
		r.end += n
		if end := bytes.IndexByte(fresh, '\n'); end >= 0 {
			if r.region == nil { // a very long line comes alone, so that the next call can free it
				end = bytes.LastIndexByte(fresh, '\n')
			}
			r.start = r.end - n + end + 1
			return r.buf[:r.start], nil
		}
	}
	return nil, r.err
}

// moveTo starts a new buffer with text. A large one takes memory only as it
// fills, and gives it back at once, so a long line costs its length and no more.
func (r *Reader) moveTo(text []byte, size int) {
	const largestOnHeap = 2 << 20
	old := r.region
	if size > largestOnHeap {
		r.region = offheap.Alloc(size + Slack)
		r.buf = r.region[:size]
	} else {
		r.region, r.buf = nil, make([]byte, size, size+Slack)
	}
	r.end = len(text)
	if old != nil && r.start == 0 { // text starts the old region
		offheap.Move(r.buf[:r.end], old)
	} else {
		copy(r.buf, text)
	}
	offheap.Free(old)
}

// Close frees the memory of a long line. It is needed only if the input is not read to its end.
func (r *Reader) Close() {
	offheap.Free(r.region)
	*r = Reader{err: io.EOF}
}

// Line returns the next line without its ending, or io.EOF. The bytes, and the
// LF that follows them, are valid until the next call. Do not mix it with Block.
func (r *Reader) Line() ([]byte, error) {
	if r.next == len(r.ends) {
		if err := r.index(); err != nil {
			return nil, err
		}
	}
	start, end := r.lineStart, r.indexed+int(r.ends[r.next])
	r.next, r.lineStart = r.next+1, end+1
	return r.buf[start:end], nil
}

// index finds the ends of the next lines, many at a time.
func (r *Reader) index() error {
	const window = 8 << 10
	if r.ends == nil {
		r.ends = make([]uint32, 0, window+2*Slack)
	}
	if r.lineStart == r.start {
		r.lineStart = 0
		if _, err := r.Block(); err != nil {
			return err
		}
	}
	r.next, r.ends = 0, r.ends[:0]
	for r.indexed = r.lineStart; ; r.indexed += window {
		text := r.buf[r.indexed:min(r.indexed+window, r.start)]
		r.ends = r.ends[:simd.FindMarks(r.ends[:cap(r.ends)], text, '\n')]
		if len(r.ends) > 0 {
			return nil
		}
	}
}

// NormalizeEndings returns src with every line, the last included, ending in LF.
func NormalizeEndings(src io.Reader) io.Reader {
	return &endings{src: src, last: '\n'}
}

type endings struct {
	src  io.Reader
	last byte // the last byte that src gave
	err  error
}

func (e *endings) Read(p []byte) (int, error) {
	for e.err == nil && len(p) > 0 {
		var n int
		n, e.err = e.src.Read(p)
		if n == 0 {
			continue
		}
		afterCR := e.last == '\r'
		e.last = p[n-1]
		n = rewriteCR(p[:n], afterCR)
		if n > 0 {
			return n, nil
		}
	}
	if errors.Is(e.err, io.EOF) && len(p) > 0 && e.last != '\n' && e.last != '\r' {
		p[0], e.last = '\n', '\n'
		return 1, nil
	}
	return 0, e.err
}

// rewriteCR turns CR and CRLF into LF in place and returns the new length.
func rewriteCR(p []byte, afterCR bool) int {
	from, to := 0, 0
	for {
		if afterCR && from < len(p) && p[from] == '\n' {
			from++
		}
		i := bytes.IndexByte(p[from:], '\r')
		if i < 0 {
			if from == to {
				return len(p)
			}
			return to + copy(p[to:], p[from:])
		}
		to += copy(p[to:], p[from:from+i])
		p[to] = '\n'
		from, to, afterCR = from+i+1, to+1, true
	}
}
