package aggregate

import (
	"errors"
	"slices"

	"relstream/hadoop/streaming"
	"relstream/internal/core/batch"
	"relstream/internal/core/keyset"
	"relstream/internal/core/value"
	"relstream/internal/task/expr"
	"relstream/internal/task/wire"
)

// A Merger adds up what Groupers wrote, one group at a time.
type Merger struct {
	*states
	plan  *Plan
	space space
	blobs groupBlobs
	state []byte
	key   wire.Spellings

	values   *sortedValues // nil if the plan has no collectors
	compiler *expr.Compiler
	outputs  []output
}

// An output is a column of the result.
type output struct {
	text    expr.BytesFunc // nil if it streams
	written *value.Reader
	current []byte
}

// NewMerger returns a Merger that holds about budget bytes. If it is supervised, a verb judges the ordered columns.
func NewMerger(p *Plan, budget int, supervised bool) (*Merger, error) {
	m := &Merger{plan: p}
	m.space = space{blobs: &m.blobs, judgesOrder: !supervised}
	m.states = p.newStates(&m.space)
	m.state = make([]byte, m.size)
	if len(p.collectors) > 0 {
		m.values = newSortedValues(p.collectors, budget)
	}
	types, err := p.Types()
	if err != nil {
		return nil, err
	}
	var exprs []expr.Expr
	m.compiler, exprs, err = p.compileOutputs(m.states, m.state)
	for i, e := range exprs {
		m.outputs = append(m.outputs, output{text: e.Bytes, written: value.NewReader(types[i])})
	}
	return m, err
}

func (m *Merger) start() {
	clear(m.state)
	m.space.overflow.Reset()
	m.blobs.used = 0
}

func isValueLine(line []byte) bool { return len(line) > 0 && line[0] == valueMark }

// explain puts a line's key into the error for it.
func explain(err error, key, line []byte) error {
	if errors.Is(err, errForeign) {
		return wire.Foreign("aggregate-map (see --compute)", key, line)
	}
	return err
}

// Combine writes the current group as one partial result. Its value lines, and those that spell its key, pass through.
func (m *Merger) Combine(group *streaming.Groups, out *batch.Builder) error {
	m.start()
	hasPartial := false
	for line, ok := group.Value(); ok; line, ok = group.Value() {
		if spelling, _ := wire.CutSpelling(line); spelling != nil || isValueLine(line) {
			out.Add(group.Key())
			out.Add(line)
			out.EndRow()
			continue
		}
		if err := m.mergePartial(m.state, line); err != nil {
			return explain(err, group.Key(), line)
		}
		hasPartial = true
	}
	if hasPartial {
		m.writePartial(out, group.Key(), m.state)
	}
	return nil
}

// Finish writes the current group's key and outputs. If they cannot be worked out, it calls reject instead.
func (m *Merger) Finish(group *streaming.Groups, out *batch.Builder, reject func(cause error) error) error {
	if err := m.merge(group); err != nil {
		return err
	}
	if err := m.summarize(); err != nil {
		return err
	}
	for i := range m.outputs {
		if o := &m.outputs[i]; o.text != nil {
			o.current = o.text(nil)
		}
	}
	if m.compiler.Fault != nil {
		return reject(m.compiler.TakeFault())
	}
	return m.write(string(group.Key()) != wire.NoColumns, out)
}

func (m *Merger) merge(group *streaming.Groups) error {
	m.start()
	m.key.Start(group.Key())
	if m.values != nil {
		m.values.reset()
	}
	for line, ok := group.Value(); ok; line, ok = group.Value() {
		line = m.key.Take(line)
		if !isValueLine(line) {
			if err := m.mergePartial(m.state, line); err != nil {
				return explain(err, group.Key(), line)
			}
		} else if m.values == nil || !m.values.add(line[1:]) {
			return explain(errForeign, group.Key(), line)
		}
	}
	return m.key.Finish()
}

// summarize finishes the collectors that do not stream.
func (m *Merger) summarize() error {
	v := m.values
	if v == nil {
		return nil
	}
	v.sort()
	for v.reading = 0; v.reading < len(m.collectors) && !m.plan.collectors[v.reading].streams; v.reading++ {
		m.collectors[v.reading].finish(v, nil)
	}
	return v.err()
}

func (m *Merger) write(hasKey bool, out *batch.Builder) error {
	if hasKey {
		out.Buf = batch.EndCell(m.key.AppendColumns(out.Buf))
	}
	for i := range m.outputs {
		switch o := &m.outputs[i]; {
		case o.text == nil:
			m.collectors[m.values.reading].finish(m.values, out)
			m.values.reading++
			if err := m.values.err(); err != nil {
				return err
			}
		case o.current != nil && o.written.IsNull(o.current):
			out.Buf = value.AppendEscaped(value.AppendLiteralMark(out.Buf), o.current)
		default:
			out.Buf = value.AppendEscaped(out.Buf, o.current)
		}
		out.EndCell()
	}
	out.EndRow()
	return nil
}

// groupBlobs are one group's. The next uses their room again.
type groupBlobs struct {
	blobs [][]byte
	used  int
}

func (g *groupBlobs) Blob(size int) keyset.Ref {
	if g.used == len(g.blobs) {
		g.blobs = append(g.blobs, nil)
	}
	g.blobs[g.used] = slices.Grow(g.blobs[g.used][:0], size)[:size]
	g.used++
	return keyset.Ref(g.used)
}

func (g *groupBlobs) Bytes(ref keyset.Ref) []byte { return g.blobs[ref-1] }
