package operator

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"relstream/hadoop/streaming"
	"relstream/internal/base/command"
	"relstream/internal/core/extsort"
	"relstream/internal/core/ident"
	"relstream/internal/format/tsv"
)

// A Reducer is an Operator that reads key groups from stdin.
type Reducer struct {
	Operator
	// Combines is set if the output is for another reducer.
	Combines bool

	header []string
}

// NewReducer returns the frame for a reducer.
func NewReducer() *Reducer { return &Reducer{Operator: newOperator()} }

// Main runs reduce as the command c, and exits.
func (r *Reducer) Main(c command.Command, reduce func(*streaming.Groups) error) {
	c.Flags = append(c.Flags, command.Func("header", "head the output, if it has rows, with these `NAMES`, between commas", func(names string) error {
		r.header = ident.Split(names)
		return nil
	}))
	c.Run = func(args []string) error {
		if len(args) > 0 {
			return fmt.Errorf("unexpected argument %q: the input is stdin; see %s --help", args[0], c.Name)
		}
		if r.header != nil {
			r.printTo(&headed{os.Stdout, tsv.HeaderLine(r.header)})
		} else if !r.Combines {
			r.PrintRows()
		}
		input, err := r.input()
		if err != nil {
			return err
		}
		groups := streaming.NewGroups(streaming.NewReader(input, math.MaxInt32))
		return cmp.Or(reduce(groups), groups.Err())
	}
	r.main(c)
}

// input returns stdin in key order. A task's is. In a pipe it may not be: under
// most locales sort puts keys 10 and 11 between two lines of key 1.
func (r *Reducer) input() (io.Reader, error) {
	if r.Task.ID != "" {
		return os.Stdin, nil
	}
	r.Memory /= 2
	sorter, lines := extsort.NewSorter(r.Memory), streaming.NewReader(os.Stdin, math.MaxInt32)
	for sorter.Err() == nil {
		line, err := lines.Line()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		key, _ := streaming.Cut(line)
		sorter.Add(line[:len(line)+1], len(key)) // with its LF
	}
	sorter.Sort()
	return &sortedLines{sorter: sorter}, sorter.Err()
}

type sortedLines struct {
	sorter *extsort.Sorter
	rest   []byte
}

func (s *sortedLines) Read(p []byte) (n int, err error) {
	for n < len(p) {
		if len(s.rest) == 0 {
			var ok bool
			if s.rest, _, ok = s.sorter.Next(); !ok {
				return n, cmp.Or(s.sorter.Err(), io.EOF)
			}
		}
		copied := copy(p[n:], s.rest)
		n, s.rest = n+copied, s.rest[copied:]
	}
	return n, nil
}

// headed writes a header before the first bytes of output.
type headed struct {
	io.Writer
	header []byte
}

func (h *headed) Write(p []byte) (int, error) {
	if _, err := io.Copy(h.Writer, bytes.NewReader(h.header)); err != nil {
		return 0, err
	}
	h.header = nil
	return h.Writer.Write(p)
}
