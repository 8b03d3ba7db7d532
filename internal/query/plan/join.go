package plan

import (
	"slices"
	"strings"

	"relstream/internal/task/expr"
	"relstream/internal/task/join"
	"relstream/internal/task/op"
)

// Join combines the rows that have the same key. Its rows are the key, and then each side's kept columns.
type Join struct {
	Type  join.Type
	Sides []JoinSide
	// Matches say how the columns of the keys meet.
	Matches []expr.Match
	// Strategy is what was asked for.
	Strategy Strategy
	// Reported is set if the user is to hear how each side's rows fared.
	Reported bool

	key      []*expr.Node // the columns with which a joined row starts, if any
	omitsKey bool
	// If broadcasts is set, mappers read the streamed side past copies of the others.
	broadcasts bool
	streamed   int
}

// A JoinSide is one input of a join.
type JoinSide struct {
	Name      string
	Key, Kept []*expr.Node
	Input     Node
}

// IsCopied reports whether each mapper holds a copy of side i.
func (j *Join) IsCopied(i int) bool { return j.broadcasts && i != j.streamed }

// Columns implements Node.
func (j *Join) Columns() []*expr.Node {
	columns := slices.Clone(j.key)
	for _, side := range j.Sides {
		for _, kept := range side.Kept {
			columns = append(columns, expr.ColumnNode(len(columns), side.Name+"."+kept.Label, kept.ResultType()))
		}
	}
	return columns
}

func (j *Join) String() string {
	text := string(j.Type) + " join on " + j.describeKeys() + " giving " + expr.Labels(j.Columns())
	if j.broadcasts {
		text += "; streams " + j.Sides[j.streamed].Name
	}
	return text
}

func (j *Join) describeKeys() string {
	keys := make([]string, len(j.Sides))
	for i, side := range j.Sides {
		keys[i] = expr.Labels(side.Key)
	}
	return strings.Join(keys, " = ")
}

func (j *Join) inputs() []*Node {
	inputs := make([]*Node, len(j.Sides))
	for i := range j.Sides {
		inputs[i] = &j.Sides[i].Input
	}
	return inputs
}

func (j *Join) cut(c *cutter) *Stage {
	shared := op.Join{Type: j.Type, Tables: len(j.Sides), Matches: j.Matches, OmitsKey: j.omitsKey, Counted: j.Reported}
	cut := j.cutShuffle
	if j.broadcasts {
		cut = j.cutBroadcast
	}
	s := cut(c, shared)
	if j.Reported {
		s.Reported = j
	}
	return s
}

func (j *Join) side(i int, rows op.Operator) op.JoinSide {
	return op.JoinSide{Table: i, Key: j.Sides[i].Key, Kept: j.Sides[i].Kept, Input: rows}
}

func (j *Join) cutShuffle(c *cutter, shared op.Join) *Stage {
	s, merge := &Stage{}, &op.MergeJoin{Join: shared}
	for i, side := range j.Sides {
		s.take(c.mapPhase(side.Input).then(func(rows op.Operator) op.Operator {
			return &op.JoinKeys{Join: shared, Side: j.side(i, rows)}
		}))
		merge.Widths = append(merge.Widths, len(side.Kept))
	}
	return s.shuffle(j.describeKeys(), merge)
}

func (j *Join) cutBroadcast(c *cutter, shared op.Join) *Stage {
	s := c.mapPhase(j.Sides[j.streamed].Input)
	var copied []op.JoinSide
	for i, side := range j.Sides {
		if j.IsCopied(i) {
			loaded := side.Input.cut(c).Inputs[0] // the only one, or the strategy would be another
			s.Copies, copied = append(s.Copies, loaded), append(copied, j.side(i, loaded.Map))
		}
	}
	return s.then(func(rows op.Operator) op.Operator {
		return &op.HashJoin{Join: shared, Streamed: j.side(j.streamed, rows), Copied: copied}
	})
}

// prune has the join keep only the columns that some expressions read, and returns those bound to the new row.
func (j *Join) prune(values []*expr.Node) []*expr.Node {
	kept := make([][]*expr.Node, len(j.Sides))
	sources := map[int]source{} // by the column in the old row
	readsKey := false
	for _, v := range values {
		v.Walk(func(n *expr.Node) bool {
			if _, isSeen := sources[n.Column]; isSeen || !n.IsColumn() {
				return true
			}
			from := j.sourceOf(n.Column)
			if from.isKey {
				readsKey = true
			} else {
				kept[from.side] = append(kept[from.side], j.Sides[from.side].Kept[from.index])
				from.index = len(kept[from.side]) - 1
			}
			sources[n.Column] = from
			return true
		})
	}
	// Where an expression can fail, the key stays, to show in which row.
	mayFail := slices.ContainsFunc(values, func(v *expr.Node) bool { return !v.IsColumn() })
	if !readsKey && !mayFail {
		j.key, j.omitsKey = nil, true
	}
	starts := []int{len(j.key)}
	for i := range j.Sides {
		j.Sides[i].Kept, starts = kept[i], append(starts, starts[i]+len(kept[i]))
	}
	columns, rebound := j.Columns(), make([]*expr.Node, len(values))
	for i, v := range values {
		rebound[i] = v.Substitute(func(n *expr.Node) *expr.Node {
			from := sources[n.Column]
			if from.isKey {
				return columns[from.index]
			}
			return columns[starts[from.side]+from.index]
		})
	}
	return rebound
}

// A source is where a column of a joined row comes from: a column of the key, or one that a side keeps.
type source struct {
	isKey       bool
	side, index int
}

func (j *Join) sourceOf(column int) source {
	if column < len(j.key) {
		return source{isKey: true, index: column}
	}
	from := source{index: column - len(j.key)}
	for from.index >= len(j.Sides[from.side].Kept) {
		from.index -= len(j.Sides[from.side].Kept)
		from.side++
	}
	own := j.Sides[from.side].Kept[from.index]
	// Unless it may come from another table, the key is as the first spells it.
	if from.side == 0 && j.key != nil && own.IsColumn() && !j.Type.MergesKeys() {
		if k := join.KeyColumn(j.Sides[0].Key, own.Column); k >= 0 {
			return source{isKey: true, index: k}
		}
	}
	return from
}
