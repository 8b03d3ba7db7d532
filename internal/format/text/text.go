// Package text is delimited text as a format. It applies a layout to a task's
// split, minding what Hadoop may have cut off at its edges, and finds one for a mapper that was given none.
package text

import (
	"cmp"
	"errors"

	"relstream/hadoop/streaming"
	"relstream/internal/base/command"
	"relstream/internal/base/report"
	"relstream/internal/base/streamargs"
	"relstream/internal/core/batch"
	"relstream/internal/format"
	"relstream/internal/format/delimited"
)

// Format reads a table of delimited text.
type Format struct {
	Layout delimited.Layout
	// EscapedFiles are those with escapes, where the table's other files have backslashes that are none.
	EscapedFiles []string

	sampled map[string]*input // by path: what a Sampler has begun to read
	escaped map[string]bool   // EscapedFiles, by their absolute paths
}

// An input is a split and its text.
type input struct {
	*format.Split
	source  *delimited.Source // while it is open
	escaped bool              // it is a part of an output folder that has escapes
	wide    bool              // it is UTF-16
}

// Read implements format.Reader. A table without lines is not read at all.
func (f *Format) Read(split *format.Split, consumer batch.Consumer) error {
	layout := f.Layout
	if layout.Width == 0 {
		return nil
	}
	in := cmp.Or(f.sampled[split.Path], &input{Split: split})
	in.Report = split.Report
	if err := in.open(layout.Encoding, layout.Exact); err != nil {
		return err
	}
	defer in.close()
	layout.Escaped = layout.Escaped || in.escaped || f.isEscaped(split)
	if err := in.watchEnd(&layout); err != nil {
		return in.explain(err, nil)
	}
	r := delimited.NewReader(in.source, &layout, in.AtTop())
	r.BadRow, r.Origin = in.badRow, origin{in.Split, r}
	var err error
	for err == nil && r.Next() {
		err = consumer(&r.Rows)
	}
	if err == nil {
		err = consumer(batch.EndOfFile)
	}
	count(in.Report.Counters, r.Tidied)
	return cmp.Or(in.CheckUnchanged(), in.explain(cmp.Or(err, r.Err()), r))
}

// ReadLines calls visit with each line of a split, counted from 1.
func ReadLines(split *format.Split, encoding string, visit func(number int64, line []byte) error) error {
	in := &input{Split: split}
	if err := in.open(encoding, false); err != nil {
		return err
	}
	defer in.close()
	err := in.source.Lines(visit)
	return cmp.Or(in.CheckUnchanged(), in.explain(err, nil))
}

func (f *Format) isEscaped(split *format.Split) bool {
	home := streamargs.Locate(split.Task.WorkingDir)
	if f.escaped == nil {
		f.escaped = map[string]bool{}
		for _, file := range f.EscapedFiles {
			f.escaped[home.Resolve(file).Path] = true
		}
	}
	return f.escaped[home.Resolve(split.Name()).Path]
}

// An origin finds the lines of a reader's rows.
type origin struct {
	split  *format.Split
	reader *delimited.Reader
}

func (o origin) Reject(row int, cause error) error { return o.split.Reject(o.reader.Line(row), cause) }

func (in *input) badRow(e *delimited.LineError) error {
	if errors.Is(e.Err, delimited.ErrSpareField) && streaming.Property(report.WidenProperty) != "" {
		return command.WithStatus(report.StatusWiden, in.Fail(e.Line, e.Err))
	}
	return in.Reject(e.Line, e.Err)
}

func count(counters map[string]int64, tidied delimited.Tidied) {
	counters[report.Headers] += tidied.Headers
	counters[report.Titles] += tidied.Titles
	counters[report.Comments] += tidied.Comments
	counters[report.Footers] += tidied.Footers
	counters[report.Empty] += tidied.Empty
	counters[report.Short] += tidied.Short
}

var errWideSplit = errors.New(
	"Hadoop cannot find the lines of UTF-16; convert the file with iconv -f utf-16 -t utf-8, or use a verb")

func (in *input) open(encoding string, exact bool) error {
	if in.source != nil {
		return nil
	}
	raw, err := in.Open()
	if err != nil {
		return err
	}
	if exact {
		in.source = delimited.NewSource(raw, true)
		return nil
	}
	text, err := delimited.Decode(raw, encoding, in.AtTop())
	if err == nil && text.Wide && in.IsTaskInput() {
		err = errWideSplit
	}
	in.source, in.wide = delimited.NewSource(text, false), text.Wide
	return in.explain(err, nil)
}

func (in *input) close() {
	in.Close()
	if in.source != nil {
		in.source.Close()
		in.source = nil
	}
}
