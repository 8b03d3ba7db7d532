package format

import (
	"cmp"
	"errors"
	"io"
	"os"
	"strings"

	"relstream/hadoop/streaming"
	"relstream/internal/base/report"
	"relstream/internal/base/snapshot"
	"relstream/internal/format/codec"
	"relstream/internal/format/pack"
)

// UnsplitProperty, set to UnsplitSize, gives each file to one mapper.
const (
	UnsplitProperty = "mapreduce.input.fileinputformat.split.minsize"
	UnsplitSize     = "1125899906842624"
)

// Stdin is the path of the standard input.
const Stdin = "-"

// A Split is what a Reader reads at once: a file, a file in a pack, or stdin, which in a task is part of a file.
type Split struct {
	Path string
	// Content, if not nil, is read in place of the file.
	Content io.Reader
	Task    streaming.Task
	Report  *report.Report

	file        io.Closer
	before      *snapshot.Snapshot
	linesBefore int64 // in the file, once counted
}

// IsTaskInput reports whether the split is what Hadoop feeds a mapper from a file that it names.
func (s *Split) IsTaskInput() bool { return s.Path == Stdin && s.Task.InputFile != "" }

// AtTop reports whether the split starts its file.
func (s *Split) AtTop() bool { return !s.IsTaskInput() || s.Task.Start == 0 }

// LocalPath returns the path of the split's file, if that is on this machine.
func (s *Split) LocalPath() (string, bool) {
	if s.IsTaskInput() {
		return s.Task.LocalPath()
	}
	return s.Path, s.Path != Stdin
}

// Name is the split's file, for messages.
func (s *Split) Name() string {
	if path, ok := s.LocalPath(); ok {
		return path
	}
	return cmp.Or(s.Task.InputFile, "stdin")
}

// Open returns the split's bytes, decompressed.
func (s *Split) Open() (io.Reader, error) {
	switch {
	case s.Content != nil:
		return s.Content, nil
	case s.Path == Stdin:
		return os.Stdin, nil
	case s.before == nil:
		s.before = snapshot.Take(s.Path)
	}
	file, err := codec.Open(s.Path)
	if err != nil {
		return nil, s.Blame(err)
	}
	s.file = file
	return file, nil
}

// Close undoes Open.
func (s *Split) Close() {
	if s.file != nil {
		_ = s.file.Close() // it was only read
		s.file = nil
	}
}

// CheckUnchanged returns an error if the file was truncated or replaced since it was first opened.
func (s *Split) CheckUnchanged() error { return s.before.Check() }

// PlainFile opens the local, uncompressed file of which a task's input is a part.
func (s *Split) PlainFile() (*os.File, bool) {
	path, ok := s.LocalPath()
	if !ok || !s.IsTaskInput() || codec.Of(path) != codec.None {
		return nil, false
	}
	file, err := os.Open(path)
	return file, err == nil
}

// BytesAfter returns how much of the file follows the split, or false if that is not known.
func (s *Split) BytesAfter() (int64, bool) {
	c := codec.Of(s.Task.InputFile)
	canBeSplit := c == codec.None || c == codec.Bzip2
	isUnsplit := streaming.Property(UnsplitProperty) == UnsplitSize || streaming.Property("mapreduce.job.maps") == "1"
	if !s.IsTaskInput() || !canBeSplit || isUnsplit {
		return 0, true
	}
	if path, ok := s.LocalPath(); ok {
		if info, err := os.Stat(path); err == nil {
			return max(info.Size()-s.Task.Start-s.Task.Length, 0), true
		}
	}
	return 0, false
}

// IsWholeFile reports whether the split is known to be all of its file.
func (s *Split) IsWholeFile() bool {
	after, known := s.BytesAfter()
	return s.AtTop() && known && after == 0
}

// EachFile calls visit with the split or, if that is a pack with the given marker, with each file in it.
func (s *Split) EachFile(marker pack.Marker, visit func(*Split) error) error {
	if marker == "" || !strings.HasSuffix(s.Name(), pack.Suffix) {
		return visit(s)
	}
	raw, err := s.Open()
	if err != nil {
		return err
	}
	defer s.Close()
	files := pack.NewReader(raw, marker)
	for {
		name, err := files.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return s.Blame(err)
		}
		if err := visit(&Split{Path: name, Content: files, Task: s.Task, Report: s.Report}); err != nil {
			return err
		}
	}
}
