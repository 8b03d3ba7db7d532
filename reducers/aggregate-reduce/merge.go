package main

import (
	"bytes"
	"strconv"

	"relstream/hadoop/streaming"
	"relstream/internal/aggregate"
	"relstream/internal/decimal"
	"relstream/internal/operator"
	"relstream/internal/ordering"
	"relstream/internal/table"
	"relstream/internal/wire"
)

// A slot is one group's state for one aggregate.Slot.
type slot struct {
	aggregate.State
	count  int64
	total  decimal.Sum
	ranked []byte
}

// A merger adds up the partial results of one group at a time.
type merger struct {
	*operator.Reducer
	plan       *aggregate.Plan
	slots      []slot
	overflow   decimal.Overflow
	hasPartial bool
	supervised bool
}

func newMerger(r *operator.Reducer, plan *aggregate.Plan) *merger {
	m := &merger{Reducer: r, plan: plan, supervised: r.Supervised()}
	for _, state := range plan.Slots {
		m.slots = append(m.slots, slot{State: state})
	}
	return m
}

// merge reads a group, and gives its value lines, less their mark, to keep.
func (m *merger) merge(groups *streaming.Groups, keep func(line []byte) bool) error {
	m.overflow.Reset()
	m.hasPartial = false
	for i := range m.slots {
		s := &m.slots[i]
		s.count, s.total, s.ranked = 0, decimal.Sum{}, s.ranked[:0]
	}
	for value, ok := groups.Value(); ok; value, ok = groups.Value() {
		var err error
		if len(value) > 0 && value[0] == aggregate.ValueMark {
			ok = keep(value[1:])
		} else {
			ok, err = m.addPartial(value)
		}
		if err != nil {
			return err
		} else if !ok {
			return wire.Foreign("aggregate-map", groups.Key(), value)
		}
	}
	return nil
}

func (m *merger) addPartial(rest []byte) (wellFormed bool, err error) {
	m.hasPartial = true
	for i := range m.slots {
		s := &m.slots[i]
		var field []byte
		field, rest = streaming.Cut(rest)
		if s.Kind == aggregate.Min || s.Kind == aggregate.Max {
			if err := m.keepExtreme(s, field); err != nil {
				return true, err
			}
			continue
		}
		if s.Kind == aggregate.Sum {
			total := decimal.Parse(field)
			if !total.Valid() {
				return false, nil
			}
			m.overflow.Add(&s.total, total)
			field, rest = streaming.Cut(rest)
		}
		count, ok := wire.Count(field)
		if s.count += count; !ok {
			return false, nil
		}
	}
	return len(rest) == 0, nil
}

func (m *merger) keepExtreme(s *slot, ranked []byte) error {
	if len(ranked) == 0 {
		return nil
	}
	if !m.supervised && len(s.ranked) > 0 { // the mappers may each have seen one kind only
		a, aIsNumber := ordering.Unrank(ranked)
		b, bIsNumber := ordering.Unrank(s.ranked)
		if aIsNumber {
			a = b
		}
		if aIsNumber != bIsNumber && table.NullWord(a) != "" {
			return ordering.NullAmongNumbers(s.Arg.Text(), string(a))
		}
	}
	if len(s.ranked) == 0 || bytes.Compare(ranked, s.ranked) < 0 == (s.Kind == aggregate.Min) {
		s.ranked = append(s.ranked[:0], ranked...)
	}
	return nil
}

// combine writes each group as one partial result. Its value lines pass through.
func (m *merger) combine(groups *streaming.Groups) error {
	out := m.Out
	pass := func(line []byte) bool {
		out.Buf = append(append(append(out.Buf, groups.Key()...), '\t', aggregate.ValueMark), line...)
		out.EndLine()
		return true
	}
	for groups.Next() && out.Err() == nil {
		if err := m.merge(groups, pass); err != nil {
			return err
		}
		if !m.hasPartial {
			continue
		}
		out.Buf = streaming.Append(out.Buf, groups.Key())
		for i := range m.slots {
			out.Buf = append(out.Buf, '\t')
			switch s := &m.slots[i]; s.Kind {
			case aggregate.Count:
				out.Buf = strconv.AppendInt(out.Buf, s.count, 10)
			case aggregate.Sum:
				out.Buf = strconv.AppendInt(append(m.overflow.Total(&s.total).Append(out.Buf), '\t'), s.count, 10)
			default:
				out.Buf = append(out.Buf, s.ranked...)
			}
		}
		out.EndLine()
	}
	return nil
}
