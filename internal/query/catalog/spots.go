package catalog

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"math/rand/v2"
	"os"

	"relstream/internal/base/report"
	"relstream/internal/core/batch"
	"relstream/internal/format"
)

// visitRows calls visit with the rows of the start of a table's file, and reports whether it got to the end.
// Bad rows are passed over; the job will report them.
func visitRows(t *Table, content io.Reader, visit func(*batch.Rows)) bool {
	split := &format.Split{Path: t.Path, Content: content, Report: report.New()}
	split.Report.TolerateBadRows()
	err := t.sampleReader().Read(split, batch.AsFields(func(rows *batch.Rows) error {
		for i := range rows.Len() {
			rows.Seek(i)
			visit(rows)
		}
		return nil
	}))
	return err == nil
}

// VisitHeads calls visit with the first rows of some of a table's files.
func (c *Catalog) VisitHeads(ctx context.Context, t *Table, visit func(*batch.Rows)) error {
	const most, leastSize, totalSize = 256, 4 << 10, 256 << 10
	if err := c.FetchHeads(ctx, t); err != nil {
		return err
	}
	files := c.store.toSample(t)
	for i := 0; i < len(files); i += max(len(files)/most, 1) {
		r, err := c.store.open(ctx, files[i].File)
		if err != nil {
			return err
		}
		visitRows(t, io.LimitReader(r, max(totalSize/int64(len(files)), leastSize)), visit)
		_ = r.Close() // it was only read
	}
	return nil
}

// FetchHeads copies at once what VisitHeads would fetch for each of some tables.
func (c *Catalog) FetchHeads(ctx context.Context, tables ...*Table) error {
	var heads []Copy
	for _, t := range tables {
		heads = append(heads, c.store.toSample(t)...)
	}
	return c.store.fetch(ctx, heads)
}

// VisitSpots calls visit with rows from so many spots all over a table, and reports whether those
// are its whole. It returns false for ok if the table cannot be sampled so.
func (c *Catalog) VisitSpots(t *Table, spots int, visit func(*batch.Rows)) (whole, ok bool) {
	lines, whole, ok := c.store.readSpots(t, int64(spots))
	// Where a row can take several lines, a line from the middle of the file says little.
	linesAreRows := whole || t.Exact || !t.Breaks
	return whole, ok && linesAreRows && visitRows(t, bytes.NewReader(lines), visit)
}

const (
	spotSize     = 256
	maxSpotLines = 64 << 20
)

// readSpots returns the lines that start within some small spots, one in each
// stretch of a table. So every line is as likely to be taken, whatever its
// length and its file. It returns false if not all files are here as plain text.
func (s *store) readSpots(t *Table, spots int64) (lines []byte, whole, ok bool) {
	sampler := spotSampler{stretch: max(SizeOf(t)/spots, spotSize), random: rand.New(rand.NewPCG(1, 1))}
	sampler.nextSpot()
	for _, file := range t.files {
		if isEmpty(file) {
			continue
		}
		if path, isPlain := s.plainPath(file); !isPlain || sampler.read(path) != nil || sampler.Len() > maxSpotLines {
			return nil, false, false
		}
	}
	return sampler.Bytes(), sampler.stretch == spotSize, true
}

// A spotSampler collects lines. Its places count from the start of the file that comes next.
type spotSampler struct {
	bytes.Buffer
	stretch          int64
	random           *rand.Rand
	spot, stretchEnd int64
}

func (s *spotSampler) nextSpot() {
	s.spot = s.stretchEnd + s.random.Int64N(s.stretch-spotSize+1)
	s.stretchEnd += s.stretch
}

func (s *spotSampler) read(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	lines := bufio.NewReaderSize(nil, 4*spotSize)
	for s.spot < info.Size() && s.Len() <= maxSpotLines {
		from := max(s.spot-1, 0) // a line starts after the end of another
		lines.Reset(io.NewSectionReader(file, from, maxSpotLines))
		s.takeLines(lines, s.spot > 0, s.spot+spotSize-from)
		if s.spot+spotSize > info.Size() { // it goes on in the next file
			break
		}
		s.nextSpot()
	}
	s.spot, s.stretchEnd = s.spot-info.Size(), s.stretchEnd-info.Size()
	return nil
}

// takeLines takes those that start within so many bytes.
func (s *spotSampler) takeLines(lines *bufio.Reader, skipsFirst bool, within int64) {
	if skipsFirst {
		rest, _ := lines.ReadSlice('\n') // if it is longer than the buffer, no line starts in the spot
		within -= int64(len(rest))
	}
	for within > 0 {
		line, err := lines.ReadBytes('\n')
		within -= int64(len(line))
		if len(line) > 0 {
			s.Write(bytes.TrimSuffix(line, []byte{'\n'}))
			s.WriteByte('\n')
		}
		if err != nil {
			return
		}
	}
}
