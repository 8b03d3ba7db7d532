package op

import (
	"relstream/internal/base/phrase"
	"relstream/internal/core/batch"
	"relstream/internal/core/keyset"
	"relstream/internal/task/aggregate"
	"relstream/internal/task/expr"
	"relstream/internal/task/ordering"
	"relstream/internal/task/wire"
)

// PartialAggregate adds rows up by key, as far as memory allows, for an Aggregate to finish.
type PartialAggregate struct {
	By []*expr.Node
	// Outputs are expressions over aggregates.
	Outputs []*expr.Node
	Input   Operator
}

// Run implements Operator.
func (a *PartialAggregate) Run(t *Task, consumer batch.Consumer) error {
	c, out := new(expr.Compiler), batch.NewBuilder(consumer)
	plan, err := aggregate.NewPlan(a.Outputs)
	if err != nil {
		return err
	}
	key, err := wire.NewKey(c, a.By, nil)
	if err != nil {
		return err
	}
	groups, err := aggregate.NewGrouper(plan, c, t.Memory, out)
	if err != nil {
		return err
	}
	defer groups.Free()
	if len(a.By) == 0 {
		// SQL gives one row for no input, and Hadoop discards what a reducer without input prints.
		groups.AddEmpty([]byte(wire.NoColumns))
	}
	var keys keyset.Batch
	err = t.feed(a.Input, out, func(rows *batch.Rows) error {
		if err := t.gatherKeys(&keys, rows, key, c, ""); err != nil {
			return err
		}
		return groups.Add(rows, &keys, c, func(row int) error { return t.reject(rows, row, c) })
	})
	if err != nil {
		return err
	}
	groups.Flush()
	if err := ordering.Report(groups.Ordered, t.Report); err != nil {
		return err
	}
	return out.Flush()
}

// Inputs implements Operator.
func (a *PartialAggregate) Inputs() []Operator { return []Operator{a.Input} }

func (a *PartialAggregate) String() string {
	text := "partial aggregate " + expr.Labels(a.Outputs)
	if len(a.By) > 0 {
		text += " by " + expr.Labels(a.By)
	}
	return text
}

func (*PartialAggregate) holdsRows() {}

// gatherKeys fills keys with the spelled key of each row that is not bad, and then a suffix.
func (t *Task) gatherKeys(keys *keyset.Batch, rows *batch.Rows, key *wire.Key, c *expr.Compiler, suffix string) error {
	keys.Reset()
	for i := range rows.Len() {
		rows.Seek(i)
		keys.Buf = key.AppendSpelled(keys.Buf, rows)
		if suffix != "" {
			keys.Buf = append(keys.Buf, suffix...)
		}
		if c.Fault == nil {
			keys.Add(i)
			continue
		}
		keys.Drop()
		if err := t.reject(rows, i, c); err != nil {
			return err
		}
	}
	return nil
}

// Aggregate finishes what PartialAggregates began. Its rows are each group's key, and then the outputs.
type Aggregate struct {
	Outputs []*expr.Node
	// Combines makes it a combiner, which merges partial results and does not finish them.
	Combines bool
}

// Run implements Operator.
func (a *Aggregate) Run(t *Task, consumer batch.Consumer) error {
	plan, err := aggregate.NewPlan(a.Outputs)
	if err != nil {
		return err
	}
	merger, err := aggregate.NewMerger(plan, t.Memory, t.Report.Supervised)
	if err != nil {
		return err
	}
	out := batch.NewBuilder(consumer)
	if a.Combines {
		return t.eachGroup(out, func() error { return merger.Combine(t.Groups, out) })
	}
	show := func() string { return "the group " + phrase.Excerpt(wire.AppendColumns(nil, t.Groups.Key())) }
	reject := func(cause error) error { return t.Report.Reject(show, cause) }
	return t.eachGroup(out, func() error { return merger.Finish(t.Groups, out, reject) })
}

// Inputs implements Operator.
func (*Aggregate) Inputs() []Operator { return nil }

func (a *Aggregate) String() string {
	if a.Combines {
		return "merge partial aggregates"
	}
	return "aggregate " + expr.Labels(a.Outputs)
}

func (*Aggregate) holdsRows() {}
