package main

import (
	"bytes"
	"strconv"

	"relstream/hadoop/streaming"
	"relstream/internal/core/decimal"
	"relstream/internal/core/value"
	"relstream/internal/task/aggregate"
	"relstream/internal/task/operator"
	"relstream/internal/task/ordering"
	"relstream/internal/task/wire"
)

// A slot is one group's state for one aggregate.Slot.
type slot struct {
	aggregate.State
	count  int64
	total  decimal.Sum
	ranked []byte
	text   []byte // of the ranked value
}

// A merger adds up the partial results of one group at a time.
type merger struct {
	*operator.Reducer
	plan       *aggregate.Plan
	slots      []slot
	overflow   decimal.Overflow
	hasPartial bool
	supervised bool
	signature  []byte
	key        wire.Spellings
	space      [2][]byte
}

func newMerger(r *operator.Reducer, plan *aggregate.Plan) *merger {
	m := &merger{Reducer: r, plan: plan, supervised: r.Supervised(), signature: []byte(plan.Signature())}
	for _, state := range plan.Slots {
		m.slots = append(m.slots, slot{State: state})
	}
	return m
}

// start begins a group.
func (m *merger) start() {
	m.overflow.Reset()
	m.hasPartial = false
	for i := range m.slots {
		s := &m.slots[i]
		s.count, s.total, s.ranked = 0, decimal.Sum{}, s.ranked[:0]
	}
}

func isValueLine(line []byte) bool { return len(line) > 0 && line[0] == aggregate.ValueMark }

func foreign(key, line []byte) error { return wire.Foreign("aggregate-map (see --compute)", key, line) }

// merge reads a group, and gives its value lines to the bags.
func (m *merger) merge(groups *streaming.Groups, b *bags) error {
	m.start()
	m.key.Start(groups.Key())
	for line, ok := groups.Value(); ok; line, ok = groups.Value() {
		if line = m.key.Take(line); !isValueLine(line) {
			if err := m.addPartial(groups.Key(), line); err != nil {
				return err
			}
		} else if !b.add(line[1:]) {
			return foreign(groups.Key(), line)
		}
	}
	return m.key.Finish()
}

func (m *merger) addPartial(key, line []byte) error {
	rest, ok := bytes.CutPrefix(line, m.signature)
	if !ok {
		return foreign(key, line)
	}
	m.hasPartial = true
	for i := range m.slots {
		s := &m.slots[i]
		var field []byte
		field, rest = streaming.Cut(rest)
		if s.Kind == aggregate.Min || s.Kind == aggregate.Max {
			if err := m.keepExtreme(s, field); err != nil {
				return err
			}
			continue
		}
		if s.Kind == aggregate.Sum {
			total := decimal.Parse(field)
			if !total.Valid() {
				return foreign(key, line)
			}
			m.overflow.Add(&s.total, total)
			field, rest = streaming.Cut(rest)
		}
		count, ok := wire.Count(field)
		if s.count += count; !ok {
			return foreign(key, line)
		}
	}
	return nil
}

func (m *merger) keepExtreme(s *slot, ranked []byte) error {
	if len(ranked) == 0 {
		return nil
	}
	if !m.supervised && len(s.ranked) > 0 { // the mappers may each have seen one kind only
		a, b := value.Unrank(ranked, &m.space[0]), value.Unrank(s.ranked, &m.space[1])
		if a.Kind != value.Text {
			a, b = b, a
		}
		if a.Kind == value.Text && b.Kind != value.Text && len(a.Text) > 0 && value.IsPlaceholder(a.Text) {
			return ordering.PlaceholderAmongNumbers(s.Arg.Text(), a.Text)
		}
	}
	if len(s.ranked) == 0 || bytes.Compare(ranked, s.ranked) < 0 == (s.Kind == aggregate.Min) {
		s.ranked = append(s.ranked[:0], ranked...)
	}
	return nil
}

// combine writes each group as one partial result. Its value lines, and those that spell its key, pass through.
func (m *merger) combine(groups *streaming.Groups) error {
	out := m.Out
	for groups.Next() && out.Err() == nil {
		m.start()
		for line, ok := groups.Value(); ok; line, ok = groups.Value() {
			if spelling, _ := wire.CutSpelling(line); spelling != nil || isValueLine(line) {
				out.Buf = append(append(append(out.Buf, groups.Key()...), '\t'), line...)
				out.EndLine()
			} else if err := m.addPartial(groups.Key(), line); err != nil {
				return err
			}
		}
		if !m.hasPartial {
			continue
		}
		out.Buf = append(append(streaming.Append(out.Buf, groups.Key()), '\t'), m.signature...)
		for i := range m.slots {
			if i > 0 {
				out.Buf = append(out.Buf, '\t')
			}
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
