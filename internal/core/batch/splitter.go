package batch

import (
	"bytes"
	"slices"

	"relstream/hadoop/streaming"
	"relstream/internal/core/simd"
	"relstream/internal/core/value"
)

// chunkSize is how much is split at once; with its marks it stays in cache.
const chunkSize = 16 << 10

// A splitter finds the fields of lines.
type splitter struct {
	consumer Consumer
	rows     Rows
	noun     string
	begun    []byte   // a line that the last batch did not end
	marks    []uint32 // BeforeStart, and then the end of each field
	space    []byte   // for text that must be copied
	literal  []bool
}

// AsFields returns a consumer that takes batches of either form, and gives them to another as fields.
func AsFields(consumer Consumer) Consumer {
	s := &splitter{consumer: consumer}
	return s.take
}

func (s *splitter) take(rows *Rows) error {
	lines := rows.Lines
	if lines == nil {
		return s.consumer(rows)
	}
	s.noun = rows.Noun
	for len(lines) > 0 {
		// A line that has been begun, or is long, comes alone.
		size := bytes.LastIndexByte(lines[:min(len(lines), chunkSize)], '\n') + 1
		if size == 0 || len(s.begun) > 0 {
			size = bytes.IndexByte(lines, '\n') + 1
		}
		if size == 0 {
			s.begun = append(s.begun, lines...)
			return nil
		}
		chunk := lines[:size]
		if len(s.begun) > 0 {
			chunk = append(s.begun, chunk...) //nolint:gocritic // its room is used again
			s.begun = chunk[:0]
		}
		if err := s.splitChunk(chunk); err != nil {
			return err
		}
		lines = lines[size:]
	}
	return nil
}

func (s *splitter) splitChunk(chunk []byte) error {
	if s.splitPlain(chunk) {
		return s.consumer(&s.rows)
	}
	for line := range bytes.Lines(chunk) {
		s.splitLine(line[:len(line)-1])
		if err := s.consumer(&s.rows); err != nil {
			return err
		}
	}
	return nil
}

// splitPlain splits a whole chunk in one step, if its lines are of one width and have no escapes.
func (s *splitter) splitPlain(chunk []byte) bool {
	if len(chunk) > chunkSize || bytes.IndexByte(chunk, value.Escape) >= 0 {
		return false
	}
	if cap(chunk)-len(chunk) < streaming.Slack {
		s.space = append(slices.Grow(s.space[:0], len(chunk)+streaming.Slack), chunk...)
		chunk = s.space
	}
	after := append(slices.Grow(s.marks[:0], 1+chunkSize+2*streaming.Slack), BeforeStart)
	s.marks = after[:cap(after)]
	before := s.marks[1:][:simd.FindMarks(s.marks[1:], chunk, '\t')]
	count := bytes.Count(chunk, []byte{'\n'})
	width := len(before) / count
	if len(before) != width*count {
		return false
	}
	for last := width - 1; last < len(before); last += width {
		if chunk[before[last]] != '\n' {
			return false
		}
	}
	s.rows = Rows{Buf: chunk, After: s.marks, Before: before, Width: width, Stride: width, Count: count, Noun: s.noun}
	return true
}

// splitLine makes a batch of any one line.
func (s *splitter) splitLine(line []byte) {
	s.marks, s.space, s.literal = append(s.marks[:0], BeforeStart), s.space[:0], s.literal[:0]
	for more := true; more; {
		var cell []byte
		cell, line, more = bytes.Cut(line, []byte{'\t'})
		s.literal = append(s.literal, value.HasLiteralMark(cell))
		s.space = value.AppendUnescaped(s.space, cell)
		s.marks = append(s.marks, uint32(len(s.space)))
		s.space = EndCell(s.space)
	}
	s.rows = Rows{
		Buf: s.space, After: s.marks, Before: s.marks[1:], Width: len(s.literal), Count: 1,
		NeedsEscapes: true, Noun: s.noun, literal: s.literal,
	}
}
