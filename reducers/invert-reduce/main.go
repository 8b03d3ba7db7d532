// Invert-reduce lists the values of each key.
package main

import (
	"relstream/internal/base/command"
	"relstream/internal/task/frame"
	"relstream/internal/task/op"
)

func main() {
	r := frame.NewReducer()
	r.Main(command.Command{
		Name:    "invert-reduce",
		Summary: "list the values of each key",
		Usage:   "[flags]",
		Details: `Prints each key, a tab, and its values in byte order between commas. A list
of any length is sorted within --memory.

Example:
  invert-map < cite75_99.txt | sort | invert-reduce`,
	}, func() error { return r.Print(&op.Invert{}) })
}
