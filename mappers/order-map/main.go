// Order-map gives each row a key that sorts as its columns should.
package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"relstream/internal/base/command"
	"relstream/internal/task/expr"
	"relstream/internal/task/frame"
	"relstream/internal/task/op"
	"relstream/internal/task/ordering"
)

type options struct {
	by, per string
	limit   int
	bounds  []string
	// For a sample: how many ranges are wanted, and the size of the whole job's input.
	ranges, inputSize int
}

func main() {
	m := frame.NewMapper()
	o := options{limit: op.NoLimit}
	m.Main(command.Command{
		Name:    "order-map",
		Summary: "key rows for order-reduce",
		Usage:   "[flags] --by LIST [FILE…]",
		Details: `Numbers sort by value, then text by bytes, then nulls. With --limit, only rows
that can still be among the first are written; give order-reduce the same --limit.
Without it, each reducer's output is in order; the order verb also orders the parts.

Example:
  order-map --by '4 desc, 2' --limit 3 < students.txt | sort | order-reduce --limit 3`,
		Flags: []cli.Flag{
			command.String(&o.by, "by", "sort by this `LIST` of columns, each asc or desc"),
			command.Int(&o.limit, 0, "limit", "keep the first `N` rows"),
			command.String(&o.per, "per", "apply --limit to each group of this `LIST` of columns"),
			command.Strings(&o.bounds, "bound",
				"the last `KEY` of a reducer's range; needs KeyFieldBasedPartitioner with "+ordering.TokenOptions),
			command.Int(&o.ranges, 1, "sample", "write a sample of the keys, for order-reduce to make `N` ranges"),
			command.Int(&o.inputSize, 0, "input-size", "for --sample, the `BYTES` that all mappers read"),
		},
		Run: func(files []string) error { return run(m, files, o) },
	})
}

func run(m *frame.Mapper, files []string, o options) error {
	byList, perList, err := ordering.ParseFlags(o.by, o.per, o.limit)
	if err != nil {
		return err
	}
	refs := slices.Concat(byList.Refs(), perList.Refs(), []expr.Ref{expr.AllColumns})
	return m.RunOne(files, refs, m.Shuffle, func(t *frame.Table) (op.Operator, error) {
		by, err := byList.Bind(t.Schema)
		if err != nil {
			return nil, err
		}
		per, err := perList.Bind(t.Schema)
		order := op.Order{By: ordering.Terms(by), Limit: o.limit, Per: per.Nodes()}
		if o.ranges > 0 {
			return &op.SampleKeys{Order: order, Ranges: o.ranges, InputSize: int64(o.inputSize), Input: t.Scan}, err
		}
		return &op.SortKeys{Order: order, Columns: t.Schema.All().Nodes(), Bounds: o.bounds, Input: t.Scan}, err
	})
}
