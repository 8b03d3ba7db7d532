package op

import (
	"slices"

	"relstream/hadoop/streaming"
	"relstream/internal/core/batch"
	"relstream/internal/core/offheap"
	"relstream/internal/task/join"
	"relstream/internal/task/wire"
)

// A prober joins the streamed rows of a HashJoin against its copies.
type prober struct {
	kind     join.Type
	keyed    bool
	streamed int
	copies   []*tableCopy // in the order of their tables
	out      *batch.Builder

	// all is every table, and whenMatched those that are joined for a key that they all have.
	all, whenMatched   join.Tables
	matched, unmatched int64

	keys         keyBatch
	mayBeSpelled bool // the key of some row that is joined with this batch
	space        []byte

	// The row that is being joined, and each copy's part of its next combination.
	row    *batch.Rows
	key    []byte
	tables join.Tables
	parts  []join.Part
}

func newProber(h *HashJoin, s *side, copies []*tableCopy, consumer batch.Consumer) *prober {
	p := &prober{
		kind: h.Join.kind(), keyed: h.Join.keyed(), streamed: h.Streamed.Table, copies: copies,
		out: batch.NewBuilder(consumer), all: join.All(h.Join.Tables),
		keys: keyBatch{side: s}, parts: make([]join.Part, len(copies)),
	}
	p.whenMatched, p.out.Noun = p.kind.Joins(p.all, h.Join.Tables), joinedRow
	return p
}

func (p *prober) join(t *Task, rows *batch.Rows) error {
	if err := p.keys.gather(t, rows); err != nil {
		return err
	}
	p.row = rows
	p.mayBeSpelled = p.keys.spelled || slices.ContainsFunc(p.copies, func(c *tableCopy) bool { return c.spelled })
	s := p.keys.side
	for k, i := range p.keys.Rows {
		isOneRow := p.probe(k)
		if p.tables == 0 {
			continue
		}
		rows.Seek(i)
		if isOneRow {
			p.write()
		} else {
			p.combine(0)
		}
		if s.Fault != nil {
			if err := t.reject(rows, i, &s.Compiler); err != nil {
				return err
			}
		}
	}
	return nil
}

// probe looks the batch's k-th key up in every copy, and finds the tables to join.
// It reports whether all copies have exactly one row, and then has set the parts too.
func (p *prober) probe(k int) (isOneRow bool) {
	p.key = p.keys.Key(k)
	present := join.Tables(1) << p.streamed
	if p.keys.isNull[k] {
		p.tables = p.kind.Joins(present, len(p.copies)+1)
		return false
	}
	hashes, isOneRow, isFirstMatch := p.keys.Hashes, true, false
	for i, c := range p.copies {
		c.set.Prefetch(hashes, k)
		value := c.set.Find(hashes[k], p.key)
		if value == nil {
			continue
		}
		found := offheap.At[chain](value)
		c.found, present = found, present|1<<c.table
		p.parts[i], _ = c.row(found.first)
		isOneRow, isFirstMatch = isOneRow && found.rows == 1, isFirstMatch || !found.matched
	}
	if present != p.all {
		p.unmatched++
		p.tables = p.kind.Joins(present, len(p.copies)+1)
		return false
	}
	p.matched++
	p.tables = p.whenMatched
	if isFirstMatch { // a needless write would have to go back to memory
		for _, c := range p.copies {
			c.found.matched = true
		}
	}
	return isOneRow && p.tables == p.all
}

// combine writes a row for each combination of the rows of copy i and those after it.
func (p *prober) combine(i int) {
	if i == len(p.copies) {
		p.write()
		return
	}
	c := p.copies[i]
	if !p.tables.Has(c.table) {
		p.parts[i] = c.padding
		p.combine(i + 1)
		return
	}
	next := c.found.first
	for rows := c.found.rows; rows > 0 && p.out.Err() == nil; rows-- {
		p.parts[i], next = c.row(next)
		p.combine(i + 1)
	}
}

// write writes one joined row, unless the streamed row turns out to be bad.
func (p *prober) write() {
	line, s := p.out.Buf, p.keys.side
	switch {
	case !p.keyed:
	case p.mayBeSpelled:
		line = p.speller().AppendKey(line, p.key)
	default:
		line = batch.EndCell(wire.AppendColumns(line, p.key))
	}
	for _, part := range p.parts[:p.streamed] {
		line = streaming.Append(line, part.Kept())
	}
	line = s.kept.Append(line, p.row)
	for _, part := range p.parts[p.streamed:] {
		line = streaming.Append(line, part.Kept())
	}
	if s.Fault == nil {
		p.out.Buf = batch.AtLeastOne(line, len(p.out.Buf))
		p.out.EndRow()
	}
}

// speller returns a part that spells the key as the first of the joined tables does.
func (p *prober) speller() join.Part {
	if first := p.tables.First(); first < p.streamed {
		return p.parts[first]
	}
	p.space = join.AppendPart(p.space[:0], p.keys.spelling(p.row))
	return p.space
}
