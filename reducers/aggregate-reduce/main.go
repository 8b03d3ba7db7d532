// Aggregate-reduce finishes the aggregates that aggregate-map began.
package main

import (
	"github.com/urfave/cli/v2"

	"relstream/hadoop/streaming"
	"relstream/internal/base/command"
	"relstream/internal/task/aggregate"
	"relstream/internal/task/operator"
)

func main() {
	r := operator.NewReducer()
	var compute string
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
			command.Bool(&r.Combines, "partial", "merge partial results without finishing them"),
		},
	}, func(groups *streaming.Groups) error {
		plan, err := aggregate.Parse(compute)
		if err != nil {
			return err
		}
		m := newMerger(r, plan)
		if r.Combines {
			return m.combine(groups)
		}
		return m.finish(groups)
	})
}
