package catalog

import (
	"context"
	"fmt"
	"slices"

	"relstream/internal/format/delimited"
	"relstream/internal/format/sniff"
)

// sample reads the heads of a table's files, and reports whether mappers could not decode them.
func (s *store) sample(ctx context.Context, t *Table) (mustDecode bool, err error) {
	files := s.toSample(t)
	if t.stored != nil {
		files = files[:min(len(files), storedSamples)]
	}
	if err := s.fetch(ctx, files); err != nil {
		return false, err
	}
	t.samples, t.unsampled = nil, len(files) < len(slices.DeleteFunc(slices.Clone(t.files), isEmpty))
	for _, sampled := range files {
		file := sampled.File
		head, text, err := s.head(ctx, t, file)
		if err != nil && len(t.files) > 1 {
			err = fmt.Errorf("%s: %w", file.Path, err)
		}
		if err != nil {
			return false, err
		}
		sample := sniff.Sample{File: file.Path, Head: head}
		if path, ok := s.plainPath(file); ok {
			sample.Path = path
		}
		t.samples = append(t.samples, sample)
		mustDecode = mustDecode || text.Wide || text.Marked && t.options.Encoding != ""
	}
	return mustDecode, nil
}

// storedSamples is how many parts of an output folder are looked at for the types of its columns.
const storedSamples = 16

func isLong(line []byte) bool { return len(line) >= delimited.LongLine }

func (s *store) head(ctx context.Context, t *Table, file File) (delimited.Head, delimited.Text, error) {
	r, err := s.open(ctx, file)
	if err != nil {
		return delimited.Head{}, delimited.Text{}, err
	}
	defer r.Close()
	text := delimited.Text{Reader: r}
	if t.stored == nil {
		if text, err = delimited.Decode(r, t.options.Encoding, true); err != nil {
			return delimited.Head{}, text, err
		}
	}
	source := delimited.NewSource(text, t.stored != nil)
	defer source.Close()
	head, err := source.Head()
	// A long line is kept only where the layout may depend on it.
	if long := slices.IndexFunc(head.Lines, isLong); long >= 0 && (t.samples != nil || t.stored != nil) {
		head = delimited.Head{Lines: head.Lines[:long]}
	}
	return head.First(sniff.SampleLines(len(t.samples))), text, err
}
