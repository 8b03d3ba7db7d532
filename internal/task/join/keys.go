package join

import (
	"fmt"
	"slices"
	"strings"

	"relstream/internal/base/phrase"
	"relstream/internal/core/ident"
	"relstream/internal/task/expr"
)

// ParseKeys reads KEYS as one list for each table.
func ParseKeys(text string, tables []string) ([]expr.List, error) {
	parts, ok := splitKeys(text, len(tables))
	if !ok {
		return nil, fmt.Errorf("--on %s: give one list of columns for all %d tables, or one for each with = between",
			text, len(tables))
	}
	lists := make([]expr.List, len(tables))
	for i, part := range parts {
		var err error
		if lists[i], err = expr.ParseList(part); err != nil {
			return nil, err
		} else if lists[i] == nil {
			return nil, fmt.Errorf("--on %s: no column for table %s", text, tables[i])
		}
	}
	// As in SQL, b.id=a.id is a.id=b.id. The library's stable sort would add much to join-map's size.
	comesFirst := func(a, b expr.List) bool { return owner(a, tables) >= 0 && owner(a, tables) < owner(b, tables) }
	for i := range lists {
		for j := i; j > 0 && comesFirst(lists[j], lists[j-1]); j-- {
			lists[j], lists[j-1] = lists[j-1], lists[j]
		}
	}
	return lists, nil
}

// splitKeys reads a,b and a,b=c,d and a=c,b=d.
func splitKeys(text string, tables int) ([]string, bool) {
	switch parts := expr.Split(text, '='); len(parts) {
	case 1:
		return slices.Repeat(parts, tables), true
	case tables:
		return parts, true
	}
	parts := make([]string, tables)
	for _, equation := range expr.Split(text, ',') {
		sides := expr.Split(equation, '=')
		if len(sides) != tables {
			return nil, false
		}
		for i, side := range sides {
			parts[i] = strings.TrimPrefix(parts[i]+","+side, ",")
		}
	}
	return parts, true
}

func owner(list expr.List, tables []string) int {
	refs := list.Refs()
	if len(refs) == 0 {
		return -1
	}
	return slices.IndexFunc(tables, func(name string) bool { return ident.Same(name, refs[0].Table) })
}

// References returns what a table's key, and the other columns that a command speaks of, say about it.
func References(name string, key expr.List, others []expr.Ref) ident.References {
	refs := expr.References(name, false, key.Refs())
	refs.Add(expr.References(name, true, others))
	refs.All = true
	if ref, ok := key.Single(); ok {
		refs.Key, refs.KeyName = ref.Position, ref.Name
	}
	return refs
}

// KeyColumn returns which column of a key one of its table's columns is, or -1.
func KeyColumn(key []*expr.Node, column int) int {
	return slices.IndexFunc(key, func(n *expr.Node) bool { return n.IsColumn() && n.Column == column })
}

// Others returns those of a table's columns that are not its key's.
func Others(columns []int, key []*expr.Node) []int {
	return slices.DeleteFunc(slices.Clone(columns), func(column int) bool { return KeyColumn(key, column) >= 0 })
}

// Keys are the bound keys of a join's tables, and how they meet, column by column.
type Keys struct {
	Of      []expr.Outputs
	Matches []expr.Match
}

// BindKeys binds each table's key. A table that is out of sight has a nil schema, and gets none.
func (t Type) BindKeys(tables []*expr.Schema, lists []expr.List) (Keys, error) {
	keys := Keys{Of: make([]expr.Outputs, len(tables))}
	sides := make([][]expr.Expr, len(tables))
	for i, schema := range tables {
		if schema == nil {
			sides[i] = lists[i].Unbound()
			continue
		}
		var err error
		if keys.Of[i], sides[i], err = bindKey(schema, lists[i]); err != nil {
			return keys, fmt.Errorf("--on: %w", err)
		}
	}
	columns, err := byColumn(tables, sides)
	if err != nil {
		return keys, err
	}
	for _, column := range columns {
		match, err := expr.NewMatch(column)
		if err != nil {
			return keys, err
		}
		match.KeepsSpelling = !t.MergesKeys()
		keys.Matches = append(keys.Matches, match)
	}
	return keys, nil
}

func bindKey(schema *expr.Schema, list expr.List) (expr.Outputs, []expr.Expr, error) {
	key, err := list.Bind(schema)
	if err != nil {
		return nil, nil, err
	}
	exprs, err := new(expr.Compiler).CompileAll(key.Nodes())
	for k := range exprs {
		exprs[k].Label = schema.Tables[0].Name + "." + exprs[k].Label
	}
	return key, exprs, err
}

// byColumn turns the keys of all tables into the expressions that meet in each of their columns.
func byColumn(tables []*expr.Schema, sides [][]expr.Expr) ([][]expr.Expr, error) {
	first := slices.IndexFunc(tables, func(s *expr.Schema) bool { return s != nil })
	if first < 0 {
		return nil, nil
	}
	columns := make([][]expr.Expr, len(sides[first]))
	for i, side := range sides {
		if len(side) == len(columns) {
			for k, e := range side {
				columns[k] = append(columns[k], e)
			}
		} else if tables[i] != nil {
			return nil, fmt.Errorf("--on gives %s %s but %s %d", tables[first].Tables[0].Name,
				phrase.Plural(int64(len(columns)), "key column"), tables[i].Tables[0].Name, len(side))
		}
	}
	return columns, nil
}
