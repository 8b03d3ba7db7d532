package engine

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"relstream/hadoop/streaming"
	"relstream/internal/core/extsort"
	"relstream/internal/core/simd"
	"relstream/localrun/internal/input"
	"relstream/localrun/internal/jobconf"
)

// A collector is a sink for the shuffle: a mapper's, which sorts and spills, or
// a combiner's, whose output goes into a run as it comes.
type collector struct {
	*layout
	mismatch error

	buffer *extsort.Buffer
	spill  func() error
	alone  func(partition int, record []byte, sortLen int) error // if set, stores a large record as a spill of its own
	run    *extsort.RunWriter                                    // in place of those three

	count        int64
	line, record []byte
}

func (c *collector) records() int64 { return c.count }

func (c *collector) put(key, value []byte) error {
	if c.mismatch != nil {
		return c.mismatch
	}
	c.line = c.appendLine(c.line[:0], key, value)
	return c.add(c.line, len(key))
}

// add takes a line that is already as the layout wants it.
func (c *collector) add(line []byte, keyLen int) error {
	c.count++
	record, sortLen := line, keyLen
	if c.sortKeys {
		c.record, sortLen = c.appendRecord(c.record[:0], line, keyLen)
		record = c.record
	}
	if c.run != nil {
		c.run.Add(record, sortLen)
		return nil
	}
	partition := c.partition(line[:keyLen])
	if len(record) >= extsort.LargeRecord && c.alone != nil {
		return c.alone(partition, record, sortLen)
	}
	for c.buffer.Len() >= c.SpillRecords || !c.buffer.Add(partition, record, sortLen) {
		if err := c.spill(); err != nil {
			return err
		}
	}
	return nil
}

func (c *collector) readLines(stdout io.Reader, format jobconf.Stream) error {
	lines, separator := streaming.NewReader(stdout, input.MaxRecord), []byte(format.Separator)
	defer lines.Close()
	asItIs := !format.KeyOnly && bytes.Equal(separator, c.separator) && c.mismatch == nil
	plain := asItIs && format.Separator == "\t" && format.KeyFields == 1
	for {
		line, err := lines.Line()
		if err != nil {
			return endOfLines(err)
		}
		end := -1
		if plain {
			end = simd.IndexByte(line, '\t')
		} else if !format.KeyOnly {
			end = keyEnd(line, separator, format.KeyFields)
		}
		switch {
		case end >= 0 && asItIs:
			err = c.add(line[:len(line)+1], end) // with its LF
		case end >= 0:
			err = c.put(line[:end], line[end+len(separator):])
		case format.KeyOnly:
			err = c.put(line, nil)
		default:
			err = c.put(line, line[len(line):])
		}
		if err != nil {
			return err
		}
	}
}

func endOfLines(err error) error {
	switch {
	case errors.Is(err, io.EOF):
		return nil
	case errors.Is(err, streaming.ErrLineTooLong):
		return fmt.Errorf("it wrote a line longer than the shuffle's limit of %d MiB", input.MaxRecord>>20)
	}
	return err
}
