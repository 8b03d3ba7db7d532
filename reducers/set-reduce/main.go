// Set-reduce prints the union, intersection or difference of tables.
package main

import (
	"bytes"
	"slices"

	"github.com/urfave/cli/v2"

	"relstream/hadoop/streaming"
	"relstream/internal/base/command"
	"relstream/internal/task/operator"
	"relstream/internal/task/wire"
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
	var row wire.Spellings
	for groups.Next() && out.Err() == nil {
		clear(counts)
		row.Start(groups.Key())
		for line, ok := groups.Value(); ok; line, ok = groups.Value() {
			spelling, rest := wire.CutSpelling(line)
			table, count, ok := o.parse(rest)
			if !ok {
				return wire.Foreign("set-map (see --tables)", groups.Key(), line)
			}
			row.Note(spelling, table)
			counts[min(table, o.tables-1)] += count // but for intersect, only the first table is special
		}
		if err := row.Finish(); err != nil {
			return err
		}
		for range o.copies(counts) {
			out.Buf = row.AppendColumns(out.Buf)
			out.EndLine()
		}
	}
	return nil
}

// parse reads which table, from 0, has a row and how often. It reports false for a line that the flags do not fit.
func (o options) parse(line []byte) (table int, count int64, ok bool) {
	tag, countText := streaming.Cut(line)
	numberText, tablesText, _ := bytes.Cut(tag, []byte{'/'})
	number, hasNumber := wire.Count(numberText)
	tables, hasTables := wire.Count(tablesText)
	count, hasCount := wire.Count(countText)
	fits := o.op != "intersect" || tables == int64(o.tables)
	return int(number - 1), count, hasNumber && hasTables && hasCount && number >= 1 && fits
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
