package operator

import (
	"errors"
	"fmt"
	"slices"

	"relstream/internal/core/ident"
	"relstream/internal/format/delimited"
	"relstream/internal/format/folder"
	"relstream/internal/format/sniff"
)

// findLayout settles a layout for a mapper that was given none, as a verb would.
func (m *Mapper) findLayout(splits []*Split, options sniff.Options, wants ident.References) (*delimited.Layout, error) {
	first := splits[0]
	if options.Lenient = true; first.Name() != "stdin" {
		options.FileName = first.Name()
	}
	stored, err := describeFolders(splits)
	if err != nil {
		return nil, err
	}
	var samples []sniff.Sample
	for i, split := range splits {
		sample, err := split.sample(options.Encoding, stored != nil, sniff.SampleLines(i))
		if err != nil {
			return nil, err
		}
		samples = append(samples, sample)
	}
	if first.isTaskInput() {
		if len(samples[0].Lines) == 0 {
			return &delimited.Layout{}, nil
		}
		if err := first.widenView(&samples[0], &options, wants, stored != nil); err != nil {
			return nil, fmt.Errorf("%s: %w", first.Name(), err)
		}
	}
	if stored != nil {
		layout := stored[0].Layout()
		layout.Escaped = false // each split knows
		sniff.Retype(&layout, folder.StoredTypes(stored...), samples, options)
		return &layout, nil
	}
	found, err := sniff.Sniff(samples, options, wants)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", first.Name(), err)
	}
	if options.OwnSplit && !first.atTop() {
		found.Titles = nil // in the middle of a file they are bad rows
	}
	if after, _ := first.bytesAfter(); after > delimited.EndBytes {
		return &found.Layout, nil
	}
	return &found.Layout, found.ReadEnds()
}

// describeFolders returns the folder of each split if they are parts of a verb's output, and else nil.
func describeFolders(splits []*Split) ([]folder.Description, error) {
	var stored []folder.Description
	for i, split := range splits {
		path, isLocal := split.localPath()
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
			return nil, fmt.Errorf("%s has other columns than %s", path, splits[0].Name())
		}
		split.escaped, stored = d.Escapes == folder.Escaped, append(stored, d)
	}
	return stored, nil
}

// widenView gives a task the head of its file in place of its split's, so that all
// splits read alike. If that is out of reach, it decides whether the split shows enough by itself.
func (s *Split) widenView(sample *sniff.Sample, options *sniff.Options, wants ident.References, isStored bool) error {
	if head, ok := s.fileHead(sample.Head, options.Encoding); ok {
		sample.Head, sample.Path = head, s.Name()
		return nil
	}
	if options.OwnSplit = !s.isWholeFile(); isStored || !options.OwnSplit {
		return nil
	}
	if s.atTop() {
		hasDigit := slices.ContainsFunc(sample.Lines[0], func(c byte) bool { return c-'0' <= 9 })
		if len(sample.Lines) == 1 && options.Header == 0 && !hasDigit {
			return errors.New("this split is too short to tell whether its one line is a header; give --header or --no-header")
		}
		return nil
	}
	names := slices.Clone(wants.Names)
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

// watchEnd has the split's source leave out a footer that the layout knows only by its length, or not at all.
func (s *Split) watchEnd(l *delimited.Layout) error {
	after, known := s.bytesAfter()
	endsFile := known && after == 0
	switch {
	case l.Footer == 0 || after > delimited.EndBytes:
		return nil
	case l.Footer > 0 && !endsFile:
		return askUnsplit(errors.New("--footer needs to know where the file ends"), "for that")
	}
	s.source.HoldEnd(max(l.Footer, 0), func(last [][]byte, whole bool) (n int, err error) {
		enough := true
		if l.Footer > 0 {
			n, enough = delimited.LastLines(last, l.Footer)
		} else if n, err = sniff.CountFooter(l, last, whole && s.isWholeFile()); err != nil && endsFile {
			return 0, err
		}
		if !enough && !s.atTop() || !endsFile && (n > 0 || err != nil) {
			return 0, askUnsplit(errors.New("this split may end in a footer"), "to find out")
		}
		for _, line := range last[len(last)-n:] {
			if !delimited.IsEmptyLine(line) {
				s.mapper.Counters[Footers]++
			}
		}
		return n, nil
	})
	return nil
}
