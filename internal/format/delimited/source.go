package delimited

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"relstream/hadoop/streaming"
	"relstream/internal/core/batch"
)

var errLongLine = fmt.Errorf("the line is longer than the limit of %d MiB", MaxLine>>20)

// The head of a table is its first HeadLines lines, or fewer if they are long.
// Comments above them, up to MaxComments bytes, do not count.
const (
	HeadLines = 1000
	headBytes = 256 << 10
	// LongLine is the size from which a line ends the head, since holding it is all that memory allows.
	LongLine = batch.Long
)

// A Source is a table's text, whose head can be looked at before it is read.
type Source struct {
	lines *streaming.Reader
	held  [][]byte // the blocks that were read for the head
	err   error    // what came after them
	end   *heldEnd
}

// NewSource returns a Source for text that Decode has seen. An exact one is a verb's output.
func NewSource(text io.Reader, exact bool) *Source {
	if exact {
		return &Source{lines: streaming.NewReader(text, maxExactLine)}
	}
	return &Source{lines: streaming.NewReader(text, MaxLine)}
}

// Close frees the memory of a long line, to which no Head or Rows may point any more.
func (s *Source) Close() { s.lines.Close() }

// A Head is the first lines of a file or split.
type Head struct {
	Lines [][]byte
	// Whole is set if there are no other lines.
	Whole bool
}

// First returns a copy of the comments at the top and up to n more lines, which outlives its Source.
func (h Head) First(n int) Head {
	if first := slices.IndexFunc(h.Lines, func(line []byte) bool { return !IsComment(line) }); first > 0 {
		n += first
	}
	lines := slices.Clone(h.Lines[:min(n, len(h.Lines))])
	for i, line := range lines {
		lines[i] = bytes.Clone(line)
	}
	return Head{Lines: lines, Whole: h.Whole && len(lines) == len(h.Lines)}
}

// Head returns the first lines, which are valid until reading starts. They will still be read.
func (s *Source) Head() (Head, error) {
	var head Head
	var count, size, comments int
	for i := 0; i < len(s.held) || s.holdBlock(); i++ {
		for line := range bytes.Lines(s.held[i]) {
			if count == HeadLines || size >= headBytes && count >= 3 {
				return head, nil
			}
			line = bytes.TrimPrefix(line[:len(line)-1], []byte(byteOrderMark))
			head.Lines = append(head.Lines, line)
			if count == 0 && comments < MaxComments && (IsComment(line) || len(line) == 0) {
				comments += len(line) + 1
			} else {
				count, size = count+1, size+len(line)+1
			}
		}
	}
	head.Whole = errors.Is(s.err, io.EOF)
	if head.Whole {
		return head, nil
	}
	return head, s.err
}

// holdBlock reads one more block for the head. A long one stays in the line reader's buffer, so it is the last.
func (s *Source) holdBlock() bool {
	if n := len(s.held); s.err != nil || n > 0 && len(s.held[n-1]) >= LongLine {
		return false
	}
	var block []byte
	if block, s.err = s.read(); s.err != nil {
		return false
	}
	if len(block) < LongLine {
		block = appendWithSlack(nil, block)
	}
	s.held = append(s.held, block)
	return true
}

func appendWithSlack(dst, text []byte) []byte {
	return append(slices.Grow(dst, len(text)+streaming.Slack), text...)
}

// block returns the next lines of the table.
func (s *Source) block() ([]byte, error) {
	if s.end != nil {
		return s.end.block()
	}
	return s.nextBlock()
}

func (s *Source) nextBlock() ([]byte, error) {
	if len(s.held) > 0 {
		block := s.held[0]
		s.held[0], s.held = nil, s.held[1:]
		return block, nil
	}
	if s.err != nil {
		return nil, s.err
	}
	return s.read()
}

func (s *Source) read() ([]byte, error) {
	block, err := s.lines.Block()
	if errors.Is(err, streaming.ErrLineTooLong) {
		err = errLongLine
	}
	return block, err
}

// Lines calls visit for each line, counted from 1, without any byte order mark.
func (s *Source) Lines(visit func(number int64, line []byte) error) error {
	for number := int64(1); ; {
		block, err := s.block()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, errLongLine):
			return &LineError{number, err}
		case err != nil:
			return err
		}
		for line := range bytes.Lines(block) {
			if err := visit(number, bytes.TrimPrefix(line[:len(line)-1], []byte(byteOrderMark))); err != nil {
				return err
			}
			number++
		}
	}
}
