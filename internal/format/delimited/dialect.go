package delimited

import (
	"fmt"
	"strconv"
	"strings"
)

// A Dialect is how a line is cut into fields.
type Dialect struct {
	Separator Separator
	Quote     Quote
	Padded    bool // blanks round an unquoted field are not part of it
	Rest      Rest
	Escaped   bool // \t, \n, \r and \\ stand for one byte each, as in some output folders
}

// A Separator is the text between fields.
type Separator string

// Separators with rules of their own.
const (
	Tab    Separator = "\t"
	Hive   Separator = "\x01"
	Blanks Separator = " " // any run of blanks
)

// IsExact reports whether the separator is one that programs write so that a field may hold any other byte.
func (s Separator) IsExact() bool { return s == Tab || s == Hive }

// Dialect returns the usual rules for a separator.
func (s Separator) Dialect() Dialect {
	if s.IsExact() || s == Blanks {
		return Dialect{Separator: s, Quote: NoQuotes}
	}
	return Dialect{Separator: s, Quote: DoubleQuotes, Padded: true}
}

var separatorNames = []struct {
	name string
	is   Separator
}{
	{"tab", Tab}, {`\x01`, Hive}, {"comma", ","}, {"semicolon", ";"}, {"bar", "|"},
	{"full-width-comma", "，"}, {"blanks", Blanks},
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

// A Quote says whether fields can be in double quotes, and how a quote is written inside them.
type Quote string

// The kinds of quoting.
const (
	NoQuotes        Quote = "none"
	DoubleQuotes    Quote = "double"    // "", as in RFC 4180
	BackslashQuotes Quote = "backslash" // \", and \\ for a backslash
)

// Rest says which end of a blank-separated row is a column of its own, leaving
// the rest of the row, blanks and all, as the other.
type Rest string

// The ends of a row.
const (
	AfterFirst Rest = "after-first"
	BeforeLast Rest = "before-last"
)
