package table

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// A scanner splits the rows that need no rewriting, in place. It first lists
// every separator and LF of a chunk, a word at a time, and then deals those
// marks out to rows. A row that it is unsure of is left to the splitter.
type scanner struct {
	separator    byte
	width, spare int
	kind         Separator
	exact        bool
	// suspect has, for each first byte of a row, a bit for each length of first
	// field (modulo 64) that a header, a title or a byte order mark would give.
	suspect [256]uint64

	chunk  []byte
	marks  []uint32
	mark   int  // the first that is unused
	pos    int  // where the next line starts
	usable bool // the marks are there
	untidy bool // the chunk has quotes or blanks that fields must be checked for
}

func (s *scanner) start(chunk []byte) {
	has := func(c byte) bool { return bytes.IndexByte(chunk, c) >= 0 }
	s.chunk, s.pos, s.mark = chunk, 0, 0
	s.usable = s.separator != 0 && len(chunk) <= 2*chunkSize && (s.kind == Tab || !has('\t'))
	if s.kind == Blanks && s.usable {
		s.usable = !bytes.Contains(chunk, []byte(noBreakSpace)) && !bytes.Contains(chunk, []byte(ideographicSpace))
	}
	if s.usable {
		s.untidy = s.kind == Blanks || s.kind.quotes() && (has('"') || has(' ') || mayHaveWideBlanks(chunk))
		s.marks = findMarks(s.marks[:cap(s.marks)], chunk, s.separator)
	}
}

// findMarks lists where separator and LF are in chunk, which has 64 bytes of
// spare capacity. marks has room for one a byte and 64 more.
func findMarks(marks []uint32, chunk []byte, separator byte) []uint32 {
	n := 0
	for base := 0; base < len(chunk); base += 64 {
		found := match((*[64]byte)(chunk[base:base+64]), separator)
		if left := len(chunk) - base; left < 64 {
			found &= 1<<left - 1
		}
		// Writing four at a time, wanted or not, makes the loop's length predictable.
		next := n + bits.OnesCount64(found)
		for ; n < next; n += 4 {
			out := (*[4]uint32)(marks[n:])
			out[0], found = uint32(base+bits.TrailingZeros64(found)), found&(found-1)
			out[1], found = uint32(base+bits.TrailingZeros64(found)), found&(found-1)
			out[2], found = uint32(base+bits.TrailingZeros64(found)), found&(found-1)
			out[3], found = uint32(base+bits.TrailingZeros64(found)), found&(found-1)
		}
		n = next
	}
	return marks[:n]
}

// match returns a bit for each byte of block that is separator or LF.
func match(block *[64]byte, separator byte) (found uint64) {
	const ones, low7 = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	separators := ones * uint64(separator)
	for i := 0; i < 64; i += 8 {
		word := binary.LittleEndian.Uint64(block[i:])
		a, b := word^separators, word^(ones*'\n')
		equal := ^((a&low7+low7|a)&(b&low7+low7|b) | low7)
		found = found>>8 | (equal>>7*0x0102040810204080)&(0xff<<56)
	}
	return found
}

// scan splits rows into out until it is full, the chunk ends or a row is in
// doubt, and returns how many it split.
func (s *scanner) scan(out []span) int {
	switch {
	case !s.usable:
		return 0
	case s.untidy:
		return s.scanUntidy(out)
	}
	chunk, marks, width, spare := s.chunk, s.marks[s.mark:], s.width, s.spare
	pos, rows := uint32(s.pos), 0
	for ; len(marks) >= width+spare && len(out) >= width; rows++ {
		start, ends := pos, 0
		row := out[:width]
		for i, mark := range marks[:width] {
			row[i] = span{start, mark}
			start = mark + 1
			if chunk[mark] == '\n' {
				ends++
			}
		}
		last := start - 1
		if spare > 0 {
			if last += uint32(spare); ends != 0 || !s.spareFields(start-1) {
				break
			}
			ends = 1
		}
		if ends != 1 || chunk[last] != '\n' {
			break
		}
		if !s.exact && (row[0].end == pos && s.isBlank(pos) || chunk[start-2] == ' ' || s.isSuspect(pos, row[0].end)) {
			break
		}
		pos, marks, out = last+1, marks[width+spare:], out[width:]
	}
	s.pos, s.mark = int(pos), len(s.marks)-len(marks)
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

func (s *scanner) scanUntidy(out []span) (rows int) {
	for ; s.pos < len(s.chunk) && len(out) >= s.width; out, rows = out[s.width:], rows+1 {
		if !s.untidyRow(out[:s.width]) {
			break
		}
	}
	return rows
}

// untidyRow splits a row whose fields may be padded, or quoted with no quote inside.
func (s *scanner) untidyRow(row []span) bool {
	chunk, marks, next := s.chunk, s.marks, s.mark
	start, mark, content := uint32(s.pos), uint32(0), uint32(0)
	for i := range row {
		if i > 0 && chunk[mark] == '\n' {
			return false
		}
		mark, next = marks[next], next+1
		field := span{start, mark}
		switch first := chunk[start]; {
		case start == mark:
			if s.kind == Blanks {
				return false
			}
		case s.kind == Blanks:
		case first == '"':
			end := start + 1 + uint32(indexQuote(chunk[start+1:]))
			for mark < end && chunk[mark] != '\n' {
				mark, next = marks[next], next+1
			}
			if mark != end+1 || end == start {
				return false
			}
			field = span{start + 1, end}
		case mayPad[first] || mayPad[chunk[mark-1]]:
			var ok bool
			if field, ok = s.unpad(field); !ok {
				return false
			}
		}
		row[i], start = field, mark+1
		content |= field.end - field.start
	}
	if s.spare > 0 && !s.spareFields(mark) {
		return false
	}
	if mark += uint32(s.spare); chunk[mark] != '\n' || content == 0 || s.isSuspect(row[0].start, row[0].end) {
		return false
	}
	s.pos, s.mark = int(mark)+1, next+s.spare
	return true
}

// indexQuote is bytes.IndexByte for a quote, without the call for a short field.
func indexQuote(text []byte) int {
	const ones = 0x0101010101010101
	word := binary.LittleEndian.Uint64(text[:8]) ^ (ones * '"')
	if i := bits.TrailingZeros64((word-ones)&^word&(ones<<7)) / 8; i < min(8, len(text)) {
		return i
	}
	return bytes.IndexByte(text, '"')
}

func (s *scanner) unpad(field span) (span, bool) {
	for field.start < field.end && s.chunk[field.start] == ' ' {
		field.start++
	}
	for field.start < field.end && s.chunk[field.end-1] == ' ' {
		field.end--
	}
	text, wide := s.chunk[field.start:field.end], blanks{wide: true}
	return field, len(text) == 0 || text[0] != '"' && wide.leading(text) == 0 && wide.trailing(text) == 0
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
