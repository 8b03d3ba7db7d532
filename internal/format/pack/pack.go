// Package pack carries many files in one stream of lines, so that one task, or
// one hadoop command, can handle them all and still tell them apart.
//
// Each file is a line of a marker and the file's name, and then its bytes. Lengths
// would not survive Hadoop, which rewrites line endings. The marker is random, so no file has it.
package pack

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net/url"
	"strings"
)

// Suffix ends the name of a pack that is a job's input. Hadoop never splits a gzip file.
const Suffix = ".relstream-pack.gz"

// A Marker starts each file of a pack. Whoever writes one makes it of random letters.
type Marker string

// Line is what comes before the bytes of the named file.
func (m Marker) Line(name string) string { return string(m) + url.PathEscape(name) + "\n" }

// A Reader reads one file of a pack after another.
type Reader struct {
	src    *bufio.Reader
	marker []byte
	clear  int // how many of the buffered bytes are known to come before the next marker
}

// NewReader returns a Reader that is before the first file.
func NewReader(src io.Reader, marker Marker) *Reader {
	return &Reader{src: bufio.NewReaderSize(src, 128<<10), marker: []byte(marker)}
}

// Next goes to the next file and returns its name, or io.EOF.
func (r *Reader) Next() (string, error) {
	if _, err := io.Copy(io.Discard, r); err != nil {
		return "", err
	}
	line, err := r.src.ReadString('\n')
	if err != nil {
		return "", err
	}
	return url.PathUnescape(strings.TrimSuffix(line[len(r.marker):], "\n"))
}

// Read reads the current file.
func (r *Reader) Read(p []byte) (int, error) {
	if r.clear == 0 {
		if err := r.lookAhead(); err != nil {
			return 0, err
		}
	}
	n, err := r.src.Read(p[:min(len(p), r.clear)])
	r.clear -= n
	return n, err
}

// lookAhead finds some bytes of the current file, or returns io.EOF.
func (r *Reader) lookAhead() error {
	_, err := r.src.Peek(len(r.marker))
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	ahead, _ := r.src.Peek(r.src.Buffered()) // these bytes are there
	switch at := bytes.Index(ahead, r.marker); {
	case at >= 0:
		r.clear = at
	case err != nil:
		r.clear = len(ahead)
	default: // the last few may be the start of a marker
		r.clear = len(ahead) - len(r.marker) + 1
	}
	if r.clear == 0 {
		return io.EOF
	}
	return nil
}
