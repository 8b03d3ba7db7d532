package input

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"relstream/internal/base/snapshot"
	"relstream/internal/format/codec"
)

// MaxSplits is the most map tasks that a job may have.
const MaxSplits = 200_000

var errTooManySplits = fmt.Errorf("the input gives more than the limit of %d splits; make them larger", MaxSplits)

// A Split is the input of one map task.
type Split struct {
	Path          string
	Start, Length int64
	Order         int // its place in the input, whereas tasks are numbered by size

	before *snapshot.Snapshot
}

// CheckFile returns an error if the split's file has been truncated or replaced since it was listed.
func (s Split) CheckFile() error { return s.before.Check() }

func (s Split) String() string {
	return fmt.Sprintf("%s, bytes %d to %d", s.Path, s.Start, s.Start+s.Length)
}

// Splits lists the input and returns its splits in the order of the map tasks.
func (s *Spec) Splits() ([]Split, error) {
	files, err := s.list()
	if err != nil {
		return nil, err
	}
	var total int64
	for _, f := range files {
		total += f.size
	}
	size := max(s.MinSize, min(total/max(s.Maps, 1), s.BlockSize), 1)
	var splits []Split
	for _, f := range files {
		first := len(splits)
		switch c := codec.Of(f.path); {
		case !c.Readable():
			err = fmt.Errorf("%s: input with the %s codec is not emulated", f.path, c)
		case s.Format == NLine && c != codec.None:
			err = fmt.Errorf("%s: NLineInputFormat on a compressed file is not emulated", f.path)
		case s.Format == NLine:
			splits, err = s.cutLines(splits, f)
		case c == codec.None || c == codec.Bzip2:
			splits = cut(splits, f, size)
		default:
			splits = append(splits, Split{Path: f.path, Length: f.size})
		}
		if len(splits) > MaxSplits {
			err = errTooManySplits
		}
		if err != nil {
			return nil, err
		}
		for i := first; i < len(splits); i++ {
			splits[i].before = f.before
		}
	}
	for i := range splits {
		splits[i].Order = i
	}
	slices.SortStableFunc(splits, func(a, b Split) int { return cmp.Compare(b.Length, a.Length) })
	return splits, nil
}

// cut lets the last split be up to a tenth larger than the others.
func cut(splits []Split, f file, size int64) []Split {
	var start int64
	for ; float64(f.size-start)/float64(size) > 1.1 && len(splits) <= MaxSplits; start += size {
		splits = append(splits, Split{Path: f.path, Start: start, Length: size})
	}
	return append(splits, Split{Path: f.path, Start: start, Length: f.size - start})
}

// cutLines ends each split one byte before its last line does, which is how the
// ordinary rule for split edges comes to give it exactly its lines.
func (s *Spec) cutLines(splits []Split, f file) ([]Split, error) {
	opened, err := os.Open(f.path)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	records := newRecords(opened, "", 0)
	var start, lines int64
	flush := func() {
		splits = append(splits, Split{Path: f.path, Start: start, Length: records.offset - 1 - start})
		start, lines = records.offset-1, 0
	}
	for len(splits) <= MaxSplits && records.Scan() {
		lines++
		if lines == s.LinesPerMap {
			flush()
		}
	}
	if lines > 0 {
		flush()
	}
	return splits, records.Err()
}

// edge returns where the first record after the delimiter at or beyond offset
// starts: the split that holds a delimiter owns the record that follows it. It
// looks no further than limit for the delimiter, and reports whether it found one.
func edge(f io.ReaderAt, offset, limit int64, delimiter string) (int64, bool, error) {
	const window = 4096
	overlap := int64(max(len(delimiter), 2))
	buf := make([]byte, window+overlap)
	for ; offset < limit; offset += window {
		n, err := f.ReadAt(buf, offset)
		if err != nil && !errors.Is(err, io.EOF) {
			return 0, false, err
		}
		if at, size := findDelimiter(buf[:n], delimiter); at >= 0 && at < window {
			return offset + int64(at+size), true, nil
		}
		if n <= window {
			return offset + int64(n), false, nil
		}
	}
	return offset, false, nil
}
