package expr

import (
	"slices"
	"strings"
)

// longestLabel keeps a deep expression from being repeated whole in each of its nodes.
const longestLabel = 256

// Bind returns a copy of an expression in which each column has its place and
// its type, or the error that compiling it would give.
func (s *Schema) Bind(n *Node) (*Node, error) {
	bound, err := s.bind(n, false)
	if err != nil {
		return nil, err
	}
	_, err = new(Compiler).Compile(bound)
	return bound, err
}

// BindCondition is Bind for what must be true or false. Nil stays nil.
func (s *Schema) BindCondition(n *Node) (*Node, error) {
	if n == nil {
		return nil, nil
	}
	bound, err := s.bind(n, false)
	if err != nil {
		return nil, err
	}
	_, err = new(Compiler).Condition(bound)
	return bound, err
}

// BindAggregates is Bind for an expression over aggregates, which only their own package can compile.
func (s *Schema) BindAggregates(n *Node) (*Node, error) { return s.bind(n, true) }

func (s *Schema) bind(n *Node, mayAggregate bool) (*Node, error) {
	bound := *n
	if n.IsColumn() {
		column, err := s.Resolve(n.ref)
		if err != nil {
			return nil, n.Errorf("%v", err)
		}
		bound.Column, bound.Label, bound.Type = column, s.Label(column), s.Columns[column].Type
		return &bound, nil
	}
	if mayAggregate && n.IsAggregate() {
		mayAggregate = false
	} else if err := checkFunction(n); err != nil {
		return nil, err
	}
	bound.Label, bound.Args = n.Text(), nil
	if len(bound.Label) > longestLabel {
		bound.Label = strings.ToValidUTF8(bound.Label[:longestLabel], "") + "..."
	}
	for _, arg := range n.Args {
		arg, err := s.bind(arg, mayAggregate)
		if err != nil {
			return nil, err
		}
		bound.Args = append(bound.Args, arg)
	}
	return &bound, nil
}

// Node returns a column of the schema as a bound expression.
func (s *Schema) Node(column int) *Node {
	return ColumnNode(column, s.Label(column), s.Columns[column].Type)
}

// Nodes returns some columns of the schema as bound expressions.
func (s *Schema) Nodes(columns []int) []*Node {
	nodes := make([]*Node, len(columns))
	for i, column := range columns {
		nodes[i] = s.Node(column)
	}
	return nodes
}

// Bind resolves the list against a schema.
func (l List) Bind(s *Schema) (Outputs, error) {
	var outputs Outputs
	for _, it := range l {
		more, err := it.bind(s)
		if err != nil {
			return nil, err
		}
		outputs = append(outputs, more...)
	}
	return outputs, nil
}

// BindOrAll is Bind, but a nil list stands for all the schema's default columns.
func (l List) BindOrAll(s *Schema) (Outputs, error) {
	if l == nil {
		return s.All(), nil
	}
	return l.Bind(s)
}

// All returns the schema's default columns.
func (s *Schema) All() Outputs {
	outputs := make(Outputs, len(s.Default))
	for i, column := range s.Default {
		outputs[i].Node = s.Node(column)
	}
	return outputs
}

// BindOne binds a list that must be a single column.
func (l List) BindOne(s *Schema) (Output, error) {
	outputs, err := l.Bind(s)
	if err != nil {
		return Output{}, err
	}
	if len(outputs) != 1 {
		return Output{}, errorAt(l[0].source, 0, "one column is needed here, not %d", len(outputs))
	}
	return outputs[0], nil
}

func (it *item) bind(s *Schema) (Outputs, error) {
	if named := s.named(s.Named, it.whole); len(named) == 1 && it.whole != it.text() {
		return Outputs{{Node: s.Node(named[0])}}, nil
	}
	columns, err := it.columns(s)
	switch {
	case err != nil:
		return nil, err
	case columns == nil:
		node, err := s.Bind(it.node)
		return Outputs{{Node: node, Alias: it.alias, Descending: it.descending}}, err
	case len(columns) > 1 && it.alias != "":
		return nil, errorAt(it.source, it.start, "several columns cannot share the name %s", it.alias)
	}
	outputs := make(Outputs, len(columns))
	for i, column := range columns {
		outputs[i] = Output{Node: s.Node(column), Alias: it.alias, Descending: it.descending}
	}
	return outputs, nil
}

// columns returns the plain columns that the item is, or nil if it is computed.
func (it *item) columns(s *Schema) (columns []int, err error) {
	switch {
	case it.from != nil:
		columns, err = s.span(*it.from, it.to)
	case it.node != nil && it.node.Op == opColumn:
		columns, err = s.span(it.node.ref, nil)
	default:
		for _, r := range it.names() {
			if column, err := s.Resolve(r); err == nil {
				return []int{column}, nil
			}
		}
		if it.err != nil && !strings.ContainsAny(it.text(), "'\"()<>=+*/$") {
			_, err = s.Resolve(Ref{Name: it.text()})
			return nil, errorAt(it.source, it.start, "%v", err)
		}
		return nil, it.err
	}
	if err != nil {
		return nil, errorAt(it.source, it.start, "%v", err)
	}
	return columns, nil
}

// span returns the columns from one to another, in either direction.
func (s *Schema) span(from Ref, to *Ref) ([]int, error) {
	first, err := s.Resolve(from)
	if err != nil || to == nil {
		return []int{first}, err
	}
	all, _ := s.columnsOf(from.Table)
	end := len(all)
	if !to.isLast() {
		if _, err := s.Resolve(Ref{Table: to.Table, Position: to.Position}); err != nil {
			return nil, err
		}
		end = to.Position
	}
	start := slices.Index(all, first) + 1
	columns := slices.Clone(all[min(start, end)-1 : max(start, end)])
	if start > end {
		slices.Reverse(columns)
	}
	return columns, nil
}
