package sniff

import (
	"slices"
	"strings"

	"relstream/internal/core/ident"
	"relstream/internal/core/value"
	"relstream/internal/format/codec"
	"relstream/internal/format/delimited"
)

// Options are what the user, or the place that a table came from, says about it.
// What they settle is not guessed.
type Options struct {
	Separator  delimited.Separator
	Quote      delimited.Quote
	Header     HeaderChoice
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

// A HeaderChoice says whether a table's first row is a header. The zero value leaves that open.
type HeaderChoice int8

// The choices.
const (
	undecided HeaderChoice = iota
	HasHeader
	NoHeader
)

func (o *Options) piped() bool { return o.FileName == "" }

// namedAs reports whether the file's name has a suffix, perhaps before that of its compression.
func (o *Options) namedAs(suffix string) bool {
	name := o.FileName[:len(o.FileName)-len(codec.Of(o.FileName))]
	return strings.HasSuffix(strings.ToLower(name), suffix)
}

// namedCells counts the cells of a record that the command names.
func namedCells(refs *ident.References, r record) int {
	if len(refs.Names)+len(refs.Guesses) == 0 {
		return 0
	}
	isNamed := func(name string) bool { return ident.Has(refs.Names, name) || ident.Has(refs.Guesses, name) }
	return count(r.names(), isNamed)
}

func sameNames(a, b []string) bool {
	return slices.EqualFunc(trimEmpty(a), trimEmpty(b), ident.Same)
}

func trimEmpty(names []string) []string {
	for len(names) > 0 && names[len(names)-1] == "" {
		names = names[:len(names)-1]
	}
	return names
}
