package op

import (
	"errors"
	"fmt"
	"strings"

	"relstream/hadoop/streaming"
	"relstream/internal/core/batch"
	"relstream/internal/task/join"
	"relstream/internal/task/wire"
)

// MergeJoin combines the rows that JoinKeys gave one key. Those that do not fit in memory spill.
type MergeJoin struct {
	Join Join
	// Widths says how many columns each table keeps. Only an outer join needs them right.
	Widths []int
}

// Run implements Operator.
func (m *MergeJoin) Run(t *Task, consumer batch.Consumer) error {
	j := &merger{MergeJoin: m, kind: m.Join.kind(), out: batch.NewBuilder(consumer)}
	j.out.Noun = joinedRow
	n := len(m.Widths)
	for _, width := range m.Widths {
		if j.kind.Filters() {
			width = 0
		}
		j.spools, j.padding = append(j.spools, newSpool(t.Memory/n)), append(j.padding, join.Padding(width))
	}
	unmatched, matched := make([]int64, n), int64(0)
	err := t.eachGroup(j.out, func() error {
		present, err := j.gather(t.Groups)
		if err != nil {
			return err
		}
		err = j.emit(j.kind.Joins(present, n))
		for i, s := range j.spools {
			if present != join.All(n) {
				unmatched[i] += s.rows
			} else if i == 0 {
				matched += s.rows
			}
			s.reset()
		}
		return err
	})
	for i, count := range unmatched {
		m.Join.count(t, join.UnmatchedCounter(i), count)
	}
	m.Join.countMatched(t, matched)
	return err
}

// Inputs implements Operator.
func (*MergeJoin) Inputs() []Operator { return nil }

func (m *MergeJoin) String() string { return "merge join, " + string(m.Join.kind()) }

func (*MergeJoin) holdsRows() {}

// A merger is a MergeJoin at work.
type merger struct {
	*MergeJoin
	kind    join.Type
	out     *batch.Builder
	spools  []*spool
	padding []join.Part
	checked join.Tables // those whose first row has been seen
	record  join.Record

	// The group.
	key    []byte
	keyed  bool
	tables join.Tables // those that are joined
	cells  []byte      // of the joined row so far
}

// gather sorts a group's rows into the spools of their tables, and returns the
// tables that have any. Rows with a null key join nothing, so they go straight out.
func (j *merger) gather(group *streaming.Groups) (present join.Tables, err error) {
	j.key, j.keyed = group.Key(), j.Join.keyed()
	r := &j.record
	for line, ok := group.Value(); ok; line, ok = group.Value() {
		switch {
		case !r.Parse(line):
			return 0, wire.Foreign("join-map", j.key, line)
		case r.Table >= len(j.spools):
			return 0, errors.New("the input has more tables than --widths lists")
		case r.IsReference:
			j.keyed = false
		case !j.checked.Has(r.Table):
			if err := j.check(r); err != nil {
				return 0, err
			}
		}
		if r.KeyIsNull {
			j.emitAlone(r)
			continue
		}
		present |= 1 << r.Table
		j.spools[r.Table].add(r.Unended)
	}
	return present, nil
}

// check catches flags that differ from the mapper's, which would give lost, ragged or keyless rows.
func (j *merger) check(r *join.Record) error {
	j.checked |= 1 << r.Table
	if err := j.kind.Follows(string(r.Letter)); err != nil {
		return err
	}
	if width := r.Width(); j.kind.Pads() && width != j.Widths[r.Table] {
		widths := strings.ReplaceAll(strings.Trim(fmt.Sprint(j.Widths), "[]"), " ", ",")
		return fmt.Errorf("--widths is %s, but that of table %d, besides its key, is %d", widths, r.Table+1, width)
	}
	return nil
}

func (j *merger) emitAlone(r *join.Record) {
	if j.kind.Joins(1<<r.Table, len(j.spools)) == 0 {
		return
	}
	j.cells = batch.EndCell(append(j.cells[:0], r.Unended...))
	line, own := j.out.Buf, join.Part(j.cells)
	if j.keyed {
		line = own.AppendKey(line, j.key)
	}
	for i, part := range j.padding {
		if i == r.Table {
			part = own
		}
		line = append(line, part.Kept()...)
	}
	j.out.Buf = batch.AtLeastOne(line, len(j.out.Buf))
	j.out.EndRow()
}

// emit writes each combination of the rows of some tables. Its key is as the first of them spells it.
func (j *merger) emit(tables join.Tables) error {
	if tables == 0 {
		return nil
	}
	j.tables = tables
	first := tables.First()
	s := j.spools[first]
	s.rewind()
	start, isPlain := 0, false // the length of the cells before the first table's, and whether they have no spelling
	for part, ok := s.next(); ok && j.out.Err() == nil; part, ok = s.next() {
		if !isPlain || part.IsSpelled() {
			j.begin(first, part)
			start, isPlain = len(j.cells), !part.IsSpelled()
		}
		j.cells = streaming.Append(j.cells[:start], part.Kept())
		if err := j.combine(first + 1); err != nil {
			return err
		}
	}
	return s.err
}

// begin starts the cells with the key, as a part of the first joined table spells it, and pads the tables before that.
func (j *merger) begin(first int, part join.Part) {
	j.cells = j.cells[:0]
	if j.keyed {
		j.cells = part.AppendKey(j.cells, j.key)
	}
	for _, padding := range j.padding[:first] {
		j.cells = append(j.cells, padding.Kept()...)
	}
}

// combine writes the cells so far before each combination of the rows of table i and those after it.
func (j *merger) combine(i int) error {
	for ; i < len(j.spools) && !j.tables.Has(i); i++ {
		j.cells = append(j.cells, j.padding[i].Kept()...)
	}
	if i == len(j.spools) {
		j.write(nil)
		return nil
	}
	s, size, isLast := j.spools[i], len(j.cells), i == len(j.spools)-1
	s.rewind()
	for part, ok := s.next(); ok && j.out.Err() == nil; part, ok = s.next() {
		if isLast { // spares a copy
			j.write(part.Kept())
			continue
		}
		j.cells = append(j.cells[:size], part.Kept()...)
		if err := j.combine(i + 1); err != nil {
			return err
		}
	}
	return s.err
}

// write writes a row of the cells so far and some more.
func (j *merger) write(more []byte) {
	line := streaming.Append(streaming.Append(j.out.Buf, j.cells), more)
	j.out.Buf = batch.AtLeastOne(line, len(j.out.Buf))
	j.out.EndRow()
}
