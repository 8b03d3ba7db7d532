package op

import (
	"slices"
	"strings"

	"relstream/hadoop/streaming"
	"relstream/internal/core/batch"
	"relstream/internal/task/expr"
	"relstream/internal/task/join"
)

// HashJoin holds copies of all tables but one in memory, and joins that one's rows as they come.
type HashJoin struct {
	Join     Join
	Streamed JoinSide
	Copied   []JoinSide
}

// Run implements Operator.
func (h *HashJoin) Run(t *Task, consumer batch.Consumer) error {
	s, err := h.Join.compile(h.Streamed)
	if err != nil {
		return err
	}
	copies, err := h.loadCopies(t)
	if err != nil {
		return err
	}
	p := newProber(h, s, copies, consumer)
	if err := t.feed(h.Streamed.Input, p.out, func(rows *batch.Rows) error { return p.join(t, rows) }); err != nil {
		return err
	}
	h.Join.count(t, join.NullKeyCounter(h.Streamed.Table), s.nullKeys)
	h.Join.count(t, join.UnmatchedCounter(h.Streamed.Table), p.unmatched)
	h.Join.countMatched(t, p.matched)
	for _, c := range copies {
		if err := h.reportMatches(t, c); err != nil {
			return err
		}
		c.set.Free()
	}
	return p.out.Flush()
}

// loadCopies returns the copies in the order of their tables.
func (h *HashJoin) loadCopies(t *Task) ([]*tableCopy, error) {
	loader := *t
	if t.Partition > 0 { // every mapper reads these rows, and the first reports on them
		loader.Report = t.Report.Unheard()
	}
	copies := make([]*tableCopy, h.Join.Tables)
	budget := t.Memory
	for _, spec := range h.Copied {
		c, err := h.Join.load(&loader, spec, max(budget, 0))
		if err != nil {
			return nil, err
		}
		copies[spec.Table] = c
		budget -= c.set.Size()
	}
	return slices.Delete(copies, h.Streamed.Table, h.Streamed.Table+1), nil
}

// reportMatches counts the unmatched rows of a copy. Of several mappers none
// knows that alone, so each leaves its matches for the verb, if that has asked.
func (h *HashJoin) reportMatches(t *Task, c *tableCopy) error {
	folder := streaming.Property(join.MatchesProperty)
	isAlone := t.ID == "" || streaming.Property("mapreduce.job.maps") == "1"
	if !h.Join.Counted || !isAlone && folder == "" {
		return nil
	}
	matches, unmatched := c.matches()
	if folder != "" {
		return matches.Save(folder, c.table, t.Partition)
	}
	h.Join.count(t, join.UnmatchedCounter(c.table), unmatched)
	return nil
}

// Inputs implements Operator.
func (h *HashJoin) Inputs() []Operator {
	inputs := []Operator{h.Streamed.Input}
	for _, spec := range h.Copied {
		inputs = append(inputs, spec.Input)
	}
	return inputs
}

func (h *HashJoin) String() string {
	keys := []string{expr.Labels(h.Streamed.Key)}
	for _, spec := range h.Copied {
		keys = append(keys, expr.Labels(spec.Key))
	}
	return "hash join, " + string(h.Join.kind()) + ", on " + strings.Join(keys, " = ")
}

func (*HashJoin) holdsRows() {}
