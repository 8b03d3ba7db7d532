// Package aggregate is what the aggregate verb, its mapper and its reducer share.
//
// On the wire each group has partial results: its key, a tab, the plan's
// Signature and then the state of each Slot, with tabs between. Aggregates that
// need every value also have value lines: the key, a tab, ValueMark, the Bag's
// Tag, the value, a tab and how often it came. A value that is told apart from
// others is written as a key, with its spelling. Any number of either kind of
// line may be merged, in any order.
package aggregate

import (
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"relstream/internal/task/expr"
)

// ValueMark starts a value line, after the key. No partial result starts so.
const ValueMark = 'v'

// TagLen is the length of a Bag's Tag.
const TagLen = 3

// A Kind is what a Slot or Bag keeps.
type Kind uint8

// The kinds of Slot, with their state on the wire, and then those of Bag.
const (
	Count Kind = iota // the count
	Sum               // the total, a tab, and how many numbers are in it
	Min               // the ranked value, or nothing
	Max
	Median
	Distinct
	List
)

// A State is one thing that is kept for each group. Arg is nil for count(*).
type State struct {
	Kind     Kind
	Arg      *expr.Node
	Distinct bool // of a List
}

// IsKeyed reports whether a bag tells its values apart, and so gets them as keys.
func (s State) IsKeyed() bool { return s.Kind == Distinct || s.Distinct }

// A Call is one use of an aggregate function.
type Call struct {
	Node  *expr.Node
	Kind  Kind
	Index int // in Slots or, from Median on, in Bags
}

// A Plan is a --compute list taken apart.
type Plan struct {
	Outputs []expr.Output
	Calls   []Call
	Slots   []State // of fixed size
	Bags    []State // all values; lists come last, in the order that they are printed
}

// Tag marks the values of a bag. Tags sort as the bags do.
func Tag(bag int) string { return fmt.Sprintf("%0*d", TagLen, bag) }

// Parse reads a --compute list.
func Parse(compute string) (*Plan, error) {
	list, err := expr.ParseList(compute)
	if err != nil {
		return nil, err
	}
	if list == nil {
		return nil, errors.New("give --compute, as in --compute 'count(*), avg(grade)'")
	}
	p := &Plan{}
	if p.Outputs, err = list.Expressions(); err != nil {
		return nil, err
	}
	var lists []*expr.Node
	for _, o := range p.Outputs {
		if o.Node.Function() == "list" {
			lists = append(lists, o.Node)
			continue
		}
		o.Node.Walk(func(n *expr.Node) bool {
			switch {
			case err != nil:
			case n.Function() == "list":
				err = n.Errorf("a list can be of any length, so it cannot be part of an expression")
			case slices.Contains(expr.Aggregates, n.Function()):
				err = p.add(n)
				return false
			case len(n.Args) == 0 && len(n.Refs()) > 0:
				err = n.Errorf("in --compute a column must be inside an aggregate, as in max(%s); those of --by are printed anyway", n.Text())
			}
			return err == nil
		})
	}
	for _, n := range lists {
		err = errors.Join(err, p.add(n))
	}
	return p, err
}

func (p *Plan) add(n *expr.Node) error {
	kind := map[string]Kind{"count": Count, "sum": Sum, "avg": Sum, "min": Min, "max": Max, "median": Median, "list": List}[n.Function()]
	state := State{Kind: kind, Distinct: n.Distinct}
	switch {
	case len(n.Args) > 1:
		return n.Errorf("%s takes one argument", n.Function())
	case n.Distinct && kind == Count:
		state.Kind = Distinct
	case n.Distinct && kind != List:
		return n.Errorf("only count and list take distinct")
	case len(p.Bags) == 999:
		return n.Errorf("there are more than the limit of 999 medians, lists and distinct counts")
	}
	if len(n.Args) == 1 {
		state.Arg = n.Args[0]
	}
	states := &p.Slots
	if state.Kind >= Median {
		states = &p.Bags
	}
	index := slices.IndexFunc(*states, func(s State) bool {
		return s.Kind == state.Kind && s.Kind != List && s.Arg != nil && state.Arg != nil && s.Arg.Text() == state.Arg.Text()
	})
	if index < 0 {
		index, *states = len(*states), append(*states, state)
	}
	p.Calls = append(p.Calls, Call{n, state.Kind, index})
	return nil
}

// Refs returns the columns that the aggregates read.
func (p *Plan) Refs() []expr.Ref {
	var refs []expr.Ref
	for _, state := range slices.Concat(p.Slots, p.Bags) {
		refs = append(refs, state.Arg.Refs()...)
	}
	return refs
}

// Signature is four capitals and digits that stand for what the plan keeps, by which a reducer knows its mapper's lines.
func (p *Plan) Signature() string {
	hash := fnv.New32a()
	for _, state := range slices.Concat(p.Slots, p.Bags) {
		var arg string
		if state.Arg != nil {
			arg = strings.ToLower(strings.Join(strings.Fields(state.Arg.Text()), ""))
		}
		fmt.Fprintln(hash, state.Kind, state.Distinct, arg)
	}
	const threeDigits = 36 * 36 * 36 // and so a fourth
	return strings.ToUpper(strconv.FormatUint(threeDigits+uint64(hash.Sum32())%(35*threeDigits), 36))
}
