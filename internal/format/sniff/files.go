package sniff

import (
	"fmt"
	"slices"

	"relstream/internal/base/phrase"
	"relstream/internal/core/ident"
	"relstream/internal/format/delimited"
)

// pooledFiles is how many of a table's files lend their rows to the judging of the others.
const pooledFiles = 16

// A file is a sample and its reading.
type file struct {
	Sample
	*reading
}

// frameFiles reads each sample. The first rows of several files are judged by the rows of all.
func frameFiles(samples []Sample, f framer) []*file {
	var files []*file
	for _, sample := range samples {
		if r := f.frame(sample.Head); r != nil {
			files = append(files, &file{sample, r})
		}
	}
	if len(files) < 2 {
		return files
	}
	pool := files[:min(len(files), pooledFiles)]
	f.known = sharedHeader(pool)
	for _, own := range files {
		if own.evidence.choice() == HasHeader {
			continue
		}
		f.others = nil
		for _, other := range pool {
			rows := other.rest
			if other.header == NoHeader {
				rows = other.rows()
			}
			if other != own {
				f.others = append(f.others, rows[:min(len(rows), delimited.HeadLines/len(pool))]...)
			}
		}
		own.reading = f.frame(own.Head)
	}
	return files
}

// sharedHeader returns the first header that some file shows, or else a first row of words that two files have.
func sharedHeader(files []*file) []string {
	if i := slices.IndexFunc(files, func(f *file) bool { return f.header == HasHeader }); i >= 0 {
		return files[i].first.names()
	}
	a, b := files[0], files[1]
	startAlike := a.header == undecided && a.first.sameCells(b.first)
	if startAlike && !slices.EqualFunc(a.rest, b.rest, record.sameCells) {
		return a.first.names()
	}
	return nil
}

// agreeOnHeader settles each file's first row, and returns the file that gives the table its shape.
func agreeOnHeader(files []*file, o *Options) (*file, error) {
	at := slices.IndexFunc(files, func(f *file) bool { return f.header == HasHeader })
	if at < 0 {
		first := files[0]
		if !o.Lenient && !slices.ContainsFunc(files, func(f *file) bool { return f.header == NoHeader }) {
			return nil, fmt.Errorf("%w (%s); give --header or --no-header",
				ErrHeaderUnknown, phrase.Excerpt(first.first.line()))
		}
		for _, f := range files {
			f.header = NoHeader
		}
		return first, nil
	}
	model := files[at]
	for _, f := range files {
		if err := f.agreeWith(model, o); err != nil {
			return nil, err
		}
		if f.header != HasHeader {
			continue
		}
		more := min(max(o.HeaderRows-1, 0), len(f.rest))
		f.titles, f.rest = append(slices.Clip(f.titles), f.rest[:more]...), f.rest[more:]
	}
	if o.Header == undecided && !o.Lenient && model.hasSecondHeader() {
		return nil, fmt.Errorf("the row under the header (%s) could be units or more names; "+
			"give --header-rows 2 to leave it out, or --header to keep it", phrase.Excerpt(model.rest[0].line()))
	}
	return model, nil
}

// agreeWith checks that a file has the table's header, or plainly none.
func (f *file) agreeWith(model *file, o *Options) error {
	want := model.first.names()
	if sameNames(want, f.first.names()) {
		f.header = HasHeader
		return nil
	}
	if f.header == NoHeader && (f.first.hasTyped() || namedCells(&ident.References{Names: want}, f.first) == 0) {
		return nil
	}
	err := fmt.Errorf("%s starts with %s but %s with %s",
		model.File, phrase.Excerpt(model.first.line()), f.File, phrase.Excerpt(f.first.line()))
	if o.Header == HasHeader {
		return fmt.Errorf("%w; --header says that every file has the same header", err)
	}
	return fmt.Errorf("%w; the files of a table need the same columns in the same order: "+
		"put them in order with project, and join them with union --all", err)
}

// SampleLines is how many lines are wanted of a table's file, counted from 0.
// The first have shown what the rows are like.
func SampleLines(file int) int {
	if file < pooledFiles {
		return delimited.HeadLines
	}
	return delimited.HeadLines / 10
}
