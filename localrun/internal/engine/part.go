package engine

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/dsnet/compress/bzip2"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"

	"relstream/hadoop/streaming"
	"relstream/internal/core/simd"
	"relstream/internal/format/codec"
	"relstream/localrun/internal/jobconf"
)

// blockSize is how much is moved through a pipe at once.
const blockSize = 256 << 10

// A sink takes the records that a mapper, combiner or reducer gives.
type sink interface {
	// readLines takes a command's output.
	readLines(stdout io.Reader, format jobconf.Stream) error
	// put takes one record of a Java class. A nil value is NullWritable.
	put(key, value []byte) error
	records() int64
}

// A part is a sink that writes TextOutputFormat.
type part struct {
	*bufio.Writer
	separator  string
	file       *os.File
	compressor io.WriteCloser
	count      int64
}

// writePart calls write with the task's part, and returns how many records went into it.
func (t *task) writePart(write func(sink) error) (int64, error) {
	name := fmt.Sprintf("part-%05d%s", t.index, t.Output.Codec)
	file, err := os.Create(filepath.Join(t.outputDir, name))
	if err != nil {
		return 0, err
	}
	p := &part{separator: t.Output.Separator, file: file}
	if err = p.start(t.Output.Codec); err == nil {
		err = cmp.Or(write(p), p.Flush())
	}
	if p.compressor != nil {
		err = cmp.Or(err, p.compressor.Close())
	}
	err = cmp.Or(err, file.Close())
	if err == nil && t.Output.Lazy && p.count == 0 {
		return 0, os.Remove(file.Name())
	}
	t.part = filepath.Join(t.Output.Dir, name)
	return p.count, err
}

func (p *part) start(c codec.Codec) error {
	switch c {
	case codec.Gzip:
		p.compressor = gzip.NewWriter(p.file)
	case codec.Deflate:
		p.compressor = zlib.NewWriter(p.file)
	case codec.Bzip2:
		compressor, err := bzip2.NewWriter(p.file, nil)
		if err != nil {
			return err
		}
		p.compressor = compressor
	default:
		p.Writer = bufio.NewWriterSize(p.file, 64<<10)
		return nil
	}
	p.Writer = bufio.NewWriterSize(p.compressor, 64<<10)
	return nil
}

func (p *part) records() int64 { return p.count }

// Here and below, a bufio.Writer's error is sticky, so the last write reports them all.
func (p *part) put(key, value []byte) error {
	p.count++
	_, _ = p.Write(key)
	if value != nil {
		_, _ = p.WriteString(p.separator)
		_, _ = p.Write(value)
	}
	return p.WriteByte('\n')
}

// readLines never holds a whole line, so a line may be of any length.
func (p *part) readLines(stdout io.Reader, format jobconf.Stream) error {
	src := streaming.NormalizeEndings(stdout)
	buf := make([]byte, blockSize+len(format.Separator))
	w := lineRewriter{part: p, from: []byte(format.Separator), keyFields: format.KeyFields, wanted: format.KeyFields}
	for held := 0; ; {
		n, readErr := src.Read(buf[held:])
		data := buf[:held+n]
		p.count += int64(bytes.Count(data[held:], []byte{'\n'}))
		if !format.KeyOnly {
			data, held = w.rewrite(data)
		}
		if _, err := p.Write(data[:len(data)-held]); err != nil {
			return err
		}
		copy(buf, data[len(data)-held:])
		if errors.Is(readErr, io.EOF) {
			return nil
		} else if readErr != nil {
			return readErr
		}
	}
}

// A lineRewriter puts the output separator where each line's key ends: in place
// of the separator there, or at the end of a line that has too few.
type lineRewriter struct {
	*part
	from      []byte
	keyFields int
	wanted    int // how many more separators end the current line's key
}

// rewrite writes data up to its last change. It returns the rest, of which the
// last held bytes may be the start of a separator and must be given again.
func (w *lineRewriter) rewrite(data []byte) (rest []byte, held int) {
	same := string(w.from) == w.separator
	written := 0
	replace := func(start, end int) {
		_, _ = w.Write(data[written:start])
		_, _ = w.WriteString(w.separator)
		written = end
	}
	for at := 0; ; at++ {
		end := simd.IndexByte(data[at:], '\n') + at
		whole := end >= at
		if !whole {
			end = len(data)
		}
		for w.wanted > 0 {
			i := simd.Index(data[at:end], w.from)
			if i < 0 {
				break
			}
			at += i + len(w.from)
			w.wanted--
			if w.wanted == 0 && !same {
				replace(at-len(w.from), at)
			}
		}
		if !whole {
			if w.wanted > 0 {
				held = min(len(w.from)-1, end-at)
			}
			return data[written:], held
		}
		if w.wanted > 0 {
			replace(end, end)
		}
		at, w.wanted = end, w.keyFields
	}
}
