package op

import (
	"bytes"
	"fmt"
	"slices"

	"relstream/hadoop/streaming"
	"relstream/internal/core/batch"
	"relstream/internal/core/keyset"
	"relstream/internal/task/expr"
	"relstream/internal/task/wire"
)

// CountRows counts equal rows of one table for a Distinct, so that a repeated row crosses the shuffle once.
//
// On the wire the whole row is the key. Then come its table's number, a
// slash and the number of tables, and how often it came.
type CountRows struct {
	Table, Tables int // its place, from 0, among so many
	Columns       []*expr.Node
	// Matches has one for each column, or is nil for a single table.
	Matches []expr.Match
	Input   Operator
}

// Run implements Operator.
func (r *CountRows) Run(t *Task, consumer batch.Consumer) error {
	c, out := new(expr.Compiler), batch.NewBuilder(consumer)
	key, err := wire.NewKey(c, r.Columns, r.Matches)
	if err != nil {
		return err
	}
	counter := wire.NewCounter(t.Memory, out)
	defer counter.Free()
	tag := fmt.Sprintf("\t%d/%d", r.Table+1, r.Tables)
	var keys keyset.Batch
	err = t.feed(r.Input, out, func(rows *batch.Rows) error {
		if err := t.gatherKeys(&keys, rows, key, c, tag); err != nil {
			return err
		}
		counter.AddAll(&keys)
		return nil
	})
	if err != nil {
		return err
	}
	counter.Flush()
	return out.Flush()
}

// Inputs implements Operator.
func (r *CountRows) Inputs() []Operator { return []Operator{r.Input} }

func (r *CountRows) String() string { return "count rows of " + expr.Labels(r.Columns) }

func (*CountRows) holdsRows() {}

// A SetOperation says which tables must have a row.
type SetOperation string

// The operations.
const (
	Union     SetOperation = "union"
	Intersect SetOperation = "intersect"
	Except    SetOperation = "except"
)

// Distinct makes the union, intersection or difference of what CountRows counted.
type Distinct struct {
	Operation SetOperation
	// All keeps duplicates, as SQL's ALL does.
	All    bool
	Tables int
}

// Run implements Operator.
func (d *Distinct) Run(t *Task, consumer batch.Consumer) error {
	out, group, counts := batch.NewBuilder(consumer), t.Groups, make([]int64, d.Tables)
	var row wire.Spellings
	return t.eachGroup(out, func() error {
		clear(counts)
		row.Start(group.Key())
		for line, ok := group.Value(); ok; line, ok = group.Value() {
			spelling, rest := wire.CutSpelling(line)
			table, count, ok := d.parse(rest)
			if !ok {
				return wire.Foreign("set-map (see --tables)", group.Key(), line)
			}
			row.Note(spelling, table)
			counts[min(table, d.Tables-1)] += count // but for intersect, only the first table is special
		}
		if err := row.Finish(); err != nil {
			return err
		}
		for range d.copies(counts) {
			out.Buf = batch.EndCell(row.AppendColumns(out.Buf))
			out.EndRow()
		}
		return nil
	})
}

// parse reads which table, from 0, has a row and how often. It reports false for a line that d does not fit.
func (d *Distinct) parse(line []byte) (table int, count int64, ok bool) {
	tag, countText := streaming.Cut(line)
	numberText, tablesText, _ := bytes.Cut(tag, []byte{'/'})
	number, hasNumber := wire.Count(numberText)
	tables, hasTables := wire.Count(tablesText)
	count, hasCount := wire.Count(countText)
	fits := d.Operation != Intersect || tables == int64(d.Tables)
	return int(number - 1), count, hasNumber && hasTables && hasCount && number >= 1 && fits
}

// copies is how often a row is written, given how often each table has it.
func (d *Distinct) copies(counts []int64) int64 {
	var others int64
	for _, count := range counts[1:] {
		others += count
	}
	n := counts[0] + others
	switch {
	case d.Operation == Intersect:
		n = slices.Min(counts)
	case d.Operation == Except && d.All:
		n = counts[0] - others
	case d.Operation == Except && others > 0:
		n = 0
	}
	if d.All {
		return n
	}
	return min(n, 1)
}

// Inputs implements Operator.
func (*Distinct) Inputs() []Operator { return nil }

func (d *Distinct) String() string {
	switch {
	case d.All:
		return string(d.Operation) + " all"
	case d.Tables == 1:
		return "distinct"
	}
	return string(d.Operation)
}
