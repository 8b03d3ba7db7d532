package delimited

import (
	"bytes"
	"errors"
	"math"

	"relstream/internal/core/blank"
)

const byteOrderMark = "\ufeff"

var (
	errAfterQuote = errors.New(`text follows a closing quote; inside quotes write a quote as "", or see --quote`)
	errOpenWord   = errors.New("a quote is not closed on its line; see --quote")
)

// A Splitter cuts any row into fields, a line at a time. The Reader has quicker
// ways for plain rows; this one defines what they must give.
type Splitter struct {
	// MaxBytes is about how much of one field is kept.
	MaxBytes int
	Quoted   bool // some field of the row was in quotes
	Open     bool // the last line ended inside quotes

	dialect   Dialect
	separator []byte
	cells     []byte // the fields so far, end to end
	ends      []int
}

// NewSplitter returns a Splitter for a dialect.
func NewSplitter(d Dialect) *Splitter {
	return &Splitter{MaxBytes: math.MaxInt, dialect: d, separator: []byte(d.Separator)}
}

// Len returns the number of fields in the row.
func (s *Splitter) Len() int { return len(s.ends) }

// Field returns a field of the row, which is valid until the next row starts.
func (s *Splitter) Field(i int) []byte {
	if i == 0 {
		return s.cells[:s.ends[0]]
	}
	return s.cells[s.ends[i-1]:s.ends[i]]
}

// IsEmpty reports whether the row is none, for having only separators and
// padding. Where fields are exact, blanks are a value if the row has the table's width.
func (s *Splitter) IsEmpty(width int) bool {
	switch {
	case s.Quoted, s.dialect.Separator == Hive && len(s.ends) > 1:
		return false
	case len(s.cells) == 0:
		return true
	}
	return len(s.ends) != width && len(bytes.Trim(s.cells, " ")) == 0
}

// Feed splits a line. If s.Open is set afterwards, the row goes on in the next.
// Past MaxColumns, the rest of the row is not split.
func (s *Splitter) Feed(line []byte) error {
	if !s.Open {
		s.cells, s.ends, s.Quoted = s.cells[:0], s.ends[:0], false
	}
	if s.dialect.Separator == Blanks {
		return s.splitBlanks(line)
	}
	if s.dialect.Separator == Hive && bytes.IndexByte(line, '\t') == len(line)-1 {
		line = bytes.TrimSuffix(line, []byte{'\t'}) // Hadoop adds one to a line that has none
	}
	return s.splitSeparated(line)
}

func (s *Splitter) full() bool { return len(s.ends) > MaxColumns }

func (s *Splitter) write(text []byte) {
	start := 0
	if len(s.ends) > 0 {
		start = s.ends[len(s.ends)-1]
	}
	room := max(s.MaxBytes-(len(s.cells)-start), 0)
	s.cells = append(s.cells, text[:min(len(text), room)]...)
}

func (s *Splitter) endField() { s.ends = append(s.ends, len(s.cells)) }

func (s *Splitter) add(field []byte) {
	if s.dialect.Escaped {
		field = s.writeEscapes(field)
	}
	s.write(field)
	s.endField()
}

// writeEscapes writes a field up to its last escape, and returns the rest.
func (s *Splitter) writeEscapes(field []byte) []byte {
	const codes, meanings = `tnr\`, "\t\n\r\\"
	for {
		before, after, _ := bytes.Cut(field, []byte{'\\'})
		if len(after) == 0 {
			return field
		}
		i := bytes.IndexByte([]byte(codes), after[0])
		s.write(before)
		if i < 0 {
			s.cells, field = append(s.cells, '\\'), after
		} else {
			s.cells, field = append(s.cells, meanings[i]), after[1:]
		}
	}
}

func (s *Splitter) splitSeparated(line []byte) error {
	b := blank.Finder{None: true}
	if s.dialect.Padded {
		b = blank.In(line)
		b.KeepTabs = has(s.separator, '\t')
	}
	for more := true; more && !s.full(); {
		var field []byte
		if s.Open {
			s.write([]byte{'\n'})
		} else if inside, quoted := s.cutQuote(b.TrimLeft(line)); quoted {
			line = inside
		} else {
			field, line, more = bytes.Cut(line, s.separator)
			s.add(b.Trim(field))
			continue
		}
		line = s.readQuoted(line)
		if s.Open {
			return nil
		}
		s.endField()
		field, line, more = bytes.Cut(line, s.separator)
		if len(b.TrimLeft(field)) > 0 {
			return errAfterQuote
		}
	}
	return nil
}

// cutQuote takes an opening quote off text, if the dialect has quotes.
func (s *Splitter) cutQuote(text []byte) ([]byte, bool) {
	if len(text) == 0 || text[0] != '"' || s.dialect.Quote == NoQuotes {
		return text, false
	}
	s.Quoted = true
	return text[1:], true
}

// readQuoted takes text up to the closing quote and returns what follows that.
func (s *Splitter) readQuoted(line []byte) []byte {
	for {
		i := bytes.IndexByte(line, '"')
		if s.dialect.Quote == BackslashQuotes {
			i = bytes.IndexAny(line, `"\`)
		}
		s.Open = i < 0
		if s.Open {
			s.write(line)
			return nil
		}
		mark, rest := line[i], line[i+1:]
		s.write(line[:i])
		switch {
		case len(rest) > 0 && (rest[0] == '"' || rest[0] == mark):
			s.write(rest[:1])
			line = rest[1:]
		case mark == '\\':
			s.write([]byte{'\\'})
			line = rest
		default:
			return rest
		}
	}
}

func (s *Splitter) splitBlanks(line []byte) error {
	b := blank.In(line)
	line = b.Trim(line)
	if s.dialect.Rest == BeforeLast {
		before, last := b.CutLast(line)
		if len(before) > 0 {
			s.add(before)
		}
		s.add(last)
		return nil
	}
	for len(line) > 0 && !s.full() {
		var word []byte
		if s.dialect.Rest == AfterFirst && len(s.ends) > 0 {
			word, line = line, nil
		} else if inside, quoted := s.cutQuote(line); !quoted {
			word, line = b.CutFirst(line)
		} else if line = s.readQuoted(inside); s.Open {
			s.Open = false
			s.endField()
			return errOpenWord
		} else if len(line) > 0 && b.Leading(line) == 0 {
			s.endField()
			return errAfterQuote
		}
		s.add(word)
		line = b.TrimLeft(line)
	}
	return nil
}
