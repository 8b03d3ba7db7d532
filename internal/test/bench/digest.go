//go:build bench

package main

import (
	"bytes"
	"errors"
	"hash/maphash"
	"io"
	"math"
	"os"
	"path/filepath"
	"strconv"

	"relstream/hadoop/streaming"
)

// A digester gives a number for a line that does not depend on what may differ
// between engines. The sum over all lines does not depend on their order either.
type digester func(line []byte) uint64

var seed = maphash.MakeSeed()

// fields takes commas for tabs, and passes over the header that some peers repeat.
func fields(line []byte) uint64 {
	if bytes.HasPrefix(line, []byte("item,")) || bytes.HasPrefix(line, []byte("id,")) {
		return 0
	}
	for i, c := range line {
		if c == ',' {
			line[i] = '\t'
		}
	}
	return maphash.Bytes(seed, bytes.TrimSuffix(line, []byte{'\t'}))
}

// lists takes a key's values in any order.
func lists(line []byte) uint64 {
	key, values := streaming.Cut(line)
	sum := uint64(1)
	for value := range bytes.SplitSeq(values, []byte{','}) {
		sum += maphash.Bytes(seed, value)
	}
	return sum * (maphash.Bytes(seed, key) | 1)
}

// means takes the last field to six places, since the peer's is a float. The offset keeps it off exact halves.
func means(line []byte) uint64 {
	tab := bytes.LastIndexByte(line, '\t')
	mean, _ := strconv.ParseFloat(string(line[tab+1:]), 64) // what is no number will not agree
	return maphash.Bytes(seed, line[:tab+1]) * (2*uint64(math.Floor(mean*1e6+0.3183)) + 1)
}

// digestOf adds up the lines of a file, or of a folder's parts.
func digestOf(path string, digest digester) (sum uint64, err error) {
	parts, _ := filepath.Glob(path + "/part-*") // none if it is a file
	if parts == nil {
		parts = []string{path}
	}
	for _, part := range parts {
		file, err := os.Open(part)
		if err != nil {
			return 0, err
		}
		lines := streaming.NewReader(file, math.MaxInt32)
		var line []byte
		for line, err = lines.Line(); err == nil; line, err = lines.Line() {
			sum += digest(line)
		}
		_ = file.Close() // it was only read
		if !errors.Is(err, io.EOF) {
			return 0, err
		}
	}
	if sum == 0 {
		return 0, errors.New("it has no rows")
	}
	return sum, nil
}
