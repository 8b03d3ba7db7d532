package frame

import (
	"github.com/urfave/cli/v2"

	"relstream/internal/base/command"
	"relstream/internal/core/ident"
	"relstream/internal/core/value"
	"relstream/internal/format/delimited"
	"relstream/internal/task/expr"
	"relstream/internal/task/op"
)

// MaxJoinedColumns is the limit of the flags that speak of a joined row.
const MaxJoinedColumns = 2 * delimited.MaxColumns

// JoinFlags are those that join-map and join-reduce share.
type JoinFlags struct {
	Join op.Join

	columns expr.List
	labels  []string
	types   []value.Type
}

// NewJoinFlags returns the defaults.
func NewJoinFlags() *JoinFlags { return &JoinFlags{Join: op.Join{Counted: true}} }

// Declare returns the flags.
func (f *JoinFlags) Declare() []cli.Flag {
	return []cli.Flag{
		f.Join.Type.Flag(),
		command.Func("columns",
			"print this `LIST`, by position in the joined row: the key, then each table's kept columns",
			func(text string) (err error) {
				f.columns, err = expr.ParseList(text)
				return err
			}),
		command.Bool(&f.Join.OmitsKey, "no-key", "leave the key out of the joined row"),
		command.Func("labels", "`NAMES` for the joined row's columns, between commas", func(text string) error {
			f.labels = append(f.labels, ident.Split(text)...)
			return nil
		}),
		command.Func("row-types", "the `TYPES` of the joined row's columns, between commas", func(text string) error {
			types, err := value.ParseTypes(text, MaxJoinedColumns)
			f.types = append(f.types, types...)
			return err
		}),
	}
}

// Project applies --columns, if it was given, to joined rows.
func (f *JoinFlags) Project(joined op.Operator) op.Operator {
	if f.columns == nil {
		return joined
	}
	return &op.LateProject{Bind: f.bind, Input: joined}
}

func (f *JoinFlags) bind(width int) ([]*expr.Node, error) {
	types := make([]value.Type, width)
	copy(types, f.types)
	var names []string
	if len(f.labels) == width {
		names = f.labels
	}
	outputs, err := f.columns.Bind(expr.NewSchema("the joined row", names, types))
	return outputs.Nodes(), err
}
