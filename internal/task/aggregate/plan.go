// Package aggregate is the aggregate functions, and the tables that work them out for each group.
//
// On the wire each group has partial results: its key, and then the plan's
// signature and the cells of each accumulator. A collector needs every value, and
// so has value lines: the key, then valueMark, the collector's tag and the value,
// and then how often that came. A value that is told apart from others is written as
// a key, with its spelling. Any number of either kind of line may be merged, in any order.
package aggregate

import (
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"relstream/internal/core/value"
	"relstream/internal/task/expr"
)

const (
	// valueMark starts a value line, after the key. No signature starts so.
	valueMark = 'v'
	// tagLen is the length of a collector's tag, which is its number.
	tagLen        = 3
	maxCollectors = 999
)

// A state is one thing that is kept for each group. Its arg is nil for count(*).
type state struct {
	*function
	arg *expr.Node
}

// A call is one use of an aggregate function.
type call struct {
	node *expr.Node
	*function
	index int // among the plan's accumulators, or its collectors
}

// A Plan is some expressions over aggregates, taken apart.
type Plan struct {
	outputs      []*expr.Node
	calls        []call
	accumulators []state
	collectors   []state // those that stream come last, in the order that they are written
}

// Parse reads a --compute list. Its expressions are not bound.
func Parse(compute string) (expr.Outputs, error) {
	list, err := expr.ParseList(compute)
	if err != nil {
		return nil, err
	}
	if list == nil {
		return nil, errors.New("give --compute, as in --compute 'count(*), avg(grade)'")
	}
	outputs, err := list.Expressions()
	if err != nil {
		return nil, err
	}
	_, err = NewPlan(outputs.Nodes())
	return outputs, err
}

// Refs returns the columns that the outputs of Parse read.
func Refs(outputs expr.Outputs) []expr.Ref {
	var refs []expr.Ref
	for _, o := range outputs {
		refs = append(refs, o.Node.Refs()...)
	}
	return refs
}

// Bind binds the outputs of Parse, and checks that they compile.
func Bind(outputs expr.Outputs, s *expr.Schema) (expr.Outputs, error) {
	bound := slices.Clone(outputs)
	for i, o := range outputs {
		var err error
		if bound[i].Node, err = s.BindAggregates(o.Node); err != nil {
			return nil, err
		}
	}
	p, err := NewPlan(bound.Nodes())
	if err != nil {
		return nil, err
	}
	if _, _, err := p.compileArguments(new(expr.Compiler), p.newStates(new(space))); err != nil {
		return nil, err
	}
	_, err = p.Types()
	return bound, err
}

// NewPlan finds what must be kept of each group to work some outputs out.
func NewPlan(outputs []*expr.Node) (*Plan, error) {
	p := &Plan{outputs: outputs}
	var streamed []*expr.Node
	for _, output := range outputs {
		if streams(output) {
			streamed = append(streamed, output)
		} else if err := p.addCalls(output); err != nil {
			return nil, err
		}
	}
	for _, n := range streamed {
		if err := p.add(n); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func streams(n *expr.Node) bool { return n.IsAggregate() && functions[n.Function()].streams }

func (p *Plan) addCalls(n *expr.Node) error {
	switch {
	case streams(n):
		return n.Errorf("a %s can be of any length, so it cannot be part of an expression", n.Function())
	case n.IsAggregate():
		return p.add(n)
	case n.IsColumn():
		return n.Errorf("in --compute a column must be inside an aggregate, as in max(%s); "+
			"those of --by are printed anyway", n.Text())
	}
	for _, arg := range n.Args {
		if err := p.addCalls(arg); err != nil {
			return err
		}
	}
	return nil
}

func (p *Plan) add(n *expr.Node) error {
	name := n.Function()
	if n.Distinct {
		name += " distinct"
	}
	s := state{function: functions[name]}
	switch {
	case len(n.Args) > 1:
		return n.Errorf("%s takes one argument", n.Function())
	case s.function == nil:
		return n.Errorf("only count and list take distinct")
	case len(p.collectors) == maxCollectors:
		return n.Errorf("there are more than the limit of %d medians, lists and distinct counts", maxCollectors)
	case len(n.Args) == 1:
		s.arg = n.Args[0]
	}
	states := &p.accumulators
	if s.newCollector != nil {
		states = &p.collectors
	}
	index := slices.IndexFunc(*states, s.canShare)
	if index < 0 {
		index = len(*states)
		*states = append(*states, s)
	}
	p.calls = append(p.calls, call{n, s.function, index})
	return nil
}

// canShare reports whether one state can serve for two. One that ranks never does,
// so that the tallies of ordered columns are numbered alike however their names were typed.
func (s state) canShare(other state) bool {
	return s.keeps == other.keeps && !s.streams && !s.ranks && expr.Equal(s.arg, other.arg)
}

// CanCombine reports whether a combiner would have anything to merge.
func (p *Plan) CanCombine() bool { return len(p.accumulators) > 0 }

// Ranked returns the arguments that are ordered, as a Grouper tallies them.
func (p *Plan) Ranked() []*expr.Node {
	var ranked []*expr.Node
	for _, s := range p.accumulators {
		if s.ranks {
			ranked = append(ranked, s.arg)
		}
	}
	return ranked
}

// Types returns those of the outputs.
func (p *Plan) Types() ([]value.Type, error) {
	s := p.newStates(new(space))
	_, exprs, err := p.compileOutputs(s, make([]byte, s.size))
	if err != nil {
		return nil, err
	}
	types := make([]value.Type, len(exprs))
	for i, e := range exprs {
		types[i] = e.Type
		if call, ok := p.callOf(p.outputs[i]); ok && call.resultType != nil {
			types[i] = call.resultType(call.node.Args[0].ResultType())
		}
	}
	return types, nil
}

func (p *Plan) callOf(n *expr.Node) (call, bool) {
	if i := slices.IndexFunc(p.calls, func(c call) bool { return c.node == n }); i >= 0 {
		return p.calls[i], true
	}
	return call{}, false
}

// signature is four capitals and digits that stand for what the plan keeps. By it a reducer knows its mapper's lines.
func (p *Plan) signature() []byte {
	hash := fnv.New32a()
	for _, s := range slices.Concat(p.accumulators, p.collectors) {
		var arg string
		if s.arg != nil {
			arg = strings.ToLower(strings.Join(strings.Fields(s.arg.Text()), ""))
		}
		fmt.Fprintln(hash, s.keeps, arg)
	}
	const threeDigits = 36 * 36 * 36 // and so a fourth
	return []byte(strings.ToUpper(strconv.FormatUint(threeDigits+uint64(hash.Sum32())%(35*threeDigits), 36)))
}
