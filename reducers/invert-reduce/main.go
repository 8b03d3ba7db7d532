// Invert-reduce lists the values of each key.
package main

import (
	"relstream/hadoop/streaming"
	"relstream/internal/command"
	"relstream/internal/extsort"
	"relstream/internal/operator"
)

func main() {
	r := operator.NewReducer()
	r.Main(command.Command{
		Name:    "invert-reduce",
		Summary: "list the values of each key",
		Usage:   "[flags]",
		Details: `Prints each key, a tab, and its values in byte order between commas. A list
of any length is sorted within --memory.

Example:
  invert-map < cite75_99.txt | sort | invert-reduce`,
	}, func(groups *streaming.Groups) error {
		out, values := r.Out, extsort.NewValues(r.Memory)
		for groups.Next() && out.Err() == nil {
			values.Sort(groups)
			out.Buf = append(streaming.Append(out.Buf, groups.Key()), '\t')
			listed := false
			for value, ok := values.Next(); ok; value, ok = values.Next() {
				if listed {
					out.Buf = append(out.Buf, ',')
				}
				out.Buf, listed = streaming.Append(out.Buf, value), len(value) > 0 // nulls come first
				out.Drain()
			}
			if err := values.Err(); err != nil {
				return err
			}
			out.EndLine()
		}
		return nil
	})
}
