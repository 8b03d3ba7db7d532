package plan

import (
	"strconv"

	"relstream/internal/format/lines"
	"relstream/internal/task/op"
)

// Cut returns the stages of a plan, each after those that it reads. The last one's rows are the result.
//
// It goes up from the leaves. A stage stays open, and takes the operators of
// one node after another, until a node needs a shuffle and the stage has had its own.
func Cut(root Node) []*Stage {
	if isAsSpelled(root) {
		root = &Project{Values: root.Columns(), Input: root}
	}
	c := &cutter{}
	c.close(root.cut(c), root)
	return c.closed
}

type cutter struct{ closed []*Stage }

// mapPhase returns an open stage whose mappers make a node's rows.
func (c *cutter) mapPhase(n Node) *Stage { return c.beforeShuffle(n.cut(c), n) }

// beforeShuffle returns the open stage of a node or, if that has had its shuffle, a new one that reads it.
func (c *cutter) beforeShuffle(s *Stage, n Node) *Stage {
	if s.Reduce == nil {
		return s
	}
	c.close(s, n)
	scan := &op.Scan{Table: s.Name(), Format: lines.Interim{}}
	next := &Stage{Inputs: []*Input{{From: s, Scan: scan, Map: scan}}}
	if s.Spread != OneKey {
		next.Size = s.Size
	}
	return next
}

// close ends the stage whose rows are a node's.
func (c *cutter) close(s *Stage, n Node) {
	c.closed = append(c.closed, s)
	s.Number = len(c.closed)
	// Hadoop adds a tab to a line that has none, and the setting that stops it rules a combiner out.
	if len(n.Columns()) == 1 {
		s.Combine = nil
	}
	switch {
	case s.Copies == nil:
	case s.Reduce == nil:
		s.MapperShare = BroadcastShare
	default:
		s.MapperShare = groupingShare
	}
}

// Name is how the stage is spoken of.
func (s *Stage) Name() string { return "stage " + strconv.Itoa(s.Number) }
