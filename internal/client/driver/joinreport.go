package driver

import (
	"context"
	"strings"

	"relstream/internal/base/phrase"
	"relstream/internal/core/batch"
	"relstream/internal/core/value"
	"relstream/internal/query/catalog"
	"relstream/internal/query/plan"
	"relstream/internal/task/expr"
	"relstream/internal/task/join"
	"relstream/internal/task/wire"
)

// reportJoin says how each table's rows fared, and takes the counters that it explains.
func (e *execution) reportJoin(ctx context.Context, j *plan.Join, o Outcome) error {
	take := func(counter string) int64 {
		defer delete(o.Counters, counter)
		return o.Counters[counter]
	}
	for i, side := range j.Sides {
		unmatched := phrase.Plural(take(join.UnmatchedCounter(i)), "unmatched row")
		switch {
		case j.IsCopied(i) && o.Matches != "":
			count, err := join.CountUnmatched(o.Matches, i, o.Splits)
			if err != nil {
				return err
			}
			unmatched = phrase.Plural(count, "unmatched row")
		case j.IsCopied(i) && o.Splits > 1:
			unmatched = "unmatched rows not counted (--strategy shuffle counts them)"
		}
		e.Say("%s: %s, %s", side.Name, unmatched, phrase.Plural(take(join.NullKeyCounter(i)), "null-key row"))
	}
	if take(join.MatchedCounter) > 0 {
		return nil
	}
	return e.showKeys(ctx, j)
}

// showKeys helps to see why nothing matched, with a key from each side that is a table.
func (e *execution) showKeys(ctx context.Context, j *plan.Join) error {
	var tables []*catalog.Table
	var keys [][]*expr.Node
	for _, side := range j.Sides {
		if scan, ok := side.Input.(*plan.Scan); ok {
			tables, keys = append(tables, scan.Table), append(keys, side.Key)
		}
	}
	if err := e.catalog.FetchHeads(ctx, tables...); err != nil {
		return err
	}
	var samples []string
	for i, t := range tables {
		sample, err := e.firstKey(ctx, t, keys[i])
		if err != nil {
			return err
		}
		samples = append(samples, t.Name+" has "+sample)
	}
	e.Say("no rows matched; text and codes are compared as bytes (see --types): %s", strings.Join(samples, ", "))
	return nil
}

func (e *execution) firstKey(ctx context.Context, t *catalog.Table, columns []*expr.Node) (string, error) {
	key, err := wire.NewKey(new(expr.Compiler), columns, nil)
	if err != nil {
		return "", err
	}
	const none = "no key"
	sample := none
	err = e.catalog.VisitHeads(ctx, t, func(row *batch.Rows) {
		if text, isNull := key.Append(nil, row); !isNull && sample == none {
			sample = phrase.Excerpt(value.AppendUnescaped(nil, wire.AppendColumns(nil, text)))
		}
	})
	return sample, err
}
