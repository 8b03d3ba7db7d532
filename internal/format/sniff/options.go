package sniff

import (
	"slices"
	"strings"

	"relstream/internal/codec"
	"relstream/internal/core/value"
	"relstream/internal/table"
)

// Options are what the user, or the place that a table came from, says about it.
// What they settle is not guessed.
type Options struct {
	Separator  table.Separator
	Quote      table.Quote
	Header     Answer
	HeaderRows int
	Footer     *int
	Encoding   string
	Nulls      []string
	Decimal    value.Mark
	Types      []Declaration

	FileName string // empty for stdin
	// Lenient is for a mapper, which takes a first row that could be either as data, as cut does.
	Lenient bool
	// OwnSplit is for a mapper that sees one split of several, and so must find nothing that another might not.
	OwnSplit bool
	// KeepEmpty keeps the columns without a name that are empty in the sample.
	KeepEmpty bool
}

// An Answer is yes, no or, if zero, unknown.
type Answer int8

// The known answers.
const (
	Yes Answer = iota + 1
	No
)

func (o *Options) piped() bool { return o.FileName == "" }

// namedAs reports whether the file's name has a suffix, perhaps before that of its compression.
func (o *Options) namedAs(suffix string) bool {
	name := o.FileName[:len(o.FileName)-len(codec.Of(o.FileName))]
	return strings.HasSuffix(strings.ToLower(name), suffix)
}

// Wants is what a command says about a table's columns.
type Wants struct {
	Names   []string
	Guesses []string // texts such as a-b, which are names only if the header has them
	Width   int      // the highest position that it speaks of
	All     bool     // it speaks of all columns, or of the last
	// Key is the one column that a join is on: a position, Last, or 0 if it goes by KeyName.
	Key     int
	KeyName string
	// Headers are those of the command's other tables.
	Headers [][]string
}

// Last stands for the position of the last column.
const Last = -1

// Add takes in what more says, but not its key.
func (w *Wants) Add(more Wants) {
	w.Names, w.Guesses = slices.Concat(w.Names, more.Names), slices.Concat(w.Guesses, more.Guesses)
	w.Width, w.All = max(w.Width, more.Width), w.All || more.All
}

// namedCells counts the cells of a record that the command names.
func (w *Wants) namedCells(r record) int {
	if len(w.Names)+len(w.Guesses) == 0 {
		return 0
	}
	return count(r.names(), func(name string) bool { return HasName(w.Names, name) || HasName(w.Guesses, name) })
}

// HasName reports whether a name is among names, in any letter case.
func HasName(names []string, name string) bool {
	return name != "" && slices.ContainsFunc(names, func(other string) bool { return table.SameName(other, name) })
}

func sameNames(a, b []string) bool {
	return slices.EqualFunc(trimEmpty(a), trimEmpty(b), table.SameName)
}

func trimEmpty(names []string) []string {
	for len(names) > 0 && names[len(names)-1] == "" {
		names = names[:len(names)-1]
	}
	return names
}
