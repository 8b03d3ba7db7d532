package plan

import (
	"relstream/internal/query/catalog"
	"relstream/internal/task/expr"
	"relstream/internal/task/op"
)

// Scan reads a table. Its fields are as the table spells them, until a node makes new rows of them.
type Scan struct{ Table *catalog.Table }

// Columns implements Node.
func (s *Scan) Columns() []*expr.Node { return s.Table.Schema().All().Nodes() }

func (s *Scan) String() string { return "scan " + s.Table.Name }

func (*Scan) inputs() []*Node { return nil }

func (s *Scan) cut(*cutter) *Stage {
	scan := &op.Scan{Table: s.Table.Name}
	return &Stage{Inputs: []*Input{{Table: s.Table, Scan: scan, Map: scan}}, Size: catalog.SizeOf(s.Table)}
}

// isAsSpelled reports whether a node's rows are still a table's own.
func isAsSpelled(n Node) bool {
	switch n := n.(type) {
	case *Scan:
		return true
	case *Filter:
		return isAsSpelled(n.Input)
	}
	return false
}

// tableOf returns the one table from which a node makes its rows one by one, or nil.
func tableOf(n Node) *catalog.Table {
	switch n := n.(type) {
	case *Scan:
		return n.Table
	case *Filter:
		return tableOf(n.Input)
	case *Project:
		return tableOf(n.Input)
	}
	return nil
}

// tablesUnder returns all that a node reads.
func tablesUnder(root Node) []*catalog.Table {
	var tables []*catalog.Table
	walk(root, func(n Node) {
		if scan, ok := n.(*Scan); ok {
			tables = append(tables, scan.Table)
		}
	})
	return tables
}
