package delimited

import (
	"bytes"

	"relstream/internal/core/batch"
	"relstream/internal/core/blank"
	"relstream/internal/core/simd"
	"relstream/internal/core/value"
)

// A scanner splits the rows that need no rewriting, in place. It first lists
// every separator and LF of a chunk, many bytes at a time, and then deals those
// marks out to rows. A row that it is unsure of is left to the splitter.
type scanner struct {
	Dialect
	separator    byte
	width, spare int
	exact        bool
	// suspect has, for each first byte of a row, a bit for each length of first
	// field (modulo 64) that a header, a title or a byte order mark would give.
	suspect [256]uint64

	chunk  []byte
	space  []uint32 // batch.BeforeStart, and then the marks
	marks  []uint32
	mark   int  // the first that is unused
	pos    int  // where the next line starts
	usable bool // the marks are there
	untidy bool // the chunk has quotes or blanks that fields must be checked for
}

func (s *scanner) start(chunk []byte) {
	s.chunk, s.pos, s.mark = chunk, 0, 0
	s.usable = s.separator != 0 && len(chunk) <= maxScanned && !s.needsSplitter(chunk)
	if !s.usable {
		return
	}
	if s.space == nil {
		s.space = make([]uint32, 1+maxScanned+128)
		s.space[0] = batch.BeforeStart
	}
	s.untidy = s.Separator == Blanks || s.Quote != NoQuotes && has(chunk, '"') ||
		s.Padded && (has(chunk, ' ') || blank.MayHaveWide(chunk))
	s.marks = s.space[1:][:simd.FindMarks(s.space[1:], chunk, s.separator)]
}

func has(text []byte, c byte) bool { return bytes.IndexByte(text, c) >= 0 }

// needsSplitter reports whether a chunk has bytes that the scanner knows nothing of.
func (s *scanner) needsSplitter(chunk []byte) bool {
	switch {
	case has(chunk, value.Escape), s.Separator != Tab && has(chunk, '\t'):
		return true
	case s.Escaped || s.Quote == BackslashQuotes:
		if has(chunk, '\\') {
			return true
		}
	}
	return s.Separator == Blanks && (s.Quote != NoQuotes && has(chunk, '"') ||
		bytes.Contains(chunk, []byte(blank.NoBreakSpace)) || bytes.Contains(chunk, []byte(blank.IdeographicSpace)))
}

// whole takes a chunk in one step if all its lines are plain rows, whose marks are then their fields.
func (s *scanner) whole(rows *batch.Rows) bool {
	if !s.usable || s.untidy || s.pos > 0 {
		return false
	}
	// If there are as many marks as full rows have, and each row's last is an LF, none has another.
	chunk, stride, lines := s.chunk, s.width+s.spare, bytes.Count(s.chunk, []byte{'\n'})
	if len(s.marks) != lines*stride {
		return false
	}
	start := uint32(0)
	for marks := s.marks; len(marks) >= stride; marks = marks[stride:] {
		end, last := marks[s.width-1], marks[stride-1]
		if chunk[last] != '\n' || last-end != uint32(s.spare) || !s.exact && s.inDoubt(start, marks[0]) {
			return false
		}
		start = last + 1
	}
	rows.After, rows.Before, rows.Stride, rows.Count = s.space, s.marks, stride, lines
	s.pos = len(chunk)
	return true
}

// inDoubt reports whether an unquoted line, given by where its first field lies, may be no row.
func (s *scanner) inDoubt(start, firstEnd uint32) bool {
	return firstEnd == start && s.isBlank(start) || s.isSuspect(start, firstEnd)
}

// scan splits rows into after and before until they are full, the chunk ends or
// a row is in doubt, and returns how many it split.
func (s *scanner) scan(after, before []uint32) (rows int) {
	for w := s.width; s.usable && s.pos < len(s.chunk) && len(after) >= w && s.row(after[:w], before[:w]); rows++ {
		after, before = after[w:], before[w:]
	}
	return rows
}

// spareFields reports whether the spare separators, and nothing else, start at pos.
func (s *scanner) spareFields(pos uint32) bool {
	for _, c := range s.chunk[pos:][:s.spare] {
		if c != s.separator {
			return false
		}
	}
	return true
}

// isBlank reports whether the line at pos has only separators and blanks.
func (s *scanner) isBlank(pos uint32) bool {
	for s.chunk[pos] == s.separator || s.chunk[pos] == ' ' {
		pos++
	}
	return s.chunk[pos] == '\n'
}

// isSuspect judges a row by its first field. One that ends in a blank may be a padded name.
func (s *scanner) isSuspect(start, end uint32) bool {
	lengths := s.suspect[s.chunk[start]]
	return lengths != 0 && (lengths>>((end-start)&63)&1 != 0 || end > start && mayPad[s.chunk[end-1]])
}

// mayPad has the bytes that can start or end a blank.
var mayPad = [256]bool{' ': true, 0xc2: true, 0xa0: true, 0xe3: true, 0x80: true}

// row splits a row whose fields may be padded, or quoted with no quote inside.
func (s *scanner) row(after, before []uint32) bool {
	chunk, marks, next := s.chunk, s.marks, s.mark
	byBlanks := s.Separator == Blanks
	untidy, quotes, padded := s.untidy && !byBlanks, s.Quote != NoQuotes, s.Padded
	start, mark, content := uint32(s.pos), uint32(0), uint32(0)
	for i := range after {
		if i > 0 && chunk[mark] == '\n' {
			return false
		}
		mark, next = marks[next], next+1
		from, to := start, mark
		switch first := chunk[start]; {
		case start == mark && byBlanks:
			return false
		case start == mark || !untidy:
		case first == '"' && quotes:
			from, to = start+1, start+1+uint32(simd.IndexByte(chunk[start+1:], '"'))
			for mark < to && chunk[mark] != '\n' && s.separator != '\t' { // a tab in a field needs its escape
				mark, next = marks[next], next+1
			}
			if mark != to+1 || to == start {
				return false
			}
		case padded && (mayPad[first] || mayPad[chunk[mark-1]]):
			var ok bool
			if from, to, ok = s.unpad(from, to); !ok {
				return false
			}
		}
		after[i], before[i], start = from-1, to, mark+1
		content |= to - from
	}
	if s.spare > 0 && !s.spareFields(mark) || chunk[mark+uint32(s.spare)] != '\n' {
		return false
	}
	switch from := after[0] + 1; {
	case untidy && (content == 0 || s.isSuspect(from, before[0])):
		return false
	case !untidy && !s.exact && s.inDoubt(from, before[0]):
		return false
	}
	s.pos, s.mark = int(mark)+s.spare+1, next+s.spare
	return true
}

func (s *scanner) unpad(from, to uint32) (_, _ uint32, ok bool) {
	for from < to && s.chunk[from] == ' ' {
		from++
	}
	for from < to && s.chunk[to-1] == ' ' {
		to--
	}
	text, wide := s.chunk[from:to], blank.Finder{Wide: true}
	return from, to, len(text) == 0 || text[0] != '"' && wide.Leading(text) == 0 && wide.Trailing(text) == 0
}

// line takes the next line for the splitter.
func (s *scanner) line() []byte {
	line := s.chunk[s.pos:]
	line = line[:bytes.IndexByte(line, '\n')]
	s.pos += len(line) + 1
	for s.usable && s.mark < len(s.marks) && int(s.marks[s.mark]) < s.pos {
		s.mark++
	}
	return line
}
