package table

import (
	"bytes"
	"errors"
	"unicode/utf8"
)

const (
	noBreakSpace     = "\u00a0"
	ideographicSpace = "\u3000"
	byteOrderMark    = "\ufeff"
)

var errAfterQuote = errors.New(`text follows a closing quote; inside quotes write a quote as ""`)

// A splitter cuts any row into fields, a line at a time. The Reader has quicker
// ways for plain rows; this one defines what they must give.
type splitter struct {
	separator []byte
	kind      Separator
	rest      Rest
	exact     bool

	cells  []byte // the fields so far, end to end
	ends   []int
	quoted bool // some field was in quotes
	open   bool // the last line ended inside quotes
}

func newSplitter(l *Layout) *splitter {
	return &splitter{separator: []byte(l.Separator), kind: l.Separator, rest: l.Rest, exact: l.Exact}
}

func (s *splitter) field(i int) []byte {
	if i == 0 {
		return s.cells[:s.ends[0]]
	}
	return s.cells[s.ends[i-1]:s.ends[i]]
}

// blank reports whether the row has nothing but separators and blanks.
func (s *splitter) blank() bool { return !s.quoted && len(bytes.Trim(s.cells, " ")) == 0 }

// feed splits a line. If s.open is set afterwards, the row goes on in the next.
// Past MaxColumns, the rest of the row is not split.
func (s *splitter) feed(line []byte) error {
	if !s.open {
		s.cells, s.ends, s.quoted = s.cells[:0], s.ends[:0], false
	}
	switch {
	case s.kind == Blanks:
		s.splitBlanks(line)
	case s.kind.quotes():
		return s.splitQuoted(line)
	default:
		s.splitExact(line)
	}
	return nil
}

func (s *splitter) full() bool { return len(s.ends) > MaxColumns }

func (s *splitter) add(field []byte) {
	s.write(field)
	s.ends = append(s.ends, len(s.cells))
}

func (s *splitter) write(text []byte) {
	for {
		i := bytes.IndexByte(text, '\t')
		if i < 0 {
			s.cells = append(s.cells, text...)
			return
		}
		s.cells, text = append(append(s.cells, text[:i]...), `\t`...), text[i+1:]
	}
}

func (s *splitter) splitExact(line []byte) {
	if s.kind == Hive {
		line = bytes.TrimSuffix(line, []byte{'\t'})
	}
	if !s.exact {
		line = bytes.TrimRight(line, " ")
	}
	for more := true; more && !s.full(); {
		var field []byte
		field, line, more = bytes.Cut(line, s.separator)
		s.add(field)
	}
}

func (s *splitter) splitQuoted(line []byte) error {
	b := blanksOf(line)
	b.keepTabs = bytes.IndexByte(s.separator, '\t') >= 0
	for !s.full() {
		if s.open {
			s.cells = append(s.cells, `\n`...)
		} else if text := b.trimLeft(line); len(text) > 0 && text[0] == '"' {
			line, s.quoted = text[1:], true
		} else {
			field, rest, more := bytes.Cut(line, s.separator)
			if s.add(b.trim(field)); !more {
				return nil
			}
			line = rest
			continue
		}
		if line = s.readQuoted(line); s.open {
			return nil
		}
		after, rest, more := bytes.Cut(line, s.separator)
		if len(b.trimLeft(after)) > 0 {
			return errAfterQuote
		}
		if s.add(nil); !more {
			return nil
		}
		line = rest
	}
	return nil
}

// readQuoted takes text up to the closing quote and returns what follows that.
func (s *splitter) readQuoted(line []byte) []byte {
	for {
		text, rest, closed := bytes.Cut(line, []byte{'"'})
		s.write(text)
		if s.open = !closed; s.open || len(rest) == 0 || rest[0] != '"' {
			return rest
		}
		s.cells, line = append(s.cells, '"'), rest[1:]
	}
}

func (s *splitter) splitBlanks(line []byte) {
	b := blanksOf(line)
	line = b.trim(line)
	if s.rest == BeforeLast {
		before, last := b.cutLast(line)
		if len(before) > 0 {
			s.add(before)
		}
		s.add(last)
		return
	}
	for len(line) > 0 && !s.full() {
		word := line
		if line = nil; s.rest != AfterFirst || len(s.ends) == 0 {
			word, line = b.cutFirst(word)
		}
		s.add(word)
	}
}

// blanks finds the blanks of one line. The wide ones count only in valid UTF-8,
// since in GBK or Latin-1 the same bytes are letters.
type blanks struct{ wide, keepTabs bool }

func blanksOf(line []byte) blanks {
	return blanks{wide: mayHaveWideBlanks(line) && utf8.Valid(line)}
}

func mayHaveWideBlanks(text []byte) bool {
	return bytes.IndexByte(text, noBreakSpace[0]) >= 0 || bytes.IndexByte(text, ideographicSpace[0]) >= 0
}

// leading is the length of the blank that starts text, or zero.
func (b blanks) leading(text []byte) int {
	switch {
	case len(text) == 0:
	case text[0] == ' ' || text[0] == '\t' && !b.keepTabs:
		return 1
	case !b.wide:
	case bytes.HasPrefix(text, []byte(noBreakSpace)):
		return len(noBreakSpace)
	case bytes.HasPrefix(text, []byte(ideographicSpace)):
		return len(ideographicSpace)
	}
	return 0
}

// trailing is the length of the blank that ends text, or zero.
func (b blanks) trailing(text []byte) int {
	for n := 1; n <= min(len(text), len(ideographicSpace)); n++ {
		if b.leading(text[len(text)-n:]) == n {
			return n
		}
		if !b.wide {
			break
		}
	}
	return 0
}

func (b blanks) trimLeft(text []byte) []byte {
	for n := b.leading(text); n > 0; n = b.leading(text) {
		text = text[n:]
	}
	return text
}

func (b blanks) trim(text []byte) []byte {
	text = b.trimLeft(text)
	for n := b.trailing(text); n > 0; n = b.trailing(text) {
		text = text[:len(text)-n]
	}
	return text
}

// cutFirst cuts the first word off trimmed text.
func (b blanks) cutFirst(text []byte) (word, rest []byte) {
	for i := range text {
		if b.leading(text[i:]) > 0 {
			return text[:i], b.trimLeft(text[i:])
		}
	}
	return text, nil
}

// cutLast cuts the last word off trimmed text.
func (b blanks) cutLast(text []byte) (rest, word []byte) {
	for i := len(text); i > 0; i-- {
		if b.trailing(text[:i]) > 0 {
			return b.trim(text[:i]), text[i:]
		}
	}
	return nil, text
}

// Trim removes blanks, wide ones too, from both ends of text.
func Trim(text []byte) []byte { return blanksOf(text).trim(text) }
