// Package codec decompresses files by their suffix, as Hadoop does.
package codec

import (
	"bufio"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
)

// A Codec is a compression format, named by its file suffix.
type Codec string

// The codecs that Hadoop knows. Snappy and LZ4 have Hadoop's own framing, which is not read here.
const (
	None    Codec = ""
	Gzip    Codec = ".gz"
	Deflate Codec = ".deflate"
	Bzip2   Codec = ".bz2"
	Zstd    Codec = ".zst"
	Snappy  Codec = ".snappy"
	LZ4     Codec = ".lz4"
)

// ZstdDecoder is set by importing package codec/zstd.
var ZstdDecoder = func(io.Reader) (io.ReadCloser, error) { return nil, errors.ErrUnsupported }

// Of returns the codec that a file's name calls for.
func Of(name string) Codec {
	switch c := Codec(strings.ToLower(path.Ext(name))); c {
	case Gzip, Deflate, Bzip2, Zstd, Snappy, LZ4:
		return c
	default:
		return None
	}
}

// Readable reports whether Decompress supports c.
func (c Codec) Readable() bool { return c != Snappy && c != LZ4 }

// Open opens a local file for its decompressed bytes.
func Open(name string) (io.ReadCloser, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	return Of(name).Decompress(file)
}

// Decompress returns the plain bytes of src, which it takes over.
func (c Codec) Decompress(src io.ReadCloser) (io.ReadCloser, error) {
	if c == None {
		return src, nil
	}
	plain, err := c.decoder(bufio.NewReaderSize(src, 64<<10))
	if err != nil {
		return nil, errors.Join(c.damaged(err), src.Close())
	}
	return &reader{c, plain, src}, nil
}

func (c Codec) decoder(src *bufio.Reader) (io.ReadCloser, error) {
	switch c {
	case Gzip:
		return gzip.NewReader(src)
	case Deflate:
		stream, err := zlib.NewReader(src)
		return &zlibStreams{stream, src}, err
	case Bzip2:
		return io.NopCloser(bzip2.NewReader(src)), nil
	case Zstd:
		return ZstdDecoder(src)
	default:
		return nil, errors.ErrUnsupported
	}
}

// zlibStreams reads one stream after another, as Hadoop does where cat has joined files.
type zlibStreams struct {
	io.ReadCloser
	src *bufio.Reader
}

func (z *zlibStreams) Read(p []byte) (int, error) {
	for {
		n, err := z.ReadCloser.Read(p)
		if !errors.Is(err, io.EOF) {
			return n, err
		}
		if _, err := z.src.Peek(1); err != nil {
			return n, err
		}
		if err := z.ReadCloser.(zlib.Resetter).Reset(z.src, nil); err != nil || n > 0 {
			return n, err
		}
	}
}

func (c Codec) damaged(err error) error {
	if errors.Is(err, errors.ErrUnsupported) && c == Zstd {
		return errors.New("a mapper does not read .zst files itself; pipe it through zstd -dc, or use localrun")
	} else if errors.Is(err, errors.ErrUnsupported) {
		return fmt.Errorf("%s files are not supported here; convert them with hadoop fs -text", c)
	}
	// Not wrapped: an early EOF must not pass for the end of the input.
	return fmt.Errorf("the %s data is truncated or corrupt (%s)", c, err.Error())
}

type reader struct {
	codec      Codec
	plain, src io.ReadCloser
}

func (r *reader) Read(p []byte) (int, error) {
	n, err := r.plain.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = r.codec.damaged(err)
	}
	return n, err
}

func (r *reader) Close() error {
	_ = r.plain.Close() // repeats what Read has reported
	return r.src.Close()
}
