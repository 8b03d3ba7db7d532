// Invert-reduce lists the values of each key.
package main

import (
	"relstream/hadoop/streaming"
	"relstream/internal/base/command"
	"relstream/internal/core/extsort"
	"relstream/internal/task/operator"
	"relstream/internal/task/wire"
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
		var key wire.Spellings
		for groups.Next() && out.Err() == nil {
			key.Start(groups.Key())
			values.Reset()
			for line, ok := groups.Value(); ok; line, ok = groups.Value() {
				values.Add(key.Take(line))
			}
			if err := key.Finish(); err != nil {
				return err
			}
			values.Sort()
			out.Buf = append(key.AppendColumns(out.Buf), '\t')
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
