package operator

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strings"

	"relstream/hadoop/streaming"
	"relstream/internal/base/command"
	"relstream/internal/base/snapshot"
	"relstream/internal/format/codec"
	"relstream/internal/format/delimited"
	"relstream/internal/format/sniff"
)

// UnsplitProperty, set to UnsplitSize, gives each file to one mapper.
const (
	UnsplitProperty = "mapreduce.input.fileinputformat.split.minsize"
	UnsplitSize     = "1125899906842624"
)

// A Split is a file argument, a file in a pack, or stdin, which in a task is part of a file.
type Split struct {
	mapper *Mapper
	path   string // - for stdin
	packed io.Reader
	file   io.Closer
	source *delimited.Source
	before *snapshot.Snapshot // of a file argument

	escaped     bool  // it is a part of an output folder that has escapes
	wide        bool  // it is UTF-16
	linesBefore int64 // in the file, once counted
}

func (s *Split) isTaskInput() bool { return s.path == "-" && s.mapper.Task.InputFile != "" }
func (s *Split) atTop() bool       { return !s.isTaskInput() || s.mapper.Task.Start == 0 }

func (s *Split) localPath() (string, bool) {
	if s.isTaskInput() {
		return s.mapper.Task.LocalPath()
	}
	return s.path, s.path != "-"
}

// Name is the split's file, for messages.
func (s *Split) Name() string {
	if path, ok := s.localPath(); ok {
		return path
	}
	return cmp.Or(s.mapper.Task.InputFile, "stdin")
}

func (s *Split) openRaw() (io.Reader, error) {
	switch {
	case s.packed != nil:
		return s.packed, nil
	case s.path == "-":
		return os.Stdin, nil
	case s.before == nil:
		s.before = snapshot.Take(s.path)
	}
	file, err := codec.Open(s.path)
	if err != nil {
		return nil, s.explain(err, nil)
	}
	s.file = file
	return file, nil
}

func (s *Split) open(encoding string, exact bool) error {
	if s.source != nil {
		return nil
	}
	raw, err := s.openRaw()
	if err != nil {
		return err
	}
	if exact {
		s.source = delimited.NewSource(raw, true)
		return nil
	}
	text, err := delimited.Decode(raw, encoding, s.atTop())
	if err == nil && text.Wide && s.isTaskInput() {
		err = errors.New("Hadoop cannot find the lines of UTF-16; convert the file with iconv -f utf-16 -t utf-8, or use a verb")
	}
	s.source, s.wide = delimited.NewSource(text, false), text.Wide
	return s.explain(err, nil)
}

func (s *Split) close() {
	if s.file != nil {
		_ = s.file.Close() // it was only read
	}
	if s.source != nil {
		s.source.Close()
	}
	s.file, s.source = nil, nil
}

// sample returns the split's first lines. A file that can be opened again is closed, and gives at most so many.
func (s *Split) sample(encoding string, exact bool, lines int) (sniff.Sample, error) {
	sample := sniff.Sample{File: s.Name()}
	if err := s.open(encoding, exact); err != nil {
		return sample, err
	}
	var err error
	sample.Head, err = s.source.Head()
	if info, statErr := os.Stat(s.path); s.path != "-" && statErr == nil && info.Mode().IsRegular() {
		if codec.Of(s.path) == codec.None && !s.wide {
			sample.Path = s.path
		}
		sample.Head = sample.First(lines)
		s.close()
	}
	return sample, s.explain(err, nil)
}

// plainFile opens the local, uncompressed file of which stdin is a split.
func (s *Split) plainFile() (*os.File, bool) {
	path, ok := s.localPath()
	if !ok || !s.isTaskInput() || codec.Of(path) != codec.None {
		return nil, false
	}
	file, err := os.Open(path)
	return file, err == nil
}

// fileHead returns the head of the split's file, so that all splits read alike,
// provided that stdin really is that file and not what a filter made of it.
func (s *Split) fileHead(own delimited.Head, encoding string) (delimited.Head, bool) {
	file, ok := s.plainFile()
	if !ok {
		return own, false
	}
	defer file.Close()
	headAt := func(offset int64) delimited.Head {
		text, err := delimited.Decode(io.NewSectionReader(file, offset, math.MaxInt64-offset), encoding, offset == 0)
		if err != nil {
			return delimited.Head{}
		}
		source := delimited.NewSource(text, false)
		defer source.Close()
		head, _ := source.Head() // what was read is enough to judge by
		return head.First(delimited.HeadLines)
	}
	there := headAt(s.mapper.Task.Start).Lines
	if !s.atTop() && len(there) > 0 {
		there = there[1:] // the previous split's
	}
	if len(there) == 0 || !bytes.Equal(there[0], own.Lines[0]) {
		return own, false
	}
	return headAt(0), true
}

// locate says where a line of the split is in its file.
func (s *Split) locate(line int64) string {
	if s.atTop() || s.countLinesBefore() {
		return fmt.Sprintf("%s, line %d", s.Name(), s.linesBefore+line)
	}
	return fmt.Sprintf("%s, line %d after byte offset %d", s.Name(), line, s.mapper.Task.Start)
}

func (s *Split) countLinesBefore() bool {
	if s.linesBefore > 0 {
		return true
	}
	file, ok := s.plainFile()
	if !ok {
		return false
	}
	defer file.Close()
	// The line that holds the split's first byte is the last of the split before.
	lines := streaming.NewReader(io.LimitReader(file, s.mapper.Task.Start+1), math.MaxInt32)
	defer lines.Close()
	for {
		block, err := lines.Block()
		if err != nil {
			return errors.Is(err, io.EOF)
		}
		s.linesBefore += int64(bytes.Count(block, []byte{'\n'}))
	}
}

// A locatedError already names its file.
type locatedError struct{ error }

func (e locatedError) Unwrap() error { return e.error }

// Reject reports a line as a bad row. It returns an error unless bad rows are tolerated.
func (s *Split) Reject(line int64, cause error) error {
	if err := s.mapper.Reject(func() string { return s.locate(line) }, cause); err != nil {
		return locatedError{err}
	}
	return nil
}

// Fail reports a fault at a line that --max-bad-rows cannot excuse.
func (s *Split) Fail(line int64, cause error) error {
	return locatedError{fmt.Errorf("%s: %w", s.locate(line), cause)}
}

// explain puts the file into an error, and tells a verb if reading the file unsplit may help.
func (s *Split) explain(err error, r *delimited.Reader) error {
	if err == nil || command.ClosedPipe(err) {
		return err
	}
	if at, ok := errors.AsType[*delimited.LineError](err); ok {
		err = s.Fail(at.Line, at.Err)
	}
	if _, ok := errors.AsType[locatedError](err); !ok {
		if strings.Contains(err.Error(), s.Name()) {
			return err
		}
		return fmt.Errorf("%s: %w", s.Name(), err)
	}
	if r != nil && s.isTaskInput() &&
		(errors.Is(err, delimited.ErrOpenQuote) && !s.isWholeFile() || !s.atTop() && s.mayStartInQuotes(r)) {
		return askUnsplit(err, "if a quoted field with a line break lies across the edge of this split")
	}
	return err
}

func askUnsplit(err error, why string) error {
	err = fmt.Errorf("%w; %s, run the job with -D %s=%s", err, why, UnsplitProperty, UnsplitSize)
	return command.WithStatus(StatusUnsplit, err)
}

// bytesAfter returns how much of the file follows the split, or false if that is not known.
func (s *Split) bytesAfter() (int64, bool) {
	task := s.mapper.Task
	c := codec.Of(task.InputFile)
	if !s.isTaskInput() || c != codec.None && c != codec.Bzip2 ||
		streaming.Property(UnsplitProperty) == UnsplitSize || streaming.Property("mapreduce.job.maps") == "1" {
		return 0, true
	}
	if path, ok := s.localPath(); ok {
		if info, err := os.Stat(path); err == nil {
			return max(info.Size()-task.Start-task.Length, 0), true
		}
	}
	return 0, false
}

// isWholeFile reports whether the split is known to be all of its file.
func (s *Split) isWholeFile() bool {
	after, known := s.bytesAfter()
	return s.atTop() && known && after == 0
}

func (s *Split) mayStartInQuotes(r *delimited.Reader) bool {
	file, ok := s.plainFile()
	if !ok || !r.Quotes() {
		return r.MayStartInQuotes()
	}
	defer file.Close()
	// The field would have opened shortly before the split's first line.
	start := s.mapper.Task.Start
	from := max(start-delimited.MaxQuoted, 0)
	lines := streaming.NewReader(io.NewSectionReader(file, from, math.MaxInt64-from), math.MaxInt32)
	defer lines.Close()
	for read := from; read <= start; {
		line, err := lines.Line()
		if err != nil || bytes.Count(line, []byte{'"'})%2 == 1 {
			return err == nil
		}
		read += int64(len(line)) + 1
	}
	return false
}
