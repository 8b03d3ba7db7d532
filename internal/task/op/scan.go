package op

import (
	"slices"

	"relstream/internal/core/batch"
	"relstream/internal/format"
	"relstream/internal/format/pack"
)

// Scan reads a table.
type Scan struct {
	Table string
	// Files are read one after another. Without any, stdin is.
	Files []string
	// PackMarker, if set, starts each of the files in those that are packs.
	PackMarker pack.Marker
	Format     format.Reader
}

// Run implements Operator.
func (s *Scan) Run(t *Task, out batch.Consumer) error {
	for _, path := range s.paths() {
		split := &format.Split{Path: path, Task: t.Task, Report: t.Report}
		read := func(consumer batch.Consumer) error {
			return split.EachFile(s.PackMarker, func(file *format.Split) error { return s.Format.Read(file, consumer) })
		}
		var err error
		if path == format.Stdin && t.shareStdin != nil {
			err = t.shareStdin(read, out)
		} else {
			err = read(out)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Scan) paths() []string {
	if len(s.Files) == 0 {
		return []string{format.Stdin}
	}
	return s.Files
}

// Inputs implements Operator.
func (*Scan) Inputs() []Operator { return nil }

func (s *Scan) String() string { return "scan " + s.Table }

func readsStdin(root Operator) bool {
	for o := range All(root) {
		if scan, ok := o.(*Scan); ok && slices.Contains(scan.paths(), format.Stdin) {
			return true
		}
	}
	return false
}
