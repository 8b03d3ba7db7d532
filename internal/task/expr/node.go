package expr

import (
	"cmp"
	"slices"
	"strings"

	"relstream/internal/core/value"
)

// An Op is the kind of a Node.
type Op string

const (
	opColumn     Op = "column"
	opNumber     Op = "number"
	opText       Op = "text"
	opNull       Op = "null"
	opTruth      Op = "truth"
	opCall       Op = "call"
	opNegate     Op = "negate"
	opArithmetic Op = "arithmetic"
	opCompare    Op = "compare"
	opAnd        Op = "and"
	opOr         Op = "or"
	opNot        Op = "not"
	opIsNull     Op = "is null"
	opIn         Op = "in"
	opLike       Op = "like"
	opCase       Op = "case" // when, then, when, then, …, else
)

// A Node is an expression. Once a Schema has bound it, its exported fields are all that compiling it takes.
type Node struct {
	Op Op
	// Label names a bound node in messages.
	Label string
	// Word is a literal, an operator, or a function's name in lower case.
	Word string
	// Column and Type are those of a bound column, counted from 0.
	Column   int
	Type     value.Type
	Distinct bool // a call such as count(distinct x)
	Args     []*Node

	ref        Ref
	source     string
	start, end int
	depth      int
	size       int // in nodes, counting those that between and case use twice
}

// ColumnNode returns a bound column.
func ColumnNode(column int, label string, t value.Type) *Node {
	return &Node{Op: opColumn, Label: label, Column: column, Type: t}
}

// IsColumn reports whether n is a column and nothing more.
func (n *Node) IsColumn() bool { return n.Op == opColumn }

// Text returns the expression as it was typed or, where that is not known, its Label.
func (n *Node) Text() string {
	if n.source == "" {
		return n.Label
	}
	return n.source[n.start:n.end]
}

// Function returns the name of the function that n calls, or "".
func (n *Node) Function() string {
	if n.Op == opCall {
		return n.Word
	}
	return ""
}

// Errorf returns an error with a caret under n.
func (n *Node) Errorf(format string, args ...any) error {
	return errorAt(cmp.Or(n.source, n.Label), n.start, format, args...)
}

// Walk calls visit for n and, while it returns true, for what is beneath. n may be nil.
func (n *Node) Walk(visit func(*Node) bool) {
	if n != nil && visit(n) {
		for _, arg := range n.Args {
			arg.Walk(visit)
		}
	}
}

// Refs returns the columns that n speaks of, in the order typed.
func (n *Node) Refs() []Ref {
	var columns []*Node
	n.Walk(func(n *Node) bool {
		if n.IsColumn() {
			columns = append(columns, n)
		}
		return true
	})
	slices.SortFunc(columns, func(a, b *Node) int { return a.start - b.start })
	var refs []Ref
	for _, column := range slices.Compact(columns) {
		refs = append(refs, column.ref)
	}
	return refs
}

// Equal reports whether two expressions, either of which may be nil, are typed alike and mean the same.
func Equal(a, b *Node) bool {
	if a == nil || b == nil {
		return a == b
	}
	isAlike := a.Op == b.Op && a.Word == b.Word && a.Column == b.Column && a.Text() == b.Text()
	return isAlike && slices.EqualFunc(a.Args, b.Args, Equal)
}

// Substitute returns a copy of a bound expression, with what replace makes of each column in its place.
func (n *Node) Substitute(replace func(column *Node) *Node) *Node {
	if n.IsColumn() {
		return replace(n)
	}
	other := *n
	other.Args = nil
	for _, arg := range n.Args {
		other.Args = append(other.Args, arg.Substitute(replace))
	}
	return &other
}

// ResultType returns the type of a bound expression's values once they are written out.
func (n *Node) ResultType() value.Type {
	if n.IsColumn() {
		return n.Type.Written()
	}
	e, _ := new(Compiler).Compile(n) // binding has shown that it compiles
	return e.Type
}

// Labels lists some bound expressions for people.
func Labels(nodes []*Node) string {
	labels := make([]string, len(nodes))
	for i, n := range nodes {
		labels[i] = n.Label
	}
	return strings.Join(labels, ", ")
}
