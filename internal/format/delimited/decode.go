package delimited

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
)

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

// CheckEncoding returns an error unless Decode knows an encoding's name.
func CheckEncoding(name string) error {
	_, err := lookUpEncoding(name)
	return err
}

func lookUpEncoding(name string) (encoding.Encoding, error) {
	otherNames := strings.NewReplacer("latin-", "latin", "utf16", "utf-16", "cp936", "gbk")
	found, err := htmlindex.Get(otherNames.Replace(strings.ToLower(name)))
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
	control := slices.ContainsFunc(start, func(c byte) bool {
		return c == 0 || c > 1 && c < ' ' && c != '\t' && c != '\n' && c != '\r'
	})
	for _, format := range binaryFormats {
		isUnmistakable := len(format.magic) > 3 && format.magic != "PAR1"
		if bytes.HasPrefix(start, []byte(format.magic)) && (control || isUnmistakable) {
			return fmt.Errorf("this is not a text table but %s", format.what)
		}
	}
	if looksLikeUTF16(start) {
		return errors.New("this looks like UTF-16 without a byte order mark; give --encoding utf-16le or utf-16be")
	}
	return nil
}

// looksLikeUTF16 reports whether every other one of the first bytes is zero.
func looksLikeUTF16(start []byte) bool {
	if len(start) < 8 || (start[0] == 0) == (start[1] == 0) {
		return false
	}
	evenAreZero := start[0]|start[2]|start[4]|start[6] == 0
	oddAreZero := start[1]|start[3]|start[5]|start[7] == 0
	return evenAreZero != oddAreZero
}
