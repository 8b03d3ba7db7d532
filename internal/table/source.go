package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"relstream/hadoop/streaming"
)

var errLongLine = fmt.Errorf("the line is longer than the limit of %d MiB", MaxLine>>20)

// The head of a table is its first headLines lines, or fewer if they are long.
const (
	headLines = 1000
	headBytes = 256 << 10
)

// A Source is a table's text, whose head can be looked at before it is read.
type Source struct {
	lines *streaming.Reader
	held  []byte // read for the head
	err   error  // what came after held
}

// NewSource returns a Source for text that Decode has seen. An exact one is a verb's output.
func NewSource(text io.Reader, exact bool) *Source {
	if exact {
		return &Source{lines: streaming.NewReader(text, maxExactLine)}
	}
	return &Source{lines: streaming.NewReader(text, MaxLine)}
}

// A Head is the first lines of a file or split.
type Head struct {
	Lines [][]byte
}

// First returns a copy of up to n lines, which keeps no more memory than they need.
func (h Head) First(n int) Head {
	lines := slices.Clone(h.Lines[:min(n, len(h.Lines))])
	for i, line := range lines {
		lines[i] = bytes.Clone(line)
	}
	return Head{lines}
}

// Head returns the first lines. They will still be read.
func (s *Source) Head() (Head, error) {
	for count := 0; s.err == nil && count <= headLines && (len(s.held) < headBytes || count < 3); {
		var block []byte
		block, s.err = s.read()
		s.held = append(s.held, block...)
		count += bytes.Count(block, []byte{'\n'})
	}
	s.held = slices.Grow(s.held, streaming.Slack)
	var head Head
	rest := s.held
	for len(rest) > 0 && len(head.Lines) < headLines && (len(s.held)-len(rest) < headBytes || len(head.Lines) < 3) {
		var line []byte
		line, rest, _ = bytes.Cut(rest, []byte{'\n'})
		head.Lines = append(head.Lines, bytes.TrimPrefix(line, []byte(byteOrderMark)))
	}
	if s.err != nil && !errors.Is(s.err, io.EOF) {
		return head, s.err
	}
	return head, nil
}

func (s *Source) block() ([]byte, error) {
	if held := s.held; len(held) > 0 {
		s.held = nil
		return held, nil
	}
	if s.err != nil {
		return nil, s.err
	}
	return s.read()
}

func (s *Source) read() ([]byte, error) {
	block, err := s.lines.Block()
	if errors.Is(err, streaming.ErrLineTooLong) {
		err = errLongLine
	}
	return block, err
}

// Text is a file's bytes made ready for cutting into lines.
type Text struct {
	io.Reader
	// Wide is set for UTF-16, whose lines Hadoop cannot find.
	Wide bool
	// Marked is set if the file starts with a byte order mark, which overrules any encoding.
	Marked bool
}

// Decode returns src in UTF-8 if encodingName or a byte order mark says what it
// is in, and else as it is. At the top of a file it refuses what is not text.
func Decode(src io.Reader, encodingName string, atTop bool) (Text, error) {
	buffered := bufio.NewReader(src)
	start, err := buffered.Peek(512)
	if err != nil && !errors.Is(err, io.EOF) {
		return Text{}, err
	}
	text := Text{Reader: buffered}
	if atTop {
		text.Wide = bytes.HasPrefix(start, []byte("\xff\xfe")) || bytes.HasPrefix(start, []byte("\xfe\xff"))
		text.Marked = text.Wide || bytes.HasPrefix(start, []byte(byteOrderMark))
	}
	from := encoding.Nop
	switch {
	case text.Marked:
	case encodingName != "":
		if from, err = lookUpEncoding(encodingName); err != nil {
			return text, err
		}
		text.Wide = strings.HasPrefix(strings.ToLower(fmt.Sprint(from)), "utf-16")
	case atTop:
		if err := refuseBinary(start); err != nil {
			return text, err
		}
	}
	if text.Wide || from != encoding.Nop {
		text.Reader = transform.NewReader(buffered, unicode.BOMOverride(from.NewDecoder()))
	}
	return text, nil
}

func lookUpEncoding(name string) (encoding.Encoding, error) {
	found, err := htmlindex.Get(strings.NewReplacer("latin-", "latin", "utf16", "utf-16", "cp936", "gbk").Replace(strings.ToLower(name)))
	if err != nil {
		return nil, fmt.Errorf("unknown encoding %q; try gbk, latin1, windows-1252, shift_jis or utf-16le", name)
	}
	return found, nil
}

const exportAsText = "; export it as CSV or TSV"

var binaryFormats = []struct{ magic, what string }{
	{"PK\x03\x04", "a zip archive or an Excel workbook (xlsx)" + exportAsText},
	{"\xd0\xcf\x11\xe0", "an Excel workbook (xls)" + exportAsText},
	{"PAR1", "a Parquet file" + exportAsText},
	{"ORC", "an ORC file" + exportAsText},
	{"Obj\x01", "an Avro file" + exportAsText},
	{"ARROW1", "an Arrow file" + exportAsText},
	{"SQLite format 3", "an SQLite database" + exportAsText},
	{"SEQ\x06", "a Hadoop SequenceFile; convert it with hadoop fs -text"},
	{"%PDF-", "a PDF document" + exportAsText},
	{"\x89PNG", "a PNG image"},
	{"\x7fELF", "a program"},
	{"\x1f\x8b", "gzip data; decompress it, or give it as a file whose name ends in .gz"},
	{"BZh", "bzip2 data; decompress it, or give it as a file whose name ends in .bz2"},
	{"\x28\xb5\x2f\xfd", "zstd data; decompress it, or give it as a file whose name ends in .zst"},
	{"\xfd7zXZ", "xz data; decompress it"},
}

// refuseBinary names well-known formats. A magic number counts only together
// with a control byte, since a table may well start with ORC.
func refuseBinary(start []byte) error {
	control := slices.ContainsFunc(start, func(c byte) bool { return c == 0 || c > 1 && c < ' ' && c != '\t' && c != '\n' && c != '\r' })
	for _, format := range binaryFormats {
		if bytes.HasPrefix(start, []byte(format.magic)) && (control || len(format.magic) > 3 && format.magic != "PAR1") {
			return fmt.Errorf("this is not a text table but %s", format.what)
		}
	}
	if len(start) >= 8 && (start[0] == 0) != (start[1] == 0) && start[0]|start[2]|start[4]|start[6] == 0 != (start[1]|start[3]|start[5]|start[7] == 0) {
		return errors.New("this looks like UTF-16 without a byte order mark; give --encoding utf-16le or utf-16be")
	}
	return nil
}

// Lines calls visit for each line, counted from 1, without any byte order mark.
func (s *Source) Lines(visit func(number int64, line []byte) error) error {
	for number := int64(1); ; {
		block, err := s.block()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, errLongLine):
			return &LineError{number, err}
		case err != nil:
			return err
		}
		for line := range bytes.Lines(block) {
			if err := visit(number, bytes.TrimPrefix(line[:len(line)-1], []byte(byteOrderMark))); err != nil {
				return err
			}
			number++
		}
	}
}
