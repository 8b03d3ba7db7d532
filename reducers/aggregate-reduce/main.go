// Aggregate-reduce finishes the aggregates that aggregate-map began.
package main

import (
	"github.com/urfave/cli/v2"

	"relstream/internal/base/command"
	"relstream/internal/task/aggregate"
	"relstream/internal/task/frame"
	"relstream/internal/task/op"
)

func main() {
	r := frame.NewReducer()
	var compute string
	var combines bool
	r.Main(command.Command{
		Name:    "aggregate-reduce",
		Summary: "finish the aggregates that aggregate-map began",
		Usage:   "[flags] --compute LIST",
		Details: `Prints each group's key and then its aggregates. With --partial it is a combiner,
which may run any number of times.

Example:
  aggregate-map --by 3 --compute 'avg($4)' < students.txt | sort | aggregate-reduce --compute 'avg($4)'`,
		Flags: []cli.Flag{
			command.String(&compute, "compute", "the `LIST` that aggregate-map was given"),
			command.Bool(&combines, "partial", "merge partial results without finishing them"),
		},
	}, func() error {
		computed, err := aggregate.Parse(compute)
		if err != nil {
			return err
		}
		if combines {
			return r.Shuffle(&op.Aggregate{Outputs: computed.Nodes(), Combines: true})
		}
		return r.Print(&op.Aggregate{Outputs: computed.Nodes()})
	})
}
