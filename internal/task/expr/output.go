package expr

import (
	"slices"
	"strconv"
	"strings"

	"relstream/internal/core/ident"
)

// An Output is one column of a list's result.
type Output struct {
	Node       *Node
	Alias      string
	Descending bool
}

// Outputs are the columns of a list's result.
type Outputs []Output

// Nodes returns the expressions alone.
func (outputs Outputs) Nodes() []*Node {
	var nodes []*Node
	for _, o := range outputs {
		nodes = append(nodes, o.Node)
	}
	return nodes
}

// Aliased reports whether any output was named with as.
func (outputs Outputs) Aliased() bool {
	return slices.ContainsFunc(outputs, func(o Output) bool { return o.Alias != "" })
}

// Names gives each output, which s has bound, a name of its own.
func (outputs Outputs) Names(s *Schema) []string {
	names := make([]string, len(outputs))
	owners := map[string][]string{} // the tables that give each name
	for i, o := range outputs {
		name, owner := o.name(s, i)
		names[i] = ident.EscapeBreaks(name)
		if key := ident.Fold(names[i]); !slices.Contains(owners[key], owner) {
			owners[key] = append(owners[key], owner)
		}
	}
	taken := map[string]int{}
	for i, o := range outputs {
		isShared := len(owners[ident.Fold(names[i])]) > 1 && len(s.Tables) > 1
		if isShared && o.Node.IsColumn() && o.Alias == "" {
			names[i] = ident.EscapeBreaks(s.Columns[o.Node.Column].Table) + "_" + names[i]
		}
		for base := names[i]; taken[ident.Fold(names[i])] > 0; {
			taken[ident.Fold(base)]++
			names[i] = base + "_" + strconv.Itoa(taken[ident.Fold(base)])
		}
		taken[ident.Fold(names[i])]++
	}
	return names
}

// name returns the name that the output has at a position, and the table, if any, that gives it.
func (o Output) name(s *Schema, position int) (name, table string) {
	switch {
	case o.Alias != "":
		return o.Alias, ""
	case !o.Node.IsColumn():
		return strings.Join(strings.Fields(o.Node.Text()), " "), ""
	}
	column := s.Columns[o.Node.Column]
	if column.Name == "" || column.Unnamed {
		return ident.Default(position), ""
	}
	return column.Name, column.Table
}
