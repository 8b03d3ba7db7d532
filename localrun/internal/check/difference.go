package check

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"relstream/hadoop/streaming"
	"relstream/internal/core/extsort"
	"relstream/internal/format/codec"
)

const (
	sortMemory = 128 << 20
	shownLines = 5
	shownBytes = 200
)

// difference compares two sets of parts as multisets of lines. It returns a few
// of the lines that only one has, or "" if there are none.
func difference(ctx context.Context, first, second []string) (string, error) {
	sorter := extsort.NewSorter(sortMemory)
	defer sorter.Close()
	for side, parts := range [][]string{first, second} {
		for _, part := range parts {
			if err := cmp.Or(context.Cause(ctx), addLines(sorter, part, byte(side))); err != nil {
				return "", err
			}
		}
	}
	sorter.Sort()
	var counts [2]int
	var shown [2]strings.Builder
	var line []byte
	surplus := 0 // of line, in the second
	settle := func() {
		side := min(max(surplus, 0), 1)
		for range max(surplus, -surplus) {
			counts[side]++
			if counts[side] <= shownLines {
				fmt.Fprintf(&shown[side], "\n  %s", line[:min(len(line), shownBytes)])
			}
		}
	}
	for record, n, ok := sorter.Next(); ok; record, n, ok = sorter.Next() {
		if !bytes.Equal(record[:n], line) {
			settle()
			line, surplus = append(line[:0], record[:n]...), 0
		}
		surplus += 2*int(record[n]) - 1
	}
	settle()
	if counts == [2]int{} {
		return "", sorter.Err()
	}
	return fmt.Sprintf("Lines only in the first run (%d):%s\nLines only in this run (%d):%s",
		counts[0], &shown[0], counts[1], &shown[1]), sorter.Err()
}

// addLines adds each line of a part as a key, with its side as the value.
func addLines(sorter *extsort.Sorter, part string, side byte) error {
	file, err := codec.Open(part)
	if err != nil {
		return err
	}
	defer file.Close()
	var record []byte
	for lines := streaming.NewReader(file, math.MaxInt32); ; {
		line, err := lines.Line()
		if errors.Is(err, io.EOF) {
			return sorter.Err()
		} else if err != nil {
			return err
		}
		record = append(append(record[:0], line...), side)
		sorter.Add(record, len(line))
	}
}
