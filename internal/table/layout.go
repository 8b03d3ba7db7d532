// Package table reads delimited text as rows and columns. Sniff settles a
// table's Layout from its first lines, and a Reader applies that Layout to any
// split of it.
package table

import (
	"cmp"
	"fmt"
	"path"
	"strconv"
	"strings"
	"unicode/utf8"

	"relstream/internal/codec"
	"relstream/internal/decimal"
)

// Limits on input. Past them a table is refused.
const (
	MaxLine    = 128 << 20
	MaxQuoted  = 16 << 20 // a row that runs over several lines
	MaxColumns = 16384
	maxHeader  = 512 << 10
	maxTitles  = 32 << 10

	// maxExactLine is for a verb's output, where one line can hold a whole group.
	maxExactLine = 2 << 30
)

// A Separator is the text between fields.
type Separator string

// Separators with rules of their own. All others follow RFC 4180.
const (
	Tab    Separator = "\t"
	Hive   Separator = "\x01"
	Blanks Separator = " " // any run of blanks
)

var separatorNames = []struct {
	name string
	is   Separator
}{
	{"tab", Tab}, {`\x01`, Hive}, {"comma", ","}, {"semicolon", ";"}, {"bar", "|"}, {"full-width-comma", "，"}, {"blanks", Blanks},
	{"pipe", "|"}, {"space", Blanks}, {"spaces", Blanks}, {"blank", Blanks}, {"^a", Hive}, {`\001`, Hive},
}

// ParseSeparator reads a separator's name, an escape such as \t, or its own text.
func ParseSeparator(text string) (Separator, error) {
	for _, s := range separatorNames {
		if strings.EqualFold(text, s.name) {
			return s.is, nil
		}
	}
	if plain, err := strconv.Unquote(`"` + text + `"`); err == nil {
		text = plain
	}
	if text == "" || strings.ContainsAny(text, "\r\n\"") {
		return "", fmt.Errorf("%q cannot separate fields", text)
	}
	return Separator(text), nil
}

// String returns a form that ParseSeparator reads.
func (s Separator) String() string {
	for _, named := range separatorNames {
		if s == named.is {
			return named.name
		}
	}
	quoted := strconv.Quote(string(s))
	return quoted[1 : len(quoted)-1]
}

// quotes reports whether fields can be quoted and padded.
func (s Separator) quotes() bool { return s != Tab && s != Hive && s != Blanks }

// Rest says which end of a blank-separated row is a column of its own, leaving
// the rest of the row, blanks and all, as the other.
type Rest string

// The ends of a row.
const (
	AfterFirst Rest = "after-first"
	BeforeLast Rest = "before-last"
)

// Values says how a table spells nulls and numbers.
type Values struct {
	Nulls   []string // besides the empty field and \N
	Decimal decimal.Mark
}

// IsNull reports whether a field is null.
func (v *Values) IsNull(field []byte) bool {
	return len(field) == 0 || (field[0] == '\\' || v.Nulls != nil) && v.spellsNull(field)
}

func (v *Values) spellsNull(field []byte) bool {
	for _, null := range v.Nulls {
		if string(field) == null {
			return true
		}
	}
	return string(field) == `\N`
}

// NullWord returns the usual word for a missing value that field is, in any letter case, or "".
func NullWord(field []byte) string {
	if len(field) < 2 || len(field) > 4 || field[0]|0x20 != 'n' && field[0] != '#' {
		return ""
	}
	for _, word := range []string{"NA", "N/A", "NULL", "NaN", "#N/A"} {
		if strings.EqualFold(string(field), word) {
			return word
		}
	}
	return ""
}

// A Layout is all that is needed to read any split of a table.
type Layout struct {
	Values
	Separator Separator
	Rest      Rest
	Width     int      // zero if the table has no lines, and so any columns
	Spare     int      // how many empty fields may trail a row
	Names     []string // nil if the table has no header
	Titles    []string // lines to skip
	Exact     bool     // a verb's output: nothing is trimmed or skipped
	Encoding  string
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
	if l.Names == nil {
		return text + ", no header"
	}
	return text + ", header " + Excerpt([]byte(strings.Join(l.Names, ",")))
}

// Excerpt quotes the start of some text for a message.
func Excerpt(text []byte) string {
	const most = 80
	if len(text) > most {
		return strconv.Quote(strings.ToValidUTF8(string(text[:most]), "")) + "..."
	}
	return strconv.Quote(string(text))
}

// HeaderFile holds the column names of a verb's output folder: one line of TSV.
const HeaderFile = "_header"

// SameName reports whether two names differ at most in letter case. To
// strings.EqualFold, all bytes that are not UTF-8 are alike, and so are most words in GBK.
func SameName(a, b string) bool {
	return a == b || strings.EqualFold(a, b) && utf8.ValidString(a) && utf8.ValidString(b)
}

// FoldName returns one spelling for all names that are the same.
func FoldName(name string) string {
	if !utf8.ValidString(name) {
		return name
	}
	return strings.ToLower(name)
}

// DefaultName names a column, counted from 0, that has no name.
func DefaultName(column int) string { return "column" + strconv.Itoa(column+1) }

// ExactLayout is the layout of a verb's output folder with the given HeaderFile.
func ExactLayout(header []byte, values Values) Layout {
	names := strings.Split(strings.TrimRight(string(header), "\r\n"), "\t")
	return Layout{Values: values, Separator: Tab, Width: len(names), Names: names, Exact: true}
}

// Named reports whether the columns have names that someone gave them.
func (l *Layout) Named() bool {
	for i, name := range l.Names {
		if name != DefaultName(i) {
			return true
		}
	}
	return false
}

// HeaderLine writes names as a line of TSV.
func HeaderLine(names []string) []byte {
	cells := make([]string, len(names))
	for i, name := range names {
		cells[i] = EscapeBreaks(name)
	}
	return []byte(strings.Join(cells, "\t") + "\n")
}

// EscapeBreaks writes text as a field holds it, so that it cannot end a field or a row.
func EscapeBreaks(text string) string { return breaks.Replace(text) }

var breaks = strings.NewReplacer("\t", `\t`, "\r\n", `\n`, "\n", `\n`, "\r", `\n`)

// Stem is the name that a path gives its table: its last part without suffixes.
func Stem(name string) string {
	if name == "-" {
		return "stdin"
	}
	name = path.Base(name)
	name = name[:len(name)-len(codec.Of(name))]
	return cmp.Or(strings.TrimSuffix(name, path.Ext(name)), name)
}

// IsPart reports whether a file is named as a job's output is.
func IsPart(file string) bool { return strings.HasPrefix(path.Base(file), "part-") }

// HeaderPath is where the HeaderFile beside a file would be. It works on URIs too.
func HeaderPath(file string) string { return file[:strings.LastIndexByte(file, '/')+1] + HeaderFile }
