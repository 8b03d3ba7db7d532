// Package plan is a question as a typed tree, the rules that rewrite it, and its cutting into stages.
//
// A node's expressions are bound to the columns of its input. No step here reads text that a user typed.
package plan

import (
	"relstream/internal/base/phrase"
	"relstream/internal/core/value"
	"relstream/internal/task/expr"
)

// A Node makes rows.
type Node interface {
	// Columns are those of its rows, as expressions that read them.
	Columns() []*expr.Node
	// String says in one line what it does, without its inputs.
	String() string

	// inputs returns the places where the node holds them, so that a rule can put others there.
	inputs() []*Node
	// cut returns the open stage whose rows are the node's. It closes those that must run before.
	cut(c *cutter) *Stage
}

// A Query is a plan, and what is said of its result.
type Query struct {
	Root  Node
	Names []string
	// Headed is set if the names are printed above the rows.
	Headed bool
	// Text is the expressions as they were typed. It hints at the bytes that they may put into the result.
	Text string
}

// Types returns those of the result's columns.
func (q *Query) Types() []value.Type { return typesOf(written(q.Root.Columns())) }

// Tree prints a node, with its inputs indented beneath it.
func Tree(root Node) string { return phrase.Tree(root, children) }

// SchemaOf returns a node's columns under some names, for binding the expressions of a node above it.
func SchemaOf(n Node, table string, names []string) *expr.Schema {
	return expr.NewSchema(table, names, typesOf(n.Columns()))
}

func children(n Node) []Node {
	var nodes []Node
	for _, input := range n.inputs() {
		nodes = append(nodes, *input)
	}
	return nodes
}

// walk calls visit with each node of a tree, after those beneath it.
func walk(n Node, visit func(Node)) {
	for _, child := range children(n) {
		walk(child, visit)
	}
	visit(n)
}

// written returns the columns of rows that are made of some expressions' values.
func written(values []*expr.Node) []*expr.Node {
	columns := make([]*expr.Node, len(values))
	for i, v := range values {
		columns[i] = expr.ColumnNode(i, v.Label, v.ResultType())
	}
	return columns
}

func typesOf(columns []*expr.Node) []value.Type {
	types := make([]value.Type, len(columns))
	for i, column := range columns {
		types[i] = column.Type
	}
	return types
}
