package streaming

import (
	"errors"
	"io"

	"relstream/internal/core/offheap"
	"relstream/internal/core/simd"
)

// Cut splits a line into key and value at its first tab. Without a tab the
// whole line is the key.
func Cut(line []byte) (key, value []byte) {
	if i := simd.IndexByte(line, '\t'); i >= 0 {
		return line[:i], line[i+1:]
	}
	return line, line[len(line):]
}

// Partition is the reducer, of n, to which Hadoop's default partitioner sends key.
func Partition(key []byte, n int) int {
	hash := uint32(Hash(1, key) & 0x7fffffff)
	if n&(n-1) == 0 { // spares a division
		return int(hash) & (n - 1)
	}
	return int(hash % uint32(n))
}

// Hash continues Java's hash h over the signed bytes of b.
func Hash(h int32, b []byte) int32 {
	for ; len(b) >= 4; b = b[4:] { // four steps at once, so that they need not wait for each other
		h = 31*31*31*31*h + 31*31*31*int32(int8(b[0])) + 31*31*int32(int8(b[1])) +
			31*int32(int8(b[2])) + int32(int8(b[3]))
	}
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
	if !g.held {
		line, err := g.lines.Line()
		g.err = err
		if err != nil {
			return false
		}
		g.next, g.value = Cut(line)
	}
	if g.lines.region == nil {
		g.key = Append(g.key[:0], g.next)
	} else { // the key starts a very long line, which need not keep it
		g.key = make([]byte, len(g.next))
		offheap.Move(g.key, g.lines.region)
	}
	g.open, g.held = true, true
	return true
}

// Key returns the group's key. It is valid until Next.
func (g *Groups) Key() []byte { return g.key }

// Value returns the group's next value, valid until the next call, or false
// when the group has ended.
func (g *Groups) Value() ([]byte, bool) {
	if !g.open {
		return nil, false
	} else if g.held {
		g.held = false
		return g.value, true
	}
	line, err := g.lines.Line()
	if err != nil {
		g.open, g.err = false, err
		return nil, false
	}
	key, value := Cut(line)
	if string(key) == string(g.key) {
		return value, true
	}
	g.next, g.value, g.open, g.held = key, value, false, true
	return nil, false
}

// Err returns the error, if any, that ended the input.
func (g *Groups) Err() error {
	if errors.Is(g.err, io.EOF) {
		return nil
	}
	return g.err
}
