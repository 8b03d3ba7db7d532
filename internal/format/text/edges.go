package text

import (
	"bytes"
	"errors"
	"io"
	"math"

	"relstream/hadoop/streaming"
	"relstream/internal/base/report"
	"relstream/internal/format"
	"relstream/internal/format/delimited"
	"relstream/internal/format/sniff"
)

// explain puts the file into an error, and tells a verb if reading the file unsplit may help.
func (in *input) explain(err error, r *delimited.Reader) error {
	if at, ok := errors.AsType[*delimited.LineError](err); ok {
		err = in.Fail(at.Line, at.Err)
	}
	if !format.IsLocated(err) || r == nil || !in.IsTaskInput() {
		return in.Blame(err)
	}
	mayEndInQuotes := errors.Is(err, delimited.ErrOpenQuote) && !in.IsWholeFile()
	if mayEndInQuotes || !in.AtTop() && in.mayStartInQuotes(r) {
		return format.AskUnsplit(err, "if a quoted field with a line break lies across the edge of this split")
	}
	return err
}

func (in *input) mayStartInQuotes(r *delimited.Reader) bool {
	file, ok := in.PlainFile()
	if !ok {
		return r.MayStartInQuotes()
	}
	defer file.Close()
	if !r.Quotes() {
		return false
	}
	// The field would have opened shortly before the split's first line.
	start := in.Task.Start
	from := max(start-delimited.MaxQuoted, 0)
	lines := streaming.NewReader(io.NewSectionReader(file, from, math.MaxInt64-from), math.MaxInt32)
	defer lines.Close()
	for read := from; read <= start; {
		line, err := lines.Line()
		if err != nil {
			return false
		}
		if bytes.Count(line, []byte{'"'})%2 == 1 {
			return true
		}
		read += int64(len(line)) + 1
	}
	return false
}

// watchEnd has the source leave out a footer that the layout knows only by its length, or not at all.
func (in *input) watchEnd(l *delimited.Layout) error {
	after, known := in.BytesAfter()
	endsFile := known && after == 0
	switch {
	case l.Footer == 0 || after > delimited.EndBytes:
		return nil
	case l.Footer > 0 && !endsFile:
		return format.AskUnsplit(errors.New("--footer needs to know where the file ends"), "for that")
	}
	in.source.HoldEnd(max(l.Footer, 0), func(last [][]byte, whole bool) (int, error) {
		n, err := in.countFooter(l, last, whole, endsFile)
		for _, line := range last[len(last)-n:] {
			if !delimited.IsEmptyLine(line) {
				in.Report.Counters[report.Footers]++
			}
		}
		return n, err
	})
	return nil
}

// countFooter returns how many of the split's last lines are no rows. If whole, they are all its lines.
func (in *input) countFooter(l *delimited.Layout, last [][]byte, whole, endsFile bool) (int, error) {
	unsure := format.AskUnsplit(errors.New("this split may end in a footer"), "to find out")
	if l.Footer > 0 {
		n, enough := delimited.LastLines(last, l.Footer)
		if !enough && !in.AtTop() {
			return 0, unsure
		}
		return n, nil
	}
	n, err := sniff.CountFooter(l, last, whole && in.IsWholeFile())
	switch {
	case !endsFile && (n > 0 || err != nil):
		return 0, unsure
	case err != nil:
		return 0, err
	}
	return n, nil
}
