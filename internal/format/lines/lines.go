// Package lines is the formats that only our own tasks read: rows exactly as operators pass them to each other.
package lines

import (
	"bytes"
	"errors"
	"io"
	"math"

	"relstream/hadoop/streaming"
	"relstream/internal/base/report"
	"relstream/internal/core/batch"
	"relstream/internal/core/value"
	"relstream/internal/format"
)

// Shuffle is what a mapper writes for its reducer. The first field of a row is Hadoop's key.
type Shuffle struct{}

// Write implements format.Writer.
func (Shuffle) Write(dst io.Writer, rows batch.Stream, _ *report.Report) error {
	return batch.AsLines(rows, func(lines []byte) error {
		_, err := dst.Write(lines)
		return err
	})
}

func (Shuffle) String() string { return "to the shuffle" }

// Interim is the files that one stage leaves for another.
type Interim struct{}

// Write implements format.Writer.
func (Interim) Write(dst io.Writer, rows batch.Stream, _ *report.Report) error {
	atTop := true
	return batch.AsLines(rows, func(lines []byte) error {
		if atTop && bytes.HasPrefix(lines, []byte("\ufeff")) { // which Hadoop would take off the file
			if _, err := dst.Write(value.AppendLiteralMark(nil)); err != nil {
				return err
			}
		}
		atTop = false
		_, err := dst.Write(lines)
		return err
	})
}

func (Interim) String() string { return "for a later stage" }

// Read implements format.Reader.
func (Interim) Read(split *format.Split, consumer batch.Consumer) error {
	raw, err := split.Open()
	if err != nil {
		return err
	}
	defer split.Close()
	lines := streaming.NewReader(raw, math.MaxInt32)
	defer lines.Close()
	var rows batch.Rows
	for {
		rows.Lines, err = lines.Block()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return split.Blame(err)
		}
		if err := consumer(&rows); err != nil {
			return err
		}
	}
}
