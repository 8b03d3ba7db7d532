// Order-reduce prints the rows that order-map keyed, in order.
package main

import (
	"bytes"
	"io"

	"github.com/urfave/cli/v2"

	"relstream/internal/base/command"
	"relstream/internal/base/report"
	"relstream/internal/core/batch"
	"relstream/internal/format/lines"
	"relstream/internal/task/frame"
	"relstream/internal/task/op"
)

func main() {
	r := frame.NewReducer()
	limit, ranges := op.NoLimit, 0
	r.Main(command.Command{
		Name:    "order-reduce",
		Summary: "print the rows that order-map keyed, in order",
		Usage:   "[flags]",
		Details: `Rows that tie are printed in byte order.

Example:
  order-map --by '4 desc, 2' --limit 3 < students.txt | sort | order-reduce --limit 3`,
		Flags: []cli.Flag{
			command.Int(&limit, 0, "limit", "the `N` that order-map was given"),
			command.Int(&ranges, 1, "sample", "print the bounds of `N` ranges of the keys of order-map --sample"),
		},
	}, func() error {
		if ranges > 0 {
			return op.Run(r.Task, &op.Write{Format: boundFlags{}, Input: &op.Bounds{Ranges: ranges}})
		}
		return r.Print(&op.Sort{Limit: limit})
	})
}

// boundFlags writes bounds as an --args-file for order-map.
type boundFlags struct{}

func (boundFlags) Write(dst io.Writer, rows batch.Stream, r *report.Report) error {
	var bounds bytes.Buffer
	if err := (lines.Shuffle{}).Write(&bounds, rows, r); err != nil {
		return err
	}
	var flags []string
	for line := range bytes.Lines(bounds.Bytes()) {
		flags = append(flags, "--bound="+string(line[:len(line)-1]))
	}
	_, err := io.WriteString(dst, command.ForArgsFile(flags...))
	return err
}

func (boundFlags) String() string { return "flags" }
