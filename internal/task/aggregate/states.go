package aggregate

import (
	"bytes"

	"relstream/internal/core/batch"
	"relstream/internal/task/expr"
	"relstream/internal/task/ordering"
)

// states are a plan's accumulators and collectors at work.
type states struct {
	accumulators []placedAccumulator
	collectors   []collector
	size         int // of a group's state, in which each accumulator has its own
	signature    []byte
}

type placedAccumulator struct {
	accumulator
	offset int
}

func (p *Plan) newStates(space *space) *states {
	s := &states{signature: p.signature()}
	for _, state := range p.accumulators {
		a := state.newAccumulator(space)
		s.accumulators = append(s.accumulators, placedAccumulator{a, s.size})
		s.size += a.size()
	}
	for _, state := range p.collectors {
		s.collectors = append(s.collectors, state.newCollector())
	}
	return s
}

// writePartial writes a group's partial result.
func (s *states) writePartial(out *batch.Builder, key, state []byte) {
	out.Add(key)
	out.Buf = append(out.Buf, s.signature...)
	for _, a := range s.accumulators {
		out.Buf = a.appendPartial(out.Buf, state[a.offset:])
	}
	if len(s.accumulators) == 0 { // the signature shares the first one's cell
		out.EndCell()
	}
	out.EndRow()
}

// mergePartial takes what writePartial wrote after the key into a state.
func (s *states) mergePartial(state, partial []byte) error {
	rest, ok := bytes.CutPrefix(partial, s.signature)
	if !ok {
		return errForeign
	}
	for _, a := range s.accumulators {
		var err error
		if rest, err = a.merge(state[a.offset:], rest); err != nil {
			return err
		}
	}
	return nil
}

// compileArguments prepares states for a mapper. It returns each collector's encoder, and the ordered columns.
func (p *Plan) compileArguments(c *expr.Compiler, s *states) ([]encoder, []*ordering.Column, error) {
	var encoders []encoder
	var ordered []*ordering.Column
	for i, a := range s.accumulators {
		if err := a.compile(c, p.accumulators[i].arg); err != nil {
			return nil, nil, err
		}
		if p.accumulators[i].ranks {
			ordered = append(ordered, a.accumulator.(ranker).ordered())
		}
	}
	for i, collector := range s.collectors {
		encode, err := collector.compile(c, p.collectors[i].arg)
		if err != nil {
			return nil, nil, err
		}
		encoders = append(encoders, encode)
	}
	return encoders, ordered, nil
}

// A ranker is the accumulator of a function that ranks.
type ranker interface{ ordered() *ordering.Column }

// compileOutputs compiles the outputs over a group's state. One that streams has no Bytes.
func (p *Plan) compileOutputs(s *states, state []byte) (*expr.Compiler, []expr.Expr, error) {
	c := &expr.Compiler{}
	c.Lookup = func(n *expr.Node) (expr.Expr, bool) {
		var e expr.Expr
		switch call, ok := p.callOf(n); {
		case !ok:
			return e, false
		case call.newCollector != nil:
			e = s.collectors[call.index].result()
		default:
			a := s.accumulators[call.index]
			e = a.result(n, state[a.offset:])
		}
		e.Label = n.Text()
		return e, true
	}
	exprs, err := c.CompileAll(p.outputs)
	return c, exprs, err
}

// compileNumber compiles an argument that must be a number.
func compileNumber(c *expr.Compiler, arg *expr.Node) (expr.NumberFunc, error) {
	e, err := c.Compile(arg)
	if err != nil {
		return nil, err
	}
	number, err := c.AsNumber(e)
	if err != nil {
		return nil, arg.Errorf("%v", err)
	}
	return number, nil
}
