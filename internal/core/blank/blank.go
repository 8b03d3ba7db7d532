// Package blank finds the blanks that pad and separate text, wide ones too.
package blank

import (
	"bytes"
	"unicode/utf8"
)

// The wide blanks.
const (
	NoBreakSpace     = "\u00a0"
	IdeographicSpace = "\u3000"
)

// A Finder finds the blanks of one line. The wide ones count only in valid UTF-8,
// since in GBK or Latin-1 the same bytes are letters.
type Finder struct {
	Wide     bool // the wide blanks count
	KeepTabs bool // a tab is no blank
	None     bool // nothing is a blank
}

// In returns the Finder for a line.
func In(line []byte) Finder {
	return Finder{Wide: MayHaveWide(line) && utf8.Valid(line)}
}

// MayHaveWide reports whether text has a byte that starts a wide blank.
func MayHaveWide(text []byte) bool {
	return bytes.IndexByte(text, NoBreakSpace[0]) >= 0 || bytes.IndexByte(text, IdeographicSpace[0]) >= 0
}

// Leading is the length of the blank that starts text, or zero.
func (b Finder) Leading(text []byte) int {
	switch {
	case len(text) == 0 || b.None:
	case text[0] == ' ' || text[0] == '\t' && !b.KeepTabs:
		return 1
	case !b.Wide:
	case bytes.HasPrefix(text, []byte(NoBreakSpace)):
		return len(NoBreakSpace)
	case bytes.HasPrefix(text, []byte(IdeographicSpace)):
		return len(IdeographicSpace)
	}
	return 0
}

// Trailing is the length of the blank that ends text, or zero.
func (b Finder) Trailing(text []byte) int {
	for n := 1; n <= min(len(text), len(IdeographicSpace)); n++ {
		if b.Leading(text[len(text)-n:]) == n {
			return n
		}
		if !b.Wide {
			break
		}
	}
	return 0
}

// TrimLeft removes the blanks that start text.
func (b Finder) TrimLeft(text []byte) []byte {
	for n := b.Leading(text); n > 0; n = b.Leading(text) {
		text = text[n:]
	}
	return text
}

// Trim removes the blanks at both ends of text.
func (b Finder) Trim(text []byte) []byte {
	text = b.TrimLeft(text)
	for n := b.Trailing(text); n > 0; n = b.Trailing(text) {
		text = text[:len(text)-n]
	}
	return text
}

// CutFirst cuts the first word off trimmed text.
func (b Finder) CutFirst(text []byte) (word, rest []byte) {
	for i := range text {
		if b.Leading(text[i:]) > 0 {
			return text[:i], b.TrimLeft(text[i:])
		}
	}
	return text, nil
}

// CutLast cuts the last word off trimmed text.
func (b Finder) CutLast(text []byte) (rest, word []byte) {
	for i := len(text); i > 0; i-- {
		if b.Trailing(text[:i]) > 0 {
			return b.Trim(text[:i]), text[i:]
		}
	}
	return nil, text
}

// Trim removes blanks, wide ones too, from both ends of text.
func Trim(text []byte) []byte { return In(text).Trim(text) }
