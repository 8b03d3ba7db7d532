package driver

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"relstream/internal/format/codec"
)

// printRows copies a header, which may be nil, and a job's parts to stdout.
func printRows(ctx context.Context, o Outcome, header []byte) error {
	if o.Marked {
		if err := sortByMarks(o.Parts); err != nil {
			return err
		}
	}
	// A write to a full pipe cannot be interrupted, so it is left behind if the command is stopped.
	done := make(chan error, 1)
	go func() {
		out := &nullSpeller{Writer: bufio.NewWriterSize(os.Stdout, 64<<10), blank: true}
		_, err := out.Writer.Write(header)
		for i := 0; i < len(o.Parts) && err == nil; i++ {
			err = copyPart(out, o.Parts[i], o.Marked)
		}
		done <- cmp.Or(err, out.Flush())
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// readPart calls read with a part's mark, if it has one, and the rest of it.
func readPart(part string, marked bool, read func(mark string, rows io.Reader) error) error {
	file, err := codec.Open(part)
	if err != nil {
		return err
	}
	defer file.Close()
	rows, mark := bufio.NewReader(file), ""
	if marked {
		if mark, err = rows.ReadString('\n'); err != nil && !errors.Is(err, io.EOF) {
			return err
		}
	}
	return read(mark, rows)
}

func copyPart(out io.Writer, part string, marked bool) error {
	return readPart(part, marked, func(_ string, rows io.Reader) error {
		_, err := io.CopyBuffer(struct{ io.Writer }{out}, struct{ io.Reader }{rows}, make([]byte, 256<<10))
		return err
	})
}

// sortByMarks puts parts, which Hadoop numbers by size, in the order of their splits.
func sortByMarks(parts []string) error {
	files, starts := map[string]string{}, map[string]int64{}
	for _, part := range parts {
		err := readPart(part, true, func(mark string, _ io.Reader) (err error) {
			start, file, _ := strings.Cut(mark, " ")
			files[part] = file
			starts[part], err = strconv.ParseInt(start, 10, 64)
			return err
		})
		if err != nil {
			return err
		}
	}
	slices.SortFunc(parts, func(a, b string) int {
		return cmp.Or(cmp.Compare(files[a], files[b]), cmp.Compare(starts[a], starts[b]))
	})
	return nil
}

// A nullSpeller writes a row of only nulls as \N's, since a reader would skip it as an empty line.
type nullSpeller struct {
	*bufio.Writer
	blank bool // the current line has had only tabs, which are held back
	tabs  int
}

// Write leaves errors to the bufio.Writer, which repeats the first.
func (w *nullSpeller) Write(data []byte) (int, error) {
	size := len(data)
	for len(data) > 0 {
		switch {
		case !w.blank:
			end := endOfPlainLines(data)
			_, _ = w.Writer.Write(data[:end])
			w.blank, data = data[end-1] == '\n', data[end:]
		case data[0] == '\t':
			w.tabs, data = w.tabs+1, data[1:]
		default:
			field := "\t"
			if data[0] == '\n' {
				field = "\t\\N"
				_, _ = w.WriteString(`\N`)
			}
			for w.blank = false; w.tabs > 0; w.tabs-- {
				_, _ = w.WriteString(field)
			}
		}
	}
	_, err := w.Writer.Write(nil)
	return size, err
}

// endOfPlainLines returns where the next line that starts with a tab or is empty begins, or the length of data.
func endOfPlainLines(data []byte) int {
	for end := 0; ; {
		i := bytes.IndexByte(data[end:], '\n')
		end += i + 1
		if i < 0 || end == len(data) {
			return len(data)
		}
		if data[end] == '\t' || data[end] == '\n' {
			return end
		}
	}
}
