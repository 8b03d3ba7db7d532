// Order-reduce prints the rows that order-map keyed, in order.
package main

import (
	"bytes"
	"math"

	"github.com/urfave/cli/v2"

	"relstream/hadoop/streaming"
	"relstream/internal/command"
	"relstream/internal/extsort"
	"relstream/internal/operator"
	"relstream/internal/wire"
)

func main() {
	r := operator.NewReducer()
	limit := math.MaxInt
	r.Main(command.Command{
		Name:    "order-reduce",
		Summary: "print the rows that order-map keyed, in order",
		Usage:   "[flags]",
		Details: `Rows that tie are printed in byte order.

Example:
  order-map --by '4 desc, 2' --limit 3 < students.txt | sort | order-reduce --limit 3`,
		Flags: []cli.Flag{command.Int(&limit, 0, "limit", "the `N` that order-map was given")},
	}, func(groups *streaming.Groups) error {
		out, values := r.Out, extsort.NewValues(r.Memory)
		for groups.Next() && out.Err() == nil {
			values.Sort(groups)
			for range limit {
				value, ok := values.Next()
				if !ok {
					break
				}
				// A rank is there exactly if order-map had a limit.
				rankLen := bytes.IndexByte(value, '\t')
				if rankLen < 0 || rankLen > 0 != (limit < math.MaxInt) {
					return wire.Foreign("order-map", groups.Key(), value)
				}
				out.Buf = append(out.Buf, value[rankLen+1:]...)
				out.EndLine()
			}
			if err := values.Err(); err != nil {
				return err
			}
		}
		return nil
	})
}
