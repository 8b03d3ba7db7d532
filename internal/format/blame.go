package format

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"strings"

	"relstream/hadoop/streaming"
	"relstream/internal/base/command"
	"relstream/internal/base/report"
)

// A locatedError names a line of its file.
type locatedError struct{ error }

func (e locatedError) Unwrap() error { return e.error }

// IsLocated reports whether an error comes from Reject or Fail.
func IsLocated(err error) bool {
	_, ok := errors.AsType[locatedError](err)
	return ok
}

// Reject reports a line of the split, counted from 1, as a bad row. It returns an error unless those are tolerated.
func (s *Split) Reject(line int64, cause error) error {
	if err := s.Report.Reject(func() string { return s.locate(line) }, cause); err != nil {
		return locatedError{err}
	}
	return nil
}

// Fail reports a fault at a line that --max-bad-rows cannot excuse.
func (s *Split) Fail(line int64, cause error) error {
	return locatedError{fmt.Errorf("%s: %w", s.locate(line), cause)}
}

// Blame puts the split's file into an error that was met while reading it, unless that is about the output.
func (s *Split) Blame(err error) error {
	failed, isAboutFile := errors.AsType[*fs.PathError](err)
	isAboutOutput := isAboutFile && failed.Path == os.Stdout.Name()
	if err == nil || isAboutOutput || IsLocated(err) || strings.Contains(err.Error(), s.Name()) {
		return err
	}
	return fmt.Errorf("%s: %w", s.Name(), err)
}

// AskUnsplit tells the user, and a verb, that an error may go away if each file is read whole.
func AskUnsplit(err error, why string) error {
	err = fmt.Errorf("%w; %s, run the job with -D %s=%s", err, why, UnsplitProperty, UnsplitSize)
	return command.WithStatus(report.StatusUnsplit, err)
}

// locate says where a line of the split is in its file.
func (s *Split) locate(line int64) string {
	if s.AtTop() || s.countLinesBefore() {
		return fmt.Sprintf("%s, line %d", s.Name(), s.linesBefore+line)
	}
	return fmt.Sprintf("%s, line %d after byte offset %d", s.Name(), line, s.Task.Start)
}

func (s *Split) countLinesBefore() bool {
	if s.linesBefore > 0 {
		return true
	}
	file, ok := s.PlainFile()
	if !ok {
		return false
	}
	defer file.Close()
	// The line that holds the split's first byte is the last of the split before.
	lines := streaming.NewReader(io.LimitReader(file, s.Task.Start+1), math.MaxInt32)
	defer lines.Close()
	for {
		block, err := lines.Block()
		if err != nil {
			return errors.Is(err, io.EOF)
		}
		s.linesBefore += int64(bytes.Count(block, []byte{'\n'}))
	}
}
