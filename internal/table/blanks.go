package table

import (
	"bytes"
	"unicode/utf8"
)

const (
	noBreakSpace     = "\u00a0"
	ideographicSpace = "\u3000"
)

// blanks finds the blanks of one line. The wide ones count only in valid UTF-8,
// since in GBK or Latin-1 the same bytes are letters.
type blanks struct{ wide, keepTabs, none bool }

func blanksOf(line []byte) blanks {
	return blanks{wide: mayHaveWideBlanks(line) && utf8.Valid(line)}
}

func mayHaveWideBlanks(text []byte) bool {
	return bytes.IndexByte(text, noBreakSpace[0]) >= 0 || bytes.IndexByte(text, ideographicSpace[0]) >= 0
}

// leading is the length of the blank that starts text, or zero.
func (b blanks) leading(text []byte) int {
	switch {
	case len(text) == 0 || b.none:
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
