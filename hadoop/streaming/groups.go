package streaming

import (
	"bytes"
	"errors"
	"io"
)

// Cut splits a line into key and value at its first tab. Without a tab the
// whole line is the key.
func Cut(line []byte) (key, value []byte) {
	if i := bytes.IndexByte(line, '\t'); i >= 0 {
		return line[:i], line[i+1:]
	}
	return line, line[len(line):]
}

// Partition is the reducer, of n, to which Hadoop's default partitioner sends key.
func Partition(key []byte, n int) int {
	return int(uint32(Hash(1, key)&0x7fffffff) % uint32(n))
}

// Hash continues Java's hash h over the signed bytes of b.
func Hash(h int32, b []byte) int32 {
	for _, c := range b {
		h = 31*h + int32(int8(c))
	}
	return h
}

// Groups reads a reducer's input as runs of lines that share a key.
type Groups struct {
	lines      *Reader
	key        []byte // of the current group
	next       []byte // the key of the line that was read ahead
	value      []byte // and its value
	open, held bool   // the group has not ended; the line read ahead is unused
	err        error
}

// NewGroups returns the groups of the lines that r reads.
func NewGroups(r *Reader) *Groups { return &Groups{lines: r} }

// Next moves to the next group, passing over what is left of this one.
func (g *Groups) Next() bool {
	for g.open {
		g.Value()
	}
	if !g.held && !g.read() {
		return false
	}
	g.key = Append(g.key[:0], g.next)
	g.open, g.held = true, true
	return true
}

// Key returns the group's key. It is valid until Next.
func (g *Groups) Key() []byte { return g.key }

// Value returns the group's next value, valid until the next call, or false
// when the group has ended.
func (g *Groups) Value() ([]byte, bool) {
	switch {
	case !g.open:
		return nil, false
	case g.held:
		g.held = false
	case !g.read():
		g.open = false
	case !bytes.Equal(g.next, g.key):
		g.open, g.held = false, true
	}
	return g.value, g.open
}

// Err returns the error, if any, that ended the input.
func (g *Groups) Err() error {
	if errors.Is(g.err, io.EOF) {
		return nil
	}
	return g.err
}

func (g *Groups) read() bool {
	line, err := g.lines.Line()
	if err != nil {
		g.err = err
		return false
	}
	g.next, g.value = Cut(line)
	return true
}
