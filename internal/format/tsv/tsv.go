// Package tsv writes the lines that operators make as the TSV that users get.
package tsv

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"relstream/internal/core/ident"
	"relstream/internal/core/value"
)

// A Mode says how a tab or a line break inside a field is written.
type Mode string

// The modes.
const (
	// Breaks writes them as \t, \n and \r, and changes nothing else.
	Breaks Mode = "breaks"
	// All also doubles each backslash that would read as the start of one of those.
	All Mode = "all"
	// None refuses them.
	None Mode = "none"
)

// ModeProperty tells a task its Mode.
const ModeProperty = "relstream.escapes"

// Counts is what a Writer met. With no Breaks, or no Lookalikes, every mode writes text that can be read back.
type Counts struct {
	Breaks     int64 // tabs and line breaks inside fields
	Lookalikes int64 // backslashes that All doubles
}

var errBreak = errors.New("a field has a tab or a line break, which this job could not tell from the backslashes " +
	"in its table; run the verb itself instead of its dry run")

// A Writer takes lines in pieces of any size, as long as no piece ends between value.Escape and its code.
type Writer struct {
	Counts
	dst     io.Writer
	mode    Mode
	watches bool // for lookalikes
	buf     []byte
	// afterBackslash is set if the last byte was a backslash, whose meaning the next one decides.
	afterBackslash bool
}

// NewWriter returns a Writer that writes to dst. Without a mode it is Breaks, and counts only those.
func NewWriter(dst io.Writer, mode Mode) *Writer {
	return &Writer{dst: dst, mode: mode, watches: mode != ""}
}

func (w *Writer) Write(lines []byte) (int, error) {
	const piece = 256 << 10
	for rest := lines; len(rest) > 0; {
		size := min(len(rest), piece)
		if rest[size-1] == value.Escape && size < len(rest) {
			size++
		}
		text, err := w.convert(rest[:size])
		if err == nil {
			_, err = w.dst.Write(text)
		}
		if err != nil {
			return 0, err
		}
		rest = rest[size:]
	}
	return len(lines), nil
}

func (w *Writer) convert(lines []byte) ([]byte, error) {
	hasBackslash := w.watches && (w.afterBackslash || bytes.IndexByte(lines, '\\') >= 0)
	if !hasBackslash && bytes.IndexByte(lines, value.Escape) < 0 {
		return lines, nil
	}
	w.buf = w.buf[:0]
	for len(lines) > 0 {
		if !w.afterBackslash {
			plain := plainLen(lines)
			if w.buf, lines = append(w.buf, lines[:plain]...), lines[plain:]; len(lines) == 0 {
				break
			}
		}
		c, isInField := lines[0], false
		if lines = lines[1:]; c == value.Escape && len(lines) > 0 {
			c, isInField = value.Unescaped(lines[0])
			if lines = lines[1:]; !isInField { // TSV has no mark for a text that reads as null
				continue
			}
		}
		if err := w.add(c, isInField); err != nil {
			return nil, err
		}
	}
	return w.buf, nil
}

func plainLen(text []byte) int {
	for i, c := range text {
		if c == '\\' || c == value.Escape {
			return i
		}
	}
	return len(text)
}

// add appends one byte. A tab or a line break is either in a field or the end of one.
func (w *Writer) add(c byte, isInField bool) error {
	const breaks, codes = "\t\n\r", `tnr\`
	at := strings.IndexByte(breaks, c)
	isBreak := isInField && at >= 0
	if w.afterBackslash && (isBreak || strings.IndexByte(codes, c) >= 0) {
		if w.Lookalikes++; w.mode == All {
			w.buf = append(w.buf, '\\')
		}
	}
	w.afterBackslash = c == '\\'
	if !isBreak {
		w.buf = append(w.buf, c)
		return nil
	}
	if w.Breaks++; w.mode == None {
		return errBreak
	}
	w.buf = append(w.buf, '\\', codes[at])
	return nil
}

// HeaderLine writes names as a line of TSV.
func HeaderLine(names []string) []byte {
	cells := make([]string, len(names))
	for i, name := range names {
		cells[i] = ident.EscapeBreaks(name)
	}
	return []byte(strings.Join(cells, "\t") + "\n")
}
