// Order-reduce prints the rows that order-map keyed, in order.
package main

import (
	"bytes"
	"math"

	"github.com/urfave/cli/v2"

	"relstream/hadoop/streaming"
	"relstream/internal/base/command"
	"relstream/internal/core/extsort"
	"relstream/internal/task/operator"
	"relstream/internal/task/wire"
)

func main() {
	r := operator.NewReducer()
	limit, ranges := math.MaxInt, 0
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
	}, func(groups *streaming.Groups) error {
		if ranges > 0 {
			return writeBounds(r.Out, groups, int64(ranges))
		}
		return reduce(r, groups, limit)
	})
}

func reduce(r *operator.Reducer, groups *streaming.Groups, limit int) error {
	out, values := r.Out, extsort.NewValues(r.Memory)
	var group wire.Spellings
	for groups.Next() && out.Err() == nil {
		group.Start(nil)
		values.Reset()
		for line, ok := groups.Value(); ok; line, ok = groups.Value() {
			values.Add(group.Take(line))
		}
		if err := group.Finish(); err != nil {
			return err
		}
		values.Sort()
		for range limit {
			line, ok := values.Next()
			if !ok {
				break
			}
			rank, row := streaming.Cut(line)
			if len(rank) == len(line) || !fitsLimit(rank, limit) {
				return wire.Foreign("order-map (see --limit)", groups.Key(), line)
			}
			out.Add(row)
			out.EndLine()
		}
		if err := values.Err(); err != nil {
			return err
		}
	}
	return nil
}

// fitsLimit reports whether the mapper that wrote a rank kept all the rows that a limit needs.
func fitsLimit(rank []byte, limit int) bool {
	if limit == math.MaxInt {
		return len(rank) == 0
	}
	own, _, _ := bytes.Cut(rank, []byte{':'})
	kept, ok := wire.Count(own)
	return ok && kept >= int64(limit)
}
