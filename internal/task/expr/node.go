package expr

import (
	"slices"
	"strings"
)

type op uint8

const (
	opColumn op = iota
	opNumber
	opText
	opNull
	opTruth
	opCall
	opNegate
	opArithmetic
	opCompare
	opAnd
	opOr
	opNot
	opIsNull
	opIn
	opLike
	opCase // when, then, when, then, …, else
)

// A Node is a parsed expression.
type Node struct {
	Args     []*Node
	Distinct bool // a call such as count(distinct x)

	op         op
	text       string // a literal, an operator, or a function's name in lower case
	ref        Ref
	source     string
	start, end int
	depth      int
	size       int // in nodes, counting those that between and case use twice
}

// Text returns the expression as it was typed.
func (n *Node) Text() string { return n.source[n.start:n.end] }

// Function returns the name of the function that n calls, or "".
func (n *Node) Function() string {
	if n.op == opCall {
		return n.text
	}
	return ""
}

// Errorf returns an error with a caret under n.
func (n *Node) Errorf(format string, args ...any) error {
	return errorAt(n.source, n.start, format, args...)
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
	var refs []Ref
	for _, column := range n.columns() {
		refs = append(refs, column.ref)
	}
	return refs
}

func (n *Node) columns() []*Node {
	var columns []*Node
	n.Walk(func(n *Node) bool {
		if n.op == opColumn {
			columns = append(columns, n)
		}
		return true
	})
	slices.SortFunc(columns, func(a, b *Node) int { return a.start - b.start })
	return slices.Compact(columns)
}

// Rewrite returns n's text with each column replaced by what rename makes of its index in s.
func (n *Node) Rewrite(s *Schema, rename func(column int) string) (string, error) {
	var text strings.Builder
	done := n.start
	for _, column := range n.columns() {
		index, err := s.Resolve(column.ref)
		if err != nil {
			return "", column.Errorf("%v", err)
		}
		text.WriteString(n.source[done:column.start] + rename(index))
		done = column.end
	}
	return text.String() + n.source[done:n.end], nil
}
