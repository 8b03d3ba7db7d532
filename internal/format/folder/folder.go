// Package folder is the format of a verb's output folder: parts of plain TSV,
// and hidden files that describe them.
//
// Version 1 has HeaderFile. Version 2 adds TypesFile, whose lines are a word, a tab and a value:
//
//	version	2
//	escapes	none, unused or backslash
//	types	one for each column, with commas between
package folder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"relstream/internal/core/value"
	"relstream/internal/format/delimited"
	"relstream/internal/format/tsv"
)

// The hidden files.
const (
	HeaderFile  = "_header"
	TypesFile   = "_types"
	SuccessFile = "_SUCCESS"
)

const version = "2"

// Escapes says what a backslash in the parts means.
type Escapes string

// The meanings.
const (
	// Verbatim parts have backslashes that look like escapes and are none. So are all of version 1.
	Verbatim Escapes = "none"
	// Unused is for parts that read the same either way.
	Unused Escapes = "unused"
	// Escaped parts have \t, \n, \r and \\ for one byte each. Any other backslash is itself.
	Escaped Escapes = "backslash"
)

// EscapesFor returns the meaning of backslashes in parts whose writers met
// counts, and the modes in which they must have been written.
func EscapesFor(counts tsv.Counts) (Escapes, []tsv.Mode) {
	switch {
	case counts.Lookalikes > 0 && counts.Breaks > 0:
		return Escaped, []tsv.Mode{tsv.All}
	case counts.Lookalikes > 0:
		return Verbatim, []tsv.Mode{tsv.Breaks}
	case counts.Breaks > 0:
		return Escaped, []tsv.Mode{tsv.Breaks, tsv.All}
	}
	return Unused, []tsv.Mode{tsv.Breaks, tsv.All}
}

// A Description is what the hidden files say.
type Description struct {
	Names   []string
	Types   []value.Type // nil in version 1
	Escapes Escapes
}

// A File is a hidden file and its content.
type File struct {
	Name    string
	Content []byte
}

// Files returns the hidden files that describe a folder, without SuccessFile.
func (d *Description) Files() []File {
	list := strings.Join(value.FormatTypes(d.Types), ",")
	types := fmt.Sprintf("version\t%s\nescapes\t%s\ntypes\t%s\n", version, d.Escapes, list)
	return []File{{HeaderFile, tsv.HeaderLine(d.Names)}, {TypesFile, []byte(types)}}
}

// Parse reads the hidden files. types is nil for a folder that has no TypesFile.
func Parse(header, types []byte) (Description, error) {
	d := Description{Names: strings.Split(strings.TrimRight(string(header), "\r\n"), "\t"), Escapes: Verbatim}
	if types == nil {
		return d, nil
	}
	entries := map[string]string{}
	for line := range strings.Lines(string(types)) {
		word, text, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "\t")
		entries[word] = text
	}
	if found := entries["version"]; found != version && found != "" {
		return d, fmt.Errorf("%s is of version %s, and this release reads up to version %s", TypesFile, found, version)
	}
	var err error
	d.Types, err = value.ParseTypes(entries["types"], len(d.Names))
	d.Escapes = Escapes(entries["escapes"])
	knowsEscapes := slices.Contains([]Escapes{Verbatim, Unused, Escaped}, d.Escapes)
	if err != nil || len(d.Types) != len(d.Names) || !knowsEscapes {
		return d, fmt.Errorf("%s is damaged, or does not fit %s; without it the folder reads as plain text",
			TypesFile, HeaderFile)
	}
	return d, nil
}

// Beside returns the description of the local folder that a part lies in, or false if it is no verb's output.
func Beside(part string) (Description, bool, error) {
	dir, _ := path.Split(part)
	if !IsPart(part) {
		return Description{}, false, nil
	}
	header, err := os.ReadFile(dir + HeaderFile)
	if errors.Is(err, fs.ErrNotExist) {
		return Description{}, false, nil
	} else if err != nil {
		return Description{}, false, err
	}
	types, err := os.ReadFile(dir + TypesFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Description{}, false, err
	}
	d, err := Parse(header, types)
	return d, true, err
}

// IsPart reports whether a file is named as a job's output is.
func IsPart(file string) bool { return strings.HasPrefix(path.Base(file), "part-") }

// Layout returns how to read the parts, but for their types.
func (d *Description) Layout() delimited.Layout {
	l := delimited.Layout{Dialect: delimited.Tab.Dialect(), Exact: true, Width: len(d.Names), Names: d.Names}
	l.Escaped = d.Escapes == Escaped
	return l
}

// StoredTypes returns, for each column of some folders with one header, the type that they agree on, or nil.
func StoredTypes(folders ...Description) []*value.Type {
	types := make([]*value.Type, len(folders[0].Names))
	if slices.ContainsFunc(folders, func(d Description) bool { return d.Types == nil }) {
		return types
	}
	for i := range types {
		column := make([]value.Type, len(folders))
		for j, d := range folders {
			column[j] = d.Types[i]
		}
		common := value.Common(column...)
		needsRewriting := func(t value.Type) bool {
			within := t.Within(common)
			return within.Rewrites()
		}
		if !slices.ContainsFunc(column, needsRewriting) {
			types[i] = &common
		}
	}
	return types
}
