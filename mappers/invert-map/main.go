// Invert-map turns the rows of a relation round for invert-reduce.
package main

import (
	"github.com/urfave/cli/v2"

	"relstream/internal/base/command"
	"relstream/internal/task/expr"
	"relstream/internal/task/frame"
	"relstream/internal/task/op"
)

func main() {
	m := frame.NewMapper()
	key, value := "2", "1"
	m.Main(command.Command{
		Name:    "invert-map",
		Summary: "turn citing,cited rows round for invert-reduce",
		Usage:   "[flags] [FILE…]",
		Details: `Prints the key column, a tab and the value column. A null is left empty.

Example:
  invert-map < cite75_99.txt | sort | invert-reduce`,
		Flags: []cli.Flag{
			command.String(&key, "key", "the `COL` to group by (default 2)"),
			command.String(&value, "value", "the `COL` to list (default 1)"),
		},
		Run: func(files []string) error { return run(m, files, key, value) },
	})
}

func run(m *frame.Mapper, files []string, keyText, valueText string) error {
	keyList, err := expr.ParseList(keyText)
	if err != nil {
		return err
	}
	valueList, err := expr.ParseList(valueText)
	if err != nil {
		return err
	}
	refs := append(keyList.Refs(), valueList.Refs()...)
	return m.RunOne(files, refs, m.Shuffle, func(t *frame.Table) (op.Operator, error) {
		key, err := keyList.BindOne(t.Schema)
		if err != nil {
			return nil, err
		}
		value, err := valueList.BindOne(t.Schema)
		return &op.InvertKeys{Key: key.Node, Value: value.Node, Input: t.Scan}, err
	})
}
