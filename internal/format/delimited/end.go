package delimited

import (
	"bytes"
	"errors"
	"io"
	"slices"
)

// EndLines is how many lines at the end of a file are looked at for a footer. Empty rows do not count.
const EndLines = 60

// EndBytes bounds those lines.
const EndBytes = 64 << 10

// A FooterFunc says how many of the last lines of some input are its footer. If whole, they are all its lines.
type FooterFunc func(last [][]byte, whole bool) (int, error)

// HoldEnd makes the Source keep its last lines back until it has seen its end, and then
// leave out those that footer names. It gets at least the given number that are not empty rows.
func (s *Source) HoldEnd(least int, footer FooterFunc) {
	s.end = &heldEnd{read: s.nextBlock, least: least, footer: footer, whole: true}
}

// A heldEnd passes blocks on, but for their last lines, which wait for the next block.
type heldEnd struct {
	read   func() ([]byte, error)
	least  int
	footer FooterFunc

	held, spare []byte
	next        []byte // comes after the block that was returned last
	whole       bool   // nothing has been passed on
	ended       bool
}

func (h *heldEnd) block() (block []byte, err error) {
	for len(block) == 0 && err == nil {
		block, err = h.advance()
	}
	h.whole = false
	return block, err
}

func (h *heldEnd) advance() ([]byte, error) {
	if next := h.next; len(next) > 0 {
		h.next = nil
		return next, nil
	}
	if h.ended {
		return nil, io.EOF
	}
	block, err := h.read()
	if errors.Is(err, io.EOF) {
		h.ended = true
		return h.withoutFooter()
	} else if err != nil {
		return nil, err
	}
	ready := h.held
	start, enough := h.findEnd(block)
	if enough {
		h.next = block[:start]
	} else {
		block = appendWithSlack(h.held, block)
		start, _ = h.findEnd(block)
		ready = block[:start]
	}
	h.held, h.spare = appendWithSlack(h.spare[:0], block[start:]), ready
	return ready, nil
}

// findEnd returns where the lines to hold start, and whether text has all of them.
func (h *heldEnd) findEnd(text []byte) (start int, enough bool) {
	start = len(text)
	for count := 0; start > 0; {
		previous := bytes.LastIndexByte(text[:start-1], '\n') + 1
		if count >= h.least && (count >= EndLines || len(text)-previous > EndBytes) {
			return start, true
		}
		if !IsEmptyLine(text[previous : start-1]) {
			count++
		}
		start = previous
	}
	return 0, false
}

func (h *heldEnd) withoutFooter() ([]byte, error) {
	var lines [][]byte
	for line := range bytes.Lines(h.held) {
		lines = append(lines, line[:len(line)-1])
	}
	n, err := h.footer(lines, h.whole)
	size := len(h.held)
	for _, line := range lines[len(lines)-n:] {
		size -= len(line) + 1
	}
	return h.held[:size], err
}

// IsEmptyLine reports whether a line has only blanks and the usual separators.
func IsEmptyLine(line []byte) bool {
	isContent := func(c byte) bool { return c != ' ' && c != '\t' && c != ',' && c != ';' && c != '|' }
	return !slices.ContainsFunc(line, isContent)
}

// LastLines returns how many of lines are the last n that are not empty, with the empty ones after them.
// It reports false if there are fewer.
func LastLines(lines [][]byte, n int) (int, bool) {
	count := 0
	for ; n > 0 && count < len(lines); count++ {
		if !IsEmptyLine(lines[len(lines)-1-count]) {
			n--
		}
	}
	return count, n == 0
}
