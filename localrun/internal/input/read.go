package input

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strconv"
	"strings"

	"relstream/hadoop/streaming"
	"relstream/internal/format/codec"
)

const byteOrderMark = "\ufeff"

// A Reader reads the records that a split owns.
type Reader struct {
	spec   *Spec
	data   *bufio.Reader
	offset int64 // of data's first byte
	closer io.Closer
}

// Open starts reading a split.
func (s *Spec) Open(split Split) (*Reader, error) {
	r := &Reader{spec: s, closer: io.NopCloser(nil)}
	var data io.Reader = strings.NewReader("")
	switch {
	case codec.Of(split.Path) == codec.None:
		f, err := os.Open(split.Path)
		if err != nil {
			return nil, err
		}
		from, to, err := s.owned(f, split)
		if err != nil {
			return nil, errors.Join(err, f.Close())
		}
		data, r.offset, r.closer = io.NewSectionReader(f, from, to-from), from, f
	case split.Start == 0: // the first split of a bzip2 file reads all of it
		f, err := codec.Open(split.Path)
		if err != nil {
			return nil, err
		}
		data, r.closer = f, f
	}
	r.data = bufio.NewReader(data)
	if start, err := r.data.Peek(8); r.offset == 0 && bytes.HasPrefix(start, []byte("SEQ\x06")) {
		return nil, errors.Join(errors.New("this is a SequenceFile, which is not emulated"), r.Close())
	} else if err != nil && !errors.Is(err, io.EOF) {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

// owned returns the bytes of the records that belong to a split.
func (s *Spec) owned(f *os.File, split Split) (from, to int64, err error) {
	end := split.Start + split.Length
	if split.Start > 0 {
		var found bool
		if from, found, err = edge(f, split.Start, end, s.Delimiter); err != nil || !found {
			return 0, 0, err
		}
	}
	to, _, err = edge(f, end, math.MaxInt64, s.Delimiter)
	return from, max(from, to), err
}

// Close releases the file.
func (r *Reader) Close() error { return r.closer.Close() }

// Lines returns the records as lines ending in LF, or false if they are not
// plain lines. It costs nothing for each line, and holds none whole.
func (r *Reader) Lines() (io.Reader, bool) {
	if r.spec.Delimiter != "" || r.spec.Format == KeyValue {
		return nil, false
	}
	if start, _ := r.data.Peek(len(byteOrderMark)); r.offset == 0 && string(start) == byteOrderMark {
		_, _ = r.data.Discard(len(byteOrderMark)) // they were just peeked
	}
	return streaming.NormalizeEndings(r.data), true
}

// Each calls visit with each record's key and value. Unless the format finds a
// key in the line, the key is the record's byte offset in decimal.
func (r *Reader) Each(visit func(key, value []byte) error) error {
	records := newRecords(r.data, r.spec.Delimiter, r.offset)
	var key []byte
	for offset := records.offset; records.Scan(); offset = records.offset {
		value := records.Bytes()
		if offset == 0 {
			hasOnlyMark := string(value) == byteOrderMark && records.offset == int64(len(byteOrderMark))
			if hasOnlyMark { // and no line ending after it
				continue
			}
			value = bytes.TrimPrefix(value, []byte(byteOrderMark))
		}
		if r.spec.Format == KeyValue {
			key, value, _ = bytes.Cut(value, []byte{r.spec.KeySeparator})
		} else {
			key = strconv.AppendInt(key[:0], offset, 10)
		}
		if err := visit(key, value); err != nil {
			return err
		}
	}
	return records.Err()
}

// MaxRecord is the longest record that is ever held whole.
const MaxRecord = 1 << 30

// records cuts text at a delimiter and keeps count of the bytes.
type records struct {
	*bufio.Scanner
	offset int64 // of the next record
}

func newRecords(src io.Reader, delimiter string, offset int64) *records {
	r := &records{bufio.NewScanner(src), offset}
	r.Buffer(make([]byte, 64<<10), MaxRecord)
	searched := 0
	r.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		at, size := findDelimiter(data[searched:], delimiter)
		mayGoOn := delimiter == "" && searched+at == len(data)-1 && at >= 0 && data[len(data)-1] == '\r'
		if !atEOF && (at < 0 || mayGoOn) || len(data) == 0 {
			searched = max(len(data)-max(len(delimiter), 1), 0)
			if len(data) >= MaxRecord {
				return 0, nil, fmt.Errorf("a record is longer than the limit of %d MiB", MaxRecord>>20)
			}
			return 0, nil, nil
		}
		if at < 0 { // the last record needs no delimiter
			at = len(data)
		} else {
			at += searched
		}
		searched, r.offset = 0, r.offset+int64(at+size)
		return at + size, data[:at], nil
	})
	return r
}

// findDelimiter returns where the first delimiter is, or -1, and its length.
func findDelimiter(data []byte, delimiter string) (at, size int) {
	if delimiter != "" {
		at = bytes.Index(data, []byte(delimiter))
		if at < 0 {
			return -1, 0
		}
		return at, len(delimiter)
	}
	for i, c := range data {
		if c == '\r' && i+1 < len(data) && data[i+1] == '\n' {
			return i, 2
		} else if c == '\r' || c == '\n' {
			return i, 1
		}
	}
	return -1, 0
}
