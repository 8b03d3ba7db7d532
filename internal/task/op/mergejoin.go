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
		j.spools[r.Table].add(r.Part)
	}
	return present, nil
}

// check catches flags that differ from the mapper's, which would give lost, ragged or keyless rows.
func (j *merger) check(r *join.Record) error {
	j.checked |= 1 << r.Table
	if err := j.kind.Follows(string(r.Letter)); err != nil {
		return err
	}
	if width := r.Part.Width(); j.kind.Pads() && width != j.Widths[r.Table] {
		widths := strings.ReplaceAll(strings.Trim(fmt.Sprint(j.Widths), "[]"), " ", ",")
		return fmt.Errorf("--widths is %s, but that of table %d, besides its key, is %d", widths, r.Table+1, width)
	}
	return nil
}

func (j *merger) emitAlone(r *join.Record) {
	if j.kind.Joins(1<<r.Table, len(j.spools)) == 0 {
		return
	}
	if j.keyed {
		j.out.Buf = r.Part.AppendKey(j.out.Buf, j.key)
	}
	for i, part := range j.padding {
		if i == r.Table {
			part = r.Part
		}
		j.out.Buf = part.AppendCells(j.out.Buf)
	}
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
	for part, ok := s.next(); ok && j.out.Err() == nil; part, ok = s.next() {
		j.cells = j.cells[:0]
		if j.keyed {
			j.cells = part.AppendKey(j.cells, j.key)
		}
		for _, padding := range j.padding[:first] {
			j.cells = padding.AppendCells(j.cells)
		}
		if err := j.extend(first, part); err != nil {
			return err
		}
	}
	return s.err
}

// extend writes the cells so far, then a part of table i, and then each combination of the later tables' rows.
func (j *merger) extend(i int, part join.Part) error {
	if i == len(j.spools)-1 {
		j.out.Buf = part.AppendCells(streaming.Append(j.out.Buf, j.cells))
		j.out.EndRow()
		return nil
	}
	size := len(j.cells)
	j.cells = part.AppendCells(j.cells)
	err := j.combine(i + 1)
	j.cells = j.cells[:size]
	return err
}

func (j *merger) combine(i int) error {
	if !j.tables.Has(i) {
		return j.extend(i, j.padding[i])
	}
	s := j.spools[i]
	s.rewind()
	for part, ok := s.next(); ok && j.out.Err() == nil; part, ok = s.next() {
		if err := j.extend(i, part); err != nil {
			return err
		}
	}
	return s.err
}
