package aggregate

import (
	"fmt"

	"relstream/internal/core/batch"
	"relstream/internal/core/keyset"
	"relstream/internal/task/expr"
	"relstream/internal/task/ordering"
	"relstream/internal/task/wire"
)

// A Grouper adds a mapper's rows up by key in bounded tables, which it writes out whenever they are full.
type Grouper struct {
	// Ordered are the arguments that are ranked.
	Ordered []*ordering.Column

	*states
	space  space
	groups *keyset.Set
	budget int // of groups
	out    *batch.Builder

	collected []collected
	values    *wire.Counter
	lines     keyset.Batch // value lines that are still to be counted
}

// collected is what a mapper does for a collector.
type collected struct {
	tag     string
	encode  encoder
	operand []byte
}

// NewGrouper returns a Grouper that holds about budget bytes.
func NewGrouper(p *Plan, c *expr.Compiler, budget int, out *batch.Builder) (*Grouper, error) {
	g := &Grouper{budget: budget, out: out}
	g.states = p.newStates(&g.space)
	encoders, ordered, err := p.compileArguments(c, g.states)
	if err != nil {
		return nil, err
	}
	for i, encode := range encoders {
		g.collected = append(g.collected, collected{tag: fmt.Sprintf("%c%0*d", valueMark, tagLen, i), encode: encode})
		g.budget = budget / 2
	}
	g.groups, g.values = keyset.New(g.budget, g.size), wire.NewCounter(budget-g.budget, out)
	g.Ordered, g.space.blobs = ordered, g.groups
	g.lines.Reset()
	return g, nil
}

// AddEmpty adds a group that no row need belong to.
func (g *Grouper) AddEmpty(key []byte) {
	g.groups.Room(len(key))
	g.groups.Insert(keyset.Hash(key), key)
}

// Add adds the rows that keys stand for. For one that leaves the compiler a fault, it calls reject instead.
func (g *Grouper) Add(rows *batch.Rows, keys *keyset.Batch, c *expr.Compiler, reject func(row int) error) error {
	for k, i := range keys.Rows {
		g.groups.Prefetch(keys.Hashes, k)
		rows.Seek(i)
		if room := g.evaluate(rows); c.Fault == nil {
			g.add(keys.Hashes[k], keys.Key(k), room)
		} else if err := reject(i); err != nil {
			return err
		}
	}
	g.values.AddAll(&g.lines)
	g.lines.Reset()
	if g.space.overflow.Size() > g.budget/8 {
		g.flushGroups()
	}
	return g.out.Err()
}

// evaluate works out all operands before any is used, so that a bad row leaves
// no trace. It returns the room that they may need.
func (g *Grouper) evaluate(row *batch.Rows) (room int) {
	for _, a := range g.accumulators {
		room += a.evaluate(row)
	}
	for i := range g.collected {
		c := &g.collected[i]
		c.operand = c.encode(c.operand[:0], row)
	}
	return room
}

func (g *Grouper) add(hash uint64, key []byte, room int) {
	for !g.groups.Room(len(key) + room) {
		g.flushGroups()
	}
	state := g.groups.Insert(hash, key)
	for _, a := range g.accumulators {
		a.add(state[a.offset:])
	}
	for i := range g.collected {
		if c := &g.collected[i]; len(c.operand) > 0 {
			line := batch.EndCell(append(g.lines.Buf, key...))
			g.lines.Buf = append(append(line, c.tag...), c.operand...)
			g.lines.Add(0)
		}
	}
}

func (g *Grouper) flushGroups() {
	for key, state := range g.groups.All() {
		g.writePartial(g.out, key, state)
	}
	g.groups.Reset()
	g.space.overflow.Reset()
}

// Flush writes out all that the Grouper holds.
func (g *Grouper) Flush() {
	g.flushGroups()
	g.values.Flush()
}

// Free gives the Grouper's memory back.
func (g *Grouper) Free() {
	g.groups.Free()
	g.values.Free()
}
