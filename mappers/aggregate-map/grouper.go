package main

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"

	"relstream/hadoop/streaming"
	"relstream/internal/core/batch"
	"relstream/internal/core/decimal"
	"relstream/internal/core/keyset"
	"relstream/internal/core/offheap"
	"relstream/internal/core/value"
	"relstream/internal/task/aggregate"
	"relstream/internal/task/expr"
	"relstream/internal/task/operator"
	"relstream/internal/task/wire"
)

// The state of a slot, as it lies in a group's value. A count is an int64.
type (
	sumState struct {
		total decimal.Sum
		count int64
	}
	extremeState struct {
		blob keyset.Ref
		size uint32
	}
)

var stateSizes = map[aggregate.Kind]int{aggregate.Count: 8, aggregate.Sum: 24, aggregate.Min: 8, aggregate.Max: 8}

// An operand is what the current row gives a slot or a bag.
type operand struct {
	number decimal.Number
	bytes  []byte
}

// A grouper adds rows up by key in bounded tables.
type grouper struct {
	*operator.Operator
	plan     *aggregate.Plan
	offsets  []int // of each slot's state
	tags     []string
	groups   *keyset.Set
	budget   int
	overflow decimal.Overflow
	values   *keyset.Counter // the bags' value lines

	passes      func(*batch.Rows) bool
	key         *wire.Key
	slots, bags []aggregate.Input
	operands    []operand
	keys, lines keyset.Batch
}

func newGrouper(o *operator.Operator, plan *aggregate.Plan) *grouper {
	g := &grouper{Operator: o, plan: plan, budget: o.Memory, operands: make([]operand, len(plan.Slots)+len(plan.Bags))}
	size := 0
	for _, slot := range plan.Slots {
		g.offsets, size = append(g.offsets, size), size+stateSizes[slot.Kind]
	}
	for i := range plan.Bags {
		g.tags, g.budget = append(g.tags, "\t"+string(aggregate.ValueMark)+aggregate.Tag(i)), o.Memory/2
	}
	g.groups, g.values = keyset.New(g.budget, size), keyset.NewCounter(o.Memory-g.budget, o.Out)
	return g
}

func (g *grouper) compile(c *expr.Compiler, by expr.List, where *expr.Node) error {
	outputs, err := by.Bind(c.Schema)
	if err != nil {
		return err
	}
	earlier := g.slots
	var errs [4]error
	g.key, errs[0] = wire.NewKey(c, outputs, nil)
	g.passes, errs[1] = c.Filter(where)
	g.slots, errs[2] = aggregate.Inputs(c, g.plan.Slots)
	g.bags, errs[3] = aggregate.Inputs(c, g.plan.Bags)
	for i := range min(len(earlier), len(g.slots)) {
		g.slots[i].Order = earlier[i].Order // its tally runs on over all files
	}
	return cmp.Or(errs[:]...)
}

func (g *grouper) read(in *operator.Input, c *expr.Compiler) error {
	row := &in.Rows
	for in.Next() {
		g.keys.Reset()
		g.lines.Reset()
		for i := range row.Len() {
			row.Seek(i)
			passes := g.passes(row)
			if passes {
				g.keys.Buf = g.key.AppendSpelled(g.keys.Buf, row)
			}
			if c.Fault != nil {
				g.keys.Drop()
				if err := in.Reject(i, c.TakeFault()); err != nil {
					return err
				}
			} else if passes {
				g.keys.Add(i)
			}
		}
		for k, i := range g.keys.Rows {
			g.groups.Prefetch(g.keys.Hashes, k)
			row.Seek(i)
			if size := g.evaluate(row); c.Fault == nil {
				g.add(g.keys.Hashes[k], g.keys.Key(k), size)
			} else if err := in.Reject(i, c.TakeFault()); err != nil {
				return err
			}
		}
		g.values.AddAll(&g.lines)
		if g.overflow.Size() > g.budget/8 {
			g.flush()
		}
	}
	return nil
}

// evaluate works out all operands before any is used, so that a bad row leaves
// no trace. It returns the room that they may need.
func (g *grouper) evaluate(row *batch.Rows) (size int) {
	for i := range g.slots {
		switch in, o := &g.slots[i], &g.operands[i]; {
		case in.Number != nil:
			o.number = in.Number(row)
		case in.Bytes != nil:
			o.bytes = in.Bytes(row)
		case in.Ranked != nil:
			v := in.Ranked(row)
			if o.bytes = o.bytes[:0]; v.Kind != value.Null {
				in.Order.Note(v)
				o.bytes = value.AppendRanked(o.bytes, v)
			}
			size += 2*len(o.bytes) + 32
		}
	}
	for i := range g.bags {
		switch in, o := &g.bags[i], &g.operands[len(g.slots)+i]; {
		case in.Number != nil:
			o.bytes = in.Number(row).Trim().Append(o.bytes[:0])
		case in.Key != nil:
			o.bytes = in.Key.AppendSpelled(o.bytes[:0], row)
		default:
			text := in.Bytes(row)
			if o.bytes = o.bytes[:0]; text != nil {
				o.bytes = value.AppendText(o.bytes, text)
			}
		}
	}
	return size
}

// group adds a group that no row need belong to.
func (g *grouper) group(key []byte) {
	g.groups.Room(len(key))
	g.groups.Insert(keyset.Hash(key), key)
}

func (g *grouper) add(hash uint64, key []byte, size int) {
	for !g.groups.Room(len(key) + size) {
		g.flush()
	}
	state := g.groups.Insert(hash, key)
	for i := range g.slots {
		switch in, o, state := &g.slots[i], &g.operands[i], state[g.offsets[i]:]; in.Kind {
		case aggregate.Count:
			if in.Bytes == nil || o.bytes != nil {
				*offheap.At[int64](state)++
			}
		case aggregate.Sum:
			if o.number.Valid() {
				sum := offheap.At[sumState](state)
				g.overflow.Add(&sum.total, o.number)
				sum.count++
			}
		default:
			if len(o.bytes) > 0 {
				g.keepExtreme(offheap.At[extremeState](state), in.Kind, o.bytes)
			}
		}
	}
	for i, tag := range g.tags {
		if text := g.operands[len(g.slots)+i].bytes; len(text) > 0 {
			g.lines.Buf = append(append(append(g.lines.Buf, key...), tag...), text...)
			g.lines.Add(0)
		}
	}
}

func (g *grouper) extreme(e *extremeState) []byte { return g.groups.Bytes(e.blob)[:e.size] }

// keepExtreme replaces a minimum or maximum with a ranked value if that beats it.
func (g *grouper) keepExtreme(e *extremeState, kind aggregate.Kind, ranked []byte) {
	if e.blob != 0 && bytes.Compare(ranked, g.extreme(e)) < 0 != (kind == aggregate.Min) {
		return
	}
	if e.blob == 0 {
		e.blob = g.groups.Blob(len(ranked))
	} else if len(ranked) > len(g.groups.Bytes(e.blob)) {
		e.blob = g.groups.Blob(len(ranked) * 3 / 2)
	}
	e.size = uint32(copy(g.groups.Bytes(e.blob), ranked))
}

// flush writes each group's partial results and forgets them.
func (g *grouper) flush() {
	signature := slices.Grow([]byte("\t"+g.plan.Signature()), 16)
	for key, states := range g.groups.All() {
		line := streaming.Append(streaming.Append(g.Out.Buf, key), signature)
		for i, slot := range g.plan.Slots {
			if i > 0 {
				line = append(line, '\t')
			}
			switch state := states[g.offsets[i]:]; slot.Kind {
			case aggregate.Count:
				line = strconv.AppendInt(line, *offheap.At[int64](state), 10)
			case aggregate.Sum:
				sum := offheap.At[sumState](state)
				line = strconv.AppendInt(append(g.overflow.Total(&sum.total).Append(line), '\t'), sum.count, 10)
			default:
				if e := offheap.At[extremeState](state); e.blob != 0 {
					line = append(line, g.extreme(e)...)
				}
			}
		}
		g.Out.Buf = line
		g.Out.EndLine()
	}
	g.groups.Reset()
	g.overflow.Reset()
}
