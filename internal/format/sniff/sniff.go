// Package sniff finds a table's layout from its first bytes and the user's
// flags, or else the question to ask. It works in phases:
//
//  1. Each dialect that the bytes allow cuts the sample into records.
//  2. For each, a framer finds the best reading: titles, header, width and rows.
//  3. The readings are scored, and the best dialect must win by a margin.
//  4. The files' headers are made to agree, and their footers are taken off.
//  5. The rows that are left give each column its type and spelling.
package sniff

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"relstream/internal/core/ident"
	"relstream/internal/format/delimited"
)

// maxSkipped is the limit on the titles and footers that a mapper must be told of.
const maxSkipped = 32 << 10

// ErrHeaderUnknown is the error for a first row that could be either.
var ErrHeaderUnknown = errors.New("cannot tell whether the first row is a header")

// A Sample is the head of one of a table's files.
type Sample struct {
	File string // for messages
	// Path is where the file can be read as it is, if it is local and not compressed.
	Path string
	delimited.Head
}

// Findings is a table's layout and what else its samples showed.
type Findings struct {
	delimited.Layout
	// Unsplit is set if a file cannot be read from its middle.
	Unsplit bool
	// MayWiden is set if columns were dropped as empty that may have a value after the sample.
	MayWiden bool
	// Breaks is set if a field has a tab or a line break, and Backslashes if one has a backslash.
	Breaks, Backslashes bool

	unseen []string // the Path of each file whose end was not seen
}

// Sniff settles a table's layout from the heads of its files. It reads nothing.
func Sniff(samples []Sample, o Options, refs ident.References) (Findings, error) {
	f := Findings{Layout: delimited.Layout{Encoding: o.Encoding}}
	samples = f.trimSamples(samples, &o)
	for _, d := range o.Types {
		refs.Guesses = append(slices.Clip(refs.Guesses), d.Column)
	}
	var err error
	if f.Dialect, err = chooseDialect(samples, &o, &refs); err != nil {
		return f, err
	}
	files := frameFiles(samples, framer{parser: parser{Dialect: f.Dialect, nulls: o.Nulls}, options: &o, refs: &refs})
	if len(files) == 0 {
		return f, nil
	}
	model, err := agreeOnHeader(files, &o)
	if err != nil {
		return f, err
	}
	f.takeShape(model, files, &o, &refs)
	rows, err := f.takeRows(files, &o)
	if err != nil {
		return f, err
	}
	f.Types = findTypes(rows, &f.Layout, &o)
	f.takeTitles(files, rows)
	return f, f.checkLimits()
}

// trimSamples takes off what flags or Excel's "sep=;" line have settled, and leaves out the samples without lines.
func (f *Findings) trimSamples(samples []Sample, o *Options) []Sample {
	var trimmed []Sample
	for _, sample := range samples {
		if o.Footer != nil && sample.Whole {
			n, _ := delimited.LastLines(sample.Lines, *o.Footer)
			sample.Lines = sample.Lines[:len(sample.Lines)-n]
		}
		if len(sample.Lines) == 0 {
			continue
		}
		if separator, ok := statedSeparator(sample.Lines[0]); ok {
			if o.Separator == "" {
				o.Separator = separator
			}
			f.Titles = appendNew(f.Titles, []string{string(sample.Lines[0])})
			sample.Lines = slices.Concat([][]byte{nil}, sample.Lines[1:])
		}
		trimmed = append(trimmed, sample)
	}
	return trimmed
}

func statedSeparator(line []byte) (delimited.Separator, bool) {
	const start = "sep="
	line = bytes.Trim(line, `" `)
	lengthFits := len(line) > len(start) && len(line) <= delimited.MaxColumns
	if !lengthFits || !bytes.EqualFold(line[:len(start)], []byte(start)) {
		return "", false
	}
	separator := string([]rune(string(line[len(start):]))[0])
	return delimited.Separator(separator), len(bytes.Trim(line[len(start):], separator+"\t")) == 0
}

// takeShape sets the width and the header.
func (f *Findings) takeShape(model *file, files []*file, o *Options, refs *ident.References) {
	shape := *model.reading
	if len(files) > 1 {
		shape.rest = nil
		for _, file := range files[:min(len(files), pooledFiles)] {
			shape.rest = append(shape.rest, file.rows()...)
		}
		framer := framer{parser: shape.parser, options: o, refs: refs}
		framer.measure(&shape, framer.usualWidth(&shape))
	}
	whole := !slices.ContainsFunc(files, func(file *file) bool { return !file.Whole })
	firstHasSpare := shape.spare > 0 && shape.first.width() == shape.width+shape.spare
	if firstHasSpare && !whole && !shape.isOneColumn() {
		f.MayWiden = refs.All && !o.KeepEmpty
		if !f.MayWiden && share(shape.rest, shape.hasAllSpare) == 1 {
			shape.width, shape.spare = shape.width+shape.spare, 0
		}
	}
	f.Width, f.Spare, f.Ragged = shape.width, shape.spare, shape.ragged
	if model.header == HasHeader {
		f.Names = shape.names()
	}
}

func (r *reading) hasAllSpare(row record) bool { return row.width() >= r.width+r.spare }

// takeRows takes the footers off the files, and returns the rows that fit.
func (f *Findings) takeRows(files []*file, o *Options) (all []record, err error) {
	if o.Footer != nil {
		f.Footer, f.Unsplit = *o.Footer, *o.Footer > 0
	}
	for _, file := range files {
		rows := file.rows()
		switch {
		case o.Footer != nil:
		case !file.Whole || o.OwnSplit:
			f.Footer, f.unseen = delimited.UnseenFooter, append(f.unseen, file.Path)
		default:
			var footer []record
			if rows, footer, err = splitFooter(rows, &f.Layout, sumsOfRows(&f.Layout)); err != nil {
				return nil, err
			}
			f.Footers = appendNew(f.Footers, linesOf(footer))
		}
		spans := func(r record) bool { return len(r.lines) > 1 }
		f.Unsplit = f.Unsplit || file.endsOpen || spans(file.first) || slices.ContainsFunc(rows, spans)
		for _, row := range rows {
			fits := !row.broken && row.used() <= f.Width && (row.width() >= f.Width || f.Ragged)
			if fits && len(all) < typedRows && !f.isNames(row) {
				all = append(all, row)
			}
		}
	}
	f.noteEscapes(all)
	return all, nil
}

// isNames reports whether all of a row's cells are names of the header, so that it says nothing of their types.
func (f *Findings) isNames(row record) bool {
	isOther := func(c cell) bool { return len(c.text) > 0 && !ident.Has(f.Names, delimited.HeaderName(c.text, true)) }
	return f.Names != nil && !row.hasTyped() && row.filled() > 0 && !slices.ContainsFunc(row.cells, isOther)
}

func (f *Findings) noteEscapes(rows []record) {
	for _, row := range rows {
		for _, c := range row.cells {
			f.Breaks = f.Breaks || bytes.ContainsAny(c.text, "\t\n")
			f.Backslashes = f.Backslashes || c.class != empty && bytes.IndexByte(c.text, '\\') >= 0
		}
	}
}

// takeTitles lists the lines above the tables that a reader would not know for comments.
func (f *Findings) takeTitles(files []*file, rows []record) {
	if f.Separator != delimited.Hive {
		f.Comments = commentsAmong(rows)
	}
	if f.Ragged && f.Comments == delimited.OddComments && slices.ContainsFunc(rows, record.isComment) {
		f.Comments = delimited.NoComments // a short row may start with #
	}
	var titles []record
	for _, file := range files {
		titles = append(titles, file.titles...)
		if file.header != HasHeader {
			continue
		}
		if file.first.isSpacedComment() && f.Separator == delimited.Blanks {
			titles = append(titles, file.first)
		}
		isPlain := f.KnowsHeaderAnywhere() && slices.Equal(trimEmpty(file.names()), trimEmpty(f.Names))
		f.Unsplit = f.Unsplit || file.first.index > 0 && !isPlain // it might not be in the first split
	}
	if count(titles, record.isSpacedComment) > maxTitles && !slices.ContainsFunc(rows, record.isSpacedComment) {
		f.Comments = delimited.AllComments
	}
	titles = slices.DeleteFunc(titles, func(r record) bool {
		return f.Comments.Skips(r.line(), !r.broken && r.width() >= f.Width && r.used() <= f.Width)
	})
	f.Titles = appendNew(f.Titles, linesOf(titles))
}

func (f *Findings) checkLimits() error {
	skipped := slices.Concat(f.Titles, f.Footers)
	hasNUL := func(text string) bool { return strings.Contains(text, "\x00") }
	switch {
	case f.Width+f.Spare > delimited.MaxColumns:
		return fmt.Errorf("the table has more than the limit of %d columns", delimited.MaxColumns)
	case len(strings.Join(f.Names, ",")) > delimited.MaxHeader:
		return fmt.Errorf("the header is longer than the limit of %d KiB", delimited.MaxHeader>>10)
	case len(strings.Join(skipped, "")) > maxSkipped:
		return fmt.Errorf("the titles and footers are longer than the limit of %d KiB; "+
			"check --separator, or give --footer", maxSkipped>>10)
	case slices.ContainsFunc(f.Names, hasNUL) || slices.ContainsFunc(skipped, hasNUL):
		return errors.New("the first lines hold NUL bytes, so this is no text table; for UTF-16 give --encoding")
	}
	return nil
}
