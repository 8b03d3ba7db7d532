package tsv

import (
	"io"

	"relstream/hadoop/streaming"
	"relstream/internal/base/report"
	"relstream/internal/core/batch"
)

// Format is TSV as a task's result. ModeProperty says how it is escaped.
type Format struct {
	// Header, if not nil, comes before the first row.
	Header []string
}

// Write implements format.Writer.
func (f Format) Write(dst io.Writer, rows batch.Stream, r *report.Report) error {
	w := NewWriter(dst, Mode(streaming.Property(ModeProperty)))
	lacksHeader := f.Header != nil
	err := batch.AsLines(rows, func(lines []byte) error {
		if lacksHeader {
			lacksHeader = false
			if _, err := dst.Write(HeaderLine(f.Header)); err != nil {
				return err
			}
		}
		_, err := w.Write(lines)
		return err
	})
	if r.Supervised {
		r.Counters[report.Breaks], r.Counters[report.Lookalikes] = w.Breaks, w.Lookalikes
	}
	return err
}

func (Format) String() string { return "tsv" }
