package frame

import (
	"cmp"
	"errors"
	"io"
	"math"
	"os"

	"relstream/hadoop/streaming"
	"relstream/internal/base/command"
	"relstream/internal/core/extsort"
	"relstream/internal/core/ident"
)

// A Reducer is a Process that is called by hand, and reads key groups from stdin.
type Reducer struct{ *Process }

// NewReducer returns the frame for a reducer.
func NewReducer() Reducer { return Reducer{NewProcess()} }

// Main runs reduce as the command c, and exits.
func (r Reducer) Main(c command.Command, reduce func() error) {
	c.Flags = append(c.Flags,
		command.Func("header", "head the output, if it has rows, with these `NAMES`, between commas",
			func(names string) error {
				r.header = ident.Split(names)
				return nil
			}))
	c.Run = func(args []string) error {
		if err := r.OpenGroups(args); err != nil {
			return err
		}
		return reduce()
	}
	r.Process.Main(c)
}

// OpenGroups makes stdin the task's Groups. A reducer takes no arguments.
func (p *Process) OpenGroups(args []string) error {
	if err := p.RefuseArguments(args); err != nil {
		return err
	}
	input, err := p.input()
	if err != nil {
		return err
	}
	p.Groups = streaming.NewGroups(streaming.NewReader(input, math.MaxInt32))
	return nil
}

// input returns stdin in key order. A task's is. In a pipe it may not be: under
// most locales sort puts keys 10 and 11 between two lines of key 1.
func (p *Process) input() (io.Reader, error) {
	if p.ID != "" {
		return os.Stdin, nil
	}
	p.Memory /= 2
	sorter, lines := extsort.NewSorter(p.Memory), streaming.NewReader(os.Stdin, math.MaxInt32)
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
			s.rest, _, ok = s.sorter.Next()
			if !ok {
				return n, cmp.Or(s.sorter.Err(), io.EOF)
			}
		}
		copied := copy(p[n:], s.rest)
		n, s.rest = n+copied, s.rest[copied:]
	}
	return n, nil
}
