package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"relstream/internal/core/ident"
	"relstream/internal/format"
	"relstream/internal/format/codec"
	"relstream/internal/format/delimited"
	"relstream/internal/format/folder"
	"relstream/internal/format/sniff"
)

// A Sampler looks at the first lines of a table's splits, and keeps what it has so taken from a pipe.
type Sampler struct {
	inputs []*input
	byPath map[string]*input
}

// NewSampler returns a Sampler that has read nothing yet.
func NewSampler(splits []*format.Split) *Sampler {
	s := &Sampler{byPath: map[string]*input{}}
	for _, split := range splits {
		if s.byPath[split.Path] == nil {
			s.byPath[split.Path] = &input{Split: split}
		}
		s.inputs = append(s.inputs, s.byPath[split.Path])
	}
	return s
}

// Format returns one that reads the splits from their starts.
func (s *Sampler) Format(l delimited.Layout, escapedFiles []string) *Format {
	return &Format{Layout: l, EscapedFiles: escapedFiles, sampled: s.byPath}
}

// FindLayout settles the layout, as a verb would.
func (s *Sampler) FindLayout(options sniff.Options, refs ident.References) (delimited.Layout, error) {
	var none delimited.Layout
	inputs, first := s.inputs, s.inputs[0]
	options.Lenient = true
	if first.Name() != "stdin" {
		options.FileName = first.Name()
	}
	stored, err := describeFolders(inputs)
	if err != nil {
		return none, err
	}
	samples := make([]sniff.Sample, len(inputs))
	for i, in := range inputs {
		if samples[i], err = in.sample(options.Encoding, stored != nil, sniff.SampleLines(i)); err != nil {
			return none, err
		}
	}
	if first.IsTaskInput() {
		if len(samples[0].Lines) == 0 {
			return none, nil
		}
		if err := first.widenView(&samples[0], &options, refs, stored != nil); err != nil {
			return none, fmt.Errorf("%s: %w", first.Name(), err)
		}
	}
	if stored != nil {
		layout := stored[0].Layout()
		layout.Escaped = false // each input knows
		sniff.Retype(&layout, folder.StoredTypes(stored...), samples, options)
		return layout, nil
	}
	found, err := sniff.Sniff(samples, options, refs)
	if err != nil {
		return none, fmt.Errorf("%s: %w", first.Name(), err)
	}
	if options.OwnSplit && !first.AtTop() {
		found.Titles = nil // in the middle of a file they are bad rows
	}
	if after, _ := first.BytesAfter(); after <= delimited.EndBytes {
		err = found.ReadEnds()
	}
	return found.Layout, err
}

// describeFolders returns the folder of each input if they are parts of a verb's output, and else nil.
func describeFolders(inputs []*input) ([]folder.Description, error) {
	var stored []folder.Description
	for i, in := range inputs {
		path, isLocal := in.LocalPath()
		if !isLocal {
			return nil, nil
		}
		d, found, err := folder.Beside(path)
		switch {
		case err != nil:
			return nil, fmt.Errorf("%s: %w", path, err)
		case !found && i == 0:
			return nil, nil
		case !found:
			continue
		case i > 0 && len(d.Names) != len(stored[0].Names):
			return nil, fmt.Errorf("%s has other columns than %s", path, inputs[0].Name())
		}
		in.escaped = d.Escapes == folder.Escaped
		stored = append(stored, d)
	}
	return stored, nil
}

// sample returns the input's first lines. A file that can be opened again is closed, and gives at most so many.
func (in *input) sample(encoding string, exact bool, lines int) (sniff.Sample, error) {
	sample := sniff.Sample{File: in.Name()}
	if err := in.open(encoding, exact); err != nil {
		return sample, err
	}
	var err error
	sample.Head, err = in.source.Head()
	if in.isRegularFile() {
		if codec.Of(in.Path) == codec.None && !in.wide {
			sample.Path = in.Path
		}
		sample.Head = sample.First(lines)
		in.close()
	}
	return sample, in.explain(err, nil)
}

func (in *input) isRegularFile() bool {
	info, err := os.Stat(in.Path)
	return in.Path != format.Stdin && err == nil && info.Mode().IsRegular()
}

// widenView gives a task the head of its file in place of its split's, so that all
// splits read alike. If that is out of reach, it decides whether the split shows enough by itself.
func (in *input) widenView(sample *sniff.Sample, options *sniff.Options, refs ident.References, isStored bool) error {
	if head, ok := in.fileHead(sample.Head, options.Encoding); ok {
		sample.Head, sample.Path = head, in.Name()
		return nil
	}
	options.OwnSplit = !in.IsWholeFile()
	if isStored || !options.OwnSplit {
		return nil
	}
	if in.AtTop() {
		hasDigit := bytes.ContainsAny(sample.Lines[0], "0123456789")
		if len(sample.Lines) == 1 && options.Header == 0 && !hasDigit {
			return errors.New("this split is too short to tell whether its one line is a header; " +
				"give --header or --no-header")
		}
		return nil
	}
	names := slices.Clone(refs.Names)
	for _, d := range options.Types {
		if !d.IsByPosition() {
			names = append(names, d.Column)
		}
	}
	if len(names) > 0 {
		return fmt.Errorf("column %q cannot be found, as this split does not start its file; "+
			"give positions, or --separator, --width and --names, or use hadooprun", names[0])
	}
	options.Header = sniff.NoHeader
	return nil
}

// fileHead returns the head of the split's file, provided that stdin
// really is that file and not what a filter made of it.
func (in *input) fileHead(own delimited.Head, encoding string) (delimited.Head, bool) {
	file, ok := in.PlainFile()
	if !ok {
		return own, false
	}
	defer file.Close()
	there := headAt(file, in.Task.Start, encoding).Lines
	if !in.AtTop() && len(there) > 0 {
		there = there[1:] // the previous split's
	}
	if len(there) == 0 || !bytes.Equal(there[0], own.Lines[0]) {
		return own, false
	}
	return headAt(file, 0, encoding), true
}

func headAt(file *os.File, offset int64, encoding string) delimited.Head {
	text, err := delimited.Decode(io.NewSectionReader(file, offset, math.MaxInt64-offset), encoding, offset == 0)
	if err != nil {
		return delimited.Head{}
	}
	source := delimited.NewSource(text, false)
	defer source.Close()
	head, _ := source.Head() // what was read is enough to judge by
	return head.First(delimited.HeadLines)
}
