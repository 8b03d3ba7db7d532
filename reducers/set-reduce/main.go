// Set-reduce prints the union, intersection or difference of tables.
package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"relstream/hadoop/streaming"
	"relstream/internal/command"
	"relstream/internal/operator"
	"relstream/internal/wire"
)

type options struct {
	op     string
	all    bool
	tables int
}

func main() {
	r := operator.NewReducer()
	o := options{op: "union", tables: 2}
	r.Main(command.Command{
		Name:    "set-reduce",
		Summary: "print the union, intersection or difference of tables",
		Usage:   "[flags]",
		Details: `Reads what set-map or project-map --distinct wrote. Nulls equal each other.

Example:
  set-map old.csv new.csv | sort | set-reduce --op intersect`,
		Flags: []cli.Flag{
			command.Choice(&o.op, "op", "the `OPERATION` (default union)", "union", "intersect", "except"),
			command.Bool(&o.all, "all", "keep duplicates, as SQL's ALL does"),
			command.Int(&o.tables, 1, "tables", "there are `N` tables (default 2)"),
		},
	}, func(groups *streaming.Groups) error { return reduce(groups, r.Out, o) })
}

func reduce(groups *streaming.Groups, out *streaming.Writer, o options) error {
	counts := make([]int64, o.tables)
	for groups.Next() && out.Err() == nil {
		clear(counts)
		for value, ok := groups.Value(); ok; value, ok = groups.Value() {
			tableText, countText := streaming.Cut(value)
			table, ok1 := wire.Count(tableText)
			count, ok2 := wire.Count(countText)
			if o.op != "intersect" {
				table = min(table, int64(o.tables)) // only the first table is special
			}
			if !ok1 || !ok2 || table < 1 || table > int64(o.tables) {
				return wire.Foreign("set-map (see --tables)", groups.Key(), value)
			}
			counts[table-1] += count
		}
		for range o.copies(counts) {
			out.Buf = wire.AppendColumns(out.Buf, groups.Key())
			out.EndLine()
		}
	}
	return nil
}

// copies is how often a row is printed, given how often each table has it.
func (o options) copies(counts []int64) int64 {
	var others int64
	for _, count := range counts[1:] {
		others += count
	}
	n := counts[0] + others
	switch {
	case o.op == "intersect":
		n = slices.Min(counts)
	case o.op == "except" && o.all:
		n = counts[0] - others
	case o.op == "except" && others > 0:
		n = 0
	}
	if o.all {
		return n
	}
	return min(n, 1)
}
