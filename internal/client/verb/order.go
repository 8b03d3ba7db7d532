package verb

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/urfave/cli/v2"

	"relstream/internal/base/command"
	"relstream/internal/task/expr"
	"relstream/internal/task/ordering"
)

type orderOptions struct {
	by, per string
	limit   int
}

func orderVerb() verb {
	o := &orderOptions{limit: -1}
	return verb{
		summary: "sort a table, or take its first rows", usage: "TABLE --by LIST [--limit N] [--per LIST]", minTables: 1, maxTables: 1,
		details: "Numbers sort by value, then text by bytes, then nulls. Parts are in order too.\n\n" +
			"Example:\n  PROGRAM order students.csv --by 'grade desc, name' --limit 3 --per age",
		flags: []cli.Flag{
			command.String(&o.by, "by", "sort by this `LIST` of columns, each asc or desc"),
			command.Int(&o.limit, 0, "limit", "keep the first `N` rows"),
			command.String(&o.per, "per", "apply --limit to each group of this `LIST` of columns"),
		},
		plan: o.plan,
	}
}

func (o *orderOptions) plan(ctx context.Context, s *Session, tables []*Table) (*plan, error) {
	by, err1 := expr.ParseOrder(o.by)
	per, err2 := expr.ParseList(o.per)
	if err := cmp.Or(err1, err2, ordering.CheckFlags(by, per, o.limit)); err != nil {
		return nil, err
	}
	c, err := s.readOne(ctx, tables, slices.Concat(by.Refs(), per.Refs(), []expr.Ref{expr.AllColumns}))
	if err != nil {
		return nil, err
	}
	key, err1 := ordering.NewKey(c, by, per)
	outputs, err2 := expr.List(nil).BindOrAll(c.Schema)
	if err := cmp.Or(err1, err2); err != nil {
		return nil, err
	}
	p, err := planOutputs(tables[0], c, outputs)
	if err != nil {
		return nil, err
	}
	p.Mapper, p.Reducer = append([]string{"order-map", "--by=" + o.by}, optional("per", o.per)...), []string{"order-reduce"}
	p.Reducers, p.check = cmp.Or(s.reducers, s.runner.Capacity(sizeOf(tables...)).Reducers), checkOrder(key.Columns)
	partitionKey := key.Append
	if o.limit >= 0 {
		limit := "--limit=" + strconv.Itoa(o.limit)
		p.Mapper, p.Reducer = append(p.Mapper, limit), append(p.Reducer, limit)
		p.MapperShare, partitionKey = 50, key.Group.AppendSorted
		if per == nil { // all rows have one key
			p.Reducers = cmp.Or(s.reducers, 1)
			return p, nil
		}
	}
	return p, s.planRanges(ctx, p, partitionKey)
}
