// Join-reduce combines the rows that share a key.
package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"relstream/hadoop/streaming"
	"relstream/internal/base/command"
	"relstream/internal/task/join"
	"relstream/internal/task/operator"
	"relstream/internal/task/wire"
)

func main() {
	r := operator.NewReducer()
	j := &joiner{Reducer: r, output: join.NewOutput(&r.Operator)}
	r.Main(command.Command{
		Name:    "join-reduce",
		Summary: "combine the rows that share a key",
		Usage:   "[flags]",
		Details: `Reads what join-map wrote, in any order within a key. A key with more rows than
fit in --memory spills to disk.

Examples:
  cat address.txt factory.txt | join-map | sort | join-reduce --header factory,city
  join-map --on id a.csv b.csv | sort | join-reduce --type left --widths 2,3`,
		Flags: append(j.output.Flags(), command.Func("widths",
			"how many `COLUMNS` each table keeps besides the key, such as 2,3; for outer joins and for three tables or more", j.widths.Set)),
	}, j.run)
}

type joiner struct {
	*operator.Reducer
	output *join.Output
	widths join.Widths

	spools  []*spool
	padding [][]byte
	line    []byte // the joined row so far
	keyed   bool
	checked join.Tables // those whose first row has been seen

	// The group: its key, the first table that is joined, and whether some row has a spelling.
	key     []byte
	first   int
	spelled bool
	space   []byte
}

func (j *joiner) run(groups *streaming.Groups) error {
	kind := cmp.Or(j.output.Type, join.Inner)
	if j.widths == nil {
		if kind != join.Inner && !kind.Filters() {
			return fmt.Errorf("a %s join needs --widths, to pad the rows that have no partner", kind)
		}
		j.widths = join.Widths{0, 0}
	}
	n := len(j.widths)
	for _, width := range j.widths {
		if kind.Filters() {
			width = 0
		}
		j.spools, j.padding = append(j.spools, newSpool(j.Memory/n)), append(j.padding, join.Padding(width))
	}
	unmatched, matched := make([]int64, n), int64(0)
	for groups.Next() && j.Out.Err() == nil {
		present, err := j.gather(groups, kind)
		if err == nil {
			err = j.emit(kind.Joins(present, n))
		}
		if err != nil {
			return err
		}
		if present == join.All(n) {
			matched += j.spools[0].rows
		}
		for i, s := range j.spools {
			if present != join.All(n) {
				unmatched[i] += s.rows
			}
			s.reset()
		}
	}
	for i, count := range unmatched {
		j.Counters[join.UnmatchedCounter(i)] = count
	}
	if j.Supervised() {
		j.Counters[join.MatchedCounter] = matched
	}
	return nil
}

// gather sorts a group's rows into the spools of their tables. Rows with a null
// key join nothing, so they go straight out.
func (j *joiner) gather(groups *streaming.Groups, kind join.Type) (present join.Tables, err error) {
	n := byte(len(j.spools))
	j.key, j.keyed, j.spelled = groups.Key(), j.output.Keyed(), false
	for line, ok := groups.Value(); ok && err == nil; line, ok = groups.Value() {
		tag, letter, row := j.parse(line)
		if len(row) > 0 && row[0] != '\t' && !row.IsSpelled() {
			return 0, wire.Foreign("join-map", j.key, line)
		}
		switch {
		case tag-join.Tag < n:
			if !j.checked.Has(int(tag - join.Tag)) {
				err = j.check(int(tag-join.Tag), letter, row, kind)
			}
			present |= 1 << (tag - join.Tag)
			j.spools[tag-join.Tag].add(row)
		case tag == join.FactoryTag || tag == join.AddressTag:
			present, j.keyed = present|1<<(tag-join.FactoryTag), false
			j.spools[tag-join.FactoryTag].add(row)
		case tag-join.NullTag < n:
			if !j.checked.Has(int(tag - join.NullTag)) {
				err = j.check(int(tag-join.NullTag), letter, row, kind)
			}
			err = cmp.Or(err, j.emitAlone(int(tag-join.NullTag), row, kind))
		case tag|0x20-join.Tag < join.MaxTables:
			err = errors.New("the input has more tables than --widths lists")
		default:
			err = wire.Foreign("join-map", j.key, line)
		}
	}
	return present, err
}

// parse takes a line's value apart.
func (j *joiner) parse(line []byte) (tag byte, letter []byte, row join.Row) {
	var spelling []byte
	if join.Row(line).IsSpelled() {
		spelling, line = streaming.Cut(line)
	}
	if len(line) == 0 {
		return 0, nil, nil
	}
	if tag, row = line[0], line[1:]; len(row) > 0 && row[0] != '\t' {
		letter, row = row[:1], row[1:]
	}
	if spelling != nil {
		j.space, j.spelled = append(append(j.space[:0], spelling...), row...), true
		row = j.space
	}
	return tag, letter, row
}

// check catches flags that differ from the mapper's, which would give lost, ragged or keyless rows.
func (j *joiner) check(table int, letter []byte, row join.Row, kind join.Type) error {
	j.checked |= 1 << table
	if err := kind.Follows(string(letter)); err != nil {
		return err
	}
	if width := bytes.Count(row, []byte{'\t'}); kind != join.Inner && !kind.Filters() && width != j.widths[table] {
		return fmt.Errorf("--widths is %v, but that of table %d, besides its key, is %d", j.widths, table+1, width)
	}
	return nil
}

func (j *joiner) emitAlone(table int, row join.Row, kind join.Type) error {
	if kind.Joins(1<<table, len(j.spools)) == 0 {
		return nil
	}
	start := len(j.Out.Buf)
	if j.keyed {
		j.Out.Buf = row.AppendKey(j.Out.Buf, j.key)
	}
	for i, padding := range j.padding {
		if i == table {
			padding = row.Columns()
		}
		j.Out.Buf = append(j.Out.Buf, padding...)
	}
	return j.output.End(start, j.keyed)
}

func (j *joiner) emit(tables join.Tables) error {
	if tables == 0 {
		return nil
	}
	j.first = tables.First()
	j.begin(nil)
	return j.combine(j.first, tables)
}

// begin starts j.line with the key, as a row of the first table that is joined
// spells it, and pads the tables before that.
func (j *joiner) begin(row join.Row) {
	if j.line = j.line[:0]; j.keyed {
		j.line = row.AppendKey(j.line, j.key)
	}
	for _, padding := range j.padding[:j.first] {
		j.line = append(j.line, padding...)
	}
}

// combine writes j.line followed by each combination of the rows of table i and those after it.
func (j *joiner) combine(i int, tables join.Tables) error {
	if !tables.Has(i) {
		return j.extend(i, j.padding[i], tables)
	}
	s := j.spools[i]
	s.rewind()
	for row, ok := s.next(); ok && j.Out.Err() == nil; row, ok = s.next() {
		if j.spelled {
			if i == j.first {
				j.begin(row)
			}
			row = join.Row(row).Columns()
		}
		if err := j.extend(i, row, tables); err != nil {
			return err
		}
	}
	return s.err
}

func (j *joiner) extend(i int, row []byte, tables join.Tables) error {
	if i == len(j.spools)-1 {
		start := len(j.Out.Buf)
		j.Out.Buf = append(append(j.Out.Buf, j.line...), row...)
		return j.output.End(start, j.keyed)
	}
	size := len(j.line)
	j.line = append(j.line, row...)
	err := j.combine(i+1, tables)
	j.line = j.line[:size]
	return err
}
