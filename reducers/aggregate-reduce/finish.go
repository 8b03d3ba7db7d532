package main

import (
	"relstream/hadoop/streaming"
	"relstream/internal/base/phrase"
	"relstream/internal/core/decimal"
	"relstream/internal/core/value"
	"relstream/internal/task/aggregate"
	"relstream/internal/task/wire"
)

// finish writes each group's key and outputs.
func (m *merger) finish(groups *streaming.Groups) error {
	results := make([]aggregate.Result, len(m.plan.Calls))
	c, outputs, err := m.plan.Finish(results)
	if err != nil {
		return err
	}
	out, b := m.Out, newBags(m.plan.Bags, m.Memory)
	cells := make([][]byte, len(outputs))
	for groups.Next() && out.Err() == nil {
		b.reset()
		if err := m.merge(groups, b); err != nil {
			return err
		}
		if b.summarize(); b.conflict != nil {
			return b.conflict
		}
		for i, call := range m.plan.Calls {
			results[i] = m.result(call, b)
		}
		for i, output := range outputs {
			if output.Bytes != nil {
				cells[i] = output.Bytes(nil)
			}
		}
		if c.Fault != nil {
			where := func() string { return "the group " + phrase.Excerpt(wire.AppendColumns(nil, groups.Key())) }
			if err := m.Reject(where, c.TakeFault()); err != nil {
				return err
			}
			continue
		}
		keyed := string(groups.Key()) != wire.NoColumns
		if keyed {
			out.Buf = m.key.AppendColumns(out.Buf)
		}
		for i, cell := range cells {
			if keyed || i > 0 {
				out.Buf = append(out.Buf, '\t')
			}
			if outputs[i].Bytes == nil {
				b.writeList(out)
			} else {
				out.Buf = value.AppendEscaped(out.Buf, cell)
			}
		}
		if err := b.err(); err != nil {
			return err
		}
		out.EndLine()
	}
	return nil
}

func (m *merger) result(call aggregate.Call, b *bags) (r aggregate.Result) {
	if call.Kind >= aggregate.Median {
		return aggregate.Result{Number: b.results[call.Index]}
	}
	switch s := &m.slots[call.Index]; {
	case call.Kind == aggregate.Count:
		r.Number = decimal.FromInt(s.count)
	case call.Kind != aggregate.Sum:
		r.Value = value.Unrank(s.ranked, &s.text)
	case call.Node.Function() == "avg":
		r.Number = decimal.Div(m.overflow.Total(&s.total), decimal.FromInt(s.count))
	case s.count > 0:
		r.Number = m.overflow.Total(&s.total)
	}
	return r
}
