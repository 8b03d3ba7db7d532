package engine

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/bits"

	"relstream/hadoop/streaming"
	"relstream/internal/extsort"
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
	run    *extsort.RunWriter // in place of those two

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
	for c.buffer.Len() >= c.SpillRecords || !c.buffer.Add(partition, record, sortLen) {
		if err := c.spill(); err != nil {
			return err
		}
	}
	return nil
}

func (c *collector) readLines(stdout io.Reader, format jobconf.Stream) error {
	lines, separator := streaming.NewReader(stdout, input.MaxRecord), []byte(format.Separator)
	asItIs := !format.KeyOnly && bytes.Equal(separator, c.separator) && c.mismatch == nil
	plain := asItIs && format.Separator == "\t" && format.KeyFields == 1
	for {
		block, err := lines.Block()
		if errors.Is(err, io.EOF) {
			return nil
		} else if errors.Is(err, streaming.ErrLineTooLong) {
			return fmt.Errorf("it wrote a line longer than the shuffle's limit of %d MiB", input.MaxRecord>>20)
		}
		for len(block) > 0 && err == nil {
			var size, end int
			if plain {
				size, end = cutPlain(block)
			} else if size, end = bytes.IndexByte(block, '\n'), -1; !format.KeyOnly {
				end = keyEnd(block[:size], separator, format.KeyFields)
			}
			switch line := block[:size]; {
			case end >= 0 && asItIs:
				err = c.add(block[:size+1], end)
			case end >= 0:
				err = c.put(line[:end], line[end+len(separator):])
			case format.KeyOnly:
				err = c.put(line, nil)
			default:
				err = c.put(line, line[size:])
			}
			block = block[size+1:]
		}
		if err != nil {
			return err
		}
	}
}

// cutPlain finds the first line's LF and its first tab, or -1. Most lines are
// short enough that a word at a time beats two calls of IndexByte.
func cutPlain(block []byte) (size, tab int) {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	find := func(word uint64, c byte) uint64 {
		word ^= ones * uint64(c)
		return (word - ones) &^ word & highs // exact up to its lowest bit
	}
	start := block[:16]
	low, high := binary.LittleEndian.Uint64(start), binary.LittleEndian.Uint64(start[8:])
	first := func(c byte) int {
		i := bits.TrailingZeros64(find(low, c))
		return (i + bits.TrailingZeros64(find(high, c))&-(i>>6)) / 8
	}
	if size = first('\n'); size == 16 {
		size += bytes.IndexByte(block[16:], '\n')
	}
	if tab = first('\t'); tab == 16 && size > 16 {
		if tab = bytes.IndexByte(block[16:size], '\t'); tab >= 0 {
			tab += 16
		}
	} else if tab >= size {
		tab = -1
	}
	return size, tab
}
