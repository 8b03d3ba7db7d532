package verb

import (
	"cmp"
	"context"

	"github.com/urfave/cli/v2"

	"relstream/internal/base/command"
	"relstream/internal/task/expr"
)

func invertVerb() verb {
	key, value := "2", "1"
	return verb{
		summary: "list, for each value of one column, the values of another", usage: "TABLE [--key COL] [--value COL]", minTables: 1, maxTables: 1,
		details: "Each list is in byte order, with commas between.\n\nExample:\n  PROGRAM invert cite75_99.txt -o cited-by",
		flags: []cli.Flag{
			command.String(&key, "key", "the `COL` to group by (default 2)"),
			command.String(&value, "value", "the `COL` to list (default 1)"),
		},
		plan: func(ctx context.Context, s *Session, tables []*Table) (*plan, error) {
			keyList, err1 := expr.ParseList(key)
			valueList, err2 := expr.ParseList(value)
			if err := cmp.Or(err1, err2); err != nil {
				return nil, err
			}
			c, err := s.readOne(ctx, tables, append(keyList.Refs(), valueList.Refs()...))
			if err != nil {
				return nil, err
			}
			outputs := make([]expr.Output, 2)
			outputs[0], err1 = keyList.BindOne(c.Schema)
			outputs[1], err2 = valueList.BindOne(c.Schema)
			if err := cmp.Or(err1, err2); err != nil {
				return nil, err
			}
			p, err := planOutputs(tables[0], c, outputs)
			if err != nil {
				return nil, err
			}
			p.Types[1] = p.Types[1].Listed()
			p.Mapper, p.Reducer = []string{"invert-map", "--key=" + key, "--value=" + value}, []string{"invert-reduce"}
			return p, nil
		},
	}
}
