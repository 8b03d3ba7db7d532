// Package delimited reads delimited text as rows and columns. A Reader applies a
// Layout, which package sniff finds, to any split of a table.
package delimited

import (
	"fmt"
	"strings"

	"relstream/internal/base/phrase"
	"relstream/internal/core/ident"
	"relstream/internal/core/value"
)

// Limits on input. Past them a table is refused.
const (
	MaxLine     = 128 << 20
	MaxQuoted   = 16 << 20 // a row that runs over several lines
	MaxColumns  = 16384
	MaxHeader   = 512 << 10
	MaxComments = 4 << 20 // above a table

	// maxExactLine is for a verb's output, where one line can hold a whole group.
	maxExactLine = 2 << 30
)

// A Layout is all that is needed to read any split of a table.
type Layout struct {
	Dialect
	Encoding string
	Exact    bool // a verb's output: every line is a row

	Width  int      // zero if the table has no lines, and so any columns
	Spare  int      // how many empty fields may trail a row
	Ragged bool     // a short row ends in nulls
	Names  []string // nil if the table has no header
	Types  []value.Type

	Titles, Footers []string // lines to skip
	Comments        Comments
	// Footer is how many more lines at the end of each file are no rows, or UnseenFooter.
	Footer int
	// Unsampled is set if the starts of some files were not seen, so whoever reads them must check their headers.
	Unsampled bool
}

// UnseenFooter says that the end of some file was out of reach, so whoever reads it must look for a footer.
const UnseenFooter = -1

// Comments says which lines that start with # are no rows.
type Comments string

// The choices.
const (
	NoComments Comments = ""
	// OddComments are those that do not have the table's width.
	OddComments Comments = "odd"
	// AllComments are those too that have it, if a blank or another # comes second.
	AllComments Comments = "all"
)

// IsComment reports whether a line starts as a comment does. #1 is a value.
func IsComment(line []byte) bool {
	return len(line) > 0 && line[0] == '#' && (len(line) == 1 || line[1]-'0' > 9)
}

// Skips reports whether a line is a comment, given whether it could be a row by its width.
func (c Comments) Skips(line []byte, fits bool) bool {
	if c == NoComments || !IsComment(line) {
		return false
	}
	return !fits || c == AllComments && (len(line) == 1 || line[1] == ' ' || line[1] == '#')
}

// Type returns the type of a column.
func (l *Layout) Type(column int) value.Type {
	if column < len(l.Types) {
		return l.Types[column]
	}
	return value.Type{}
}

// ColumnTypes returns the type of each column.
func (l *Layout) ColumnTypes() []value.Type {
	types := make([]value.Type, l.Width)
	copy(types, l.Types)
	return types
}

// Named reports whether the columns have names that someone gave them.
func (l *Layout) Named() bool { return ident.AreGiven(l.Names) }

// KnowsHeaderAnywhere reports whether a copy of the header is told from a row
// wherever it comes. In one column of text, or where names are numbers, only a file's first row can be one.
func (l *Layout) KnowsHeaderAnywhere() bool {
	if kind := l.Type(0).Kind; l.Width == 1 && kind != value.Number && !kind.IsTime() {
		return false
	}
	for _, name := range l.Names {
		if _, isNumber := value.ScanNumeral([]byte(name)); !isNumber && name != "" {
			return true
		}
	}
	return false
}

// String describes the layout in a few words.
func (l *Layout) String() string {
	if l.Width == 0 {
		return "empty"
	}
	text := fmt.Sprintf("%d columns, separator %s", l.Width, l.Separator)
	switch {
	case l.Exact:
		return fmt.Sprintf("a verb's output, %d columns", l.Width)
	case l.Width == 1:
		text = "1 column"
	case l.Rest == AfterFirst:
		text = "2 columns (the first word, and the rest)"
	case l.Rest == BeforeLast:
		text = "2 columns (the last word, and what is before it)"
	}
	if l.Quote != l.Separator.Dialect().Quote {
		text += ", quote " + string(l.Quote)
	}
	if l.Names == nil {
		return text + ", no header"
	}
	return text + ", header " + phrase.Excerpt([]byte(strings.Join(l.Names, ",")))
}
