package plan

import (
	"cmp"

	"relstream/internal/core/ident"
	"relstream/internal/core/value"
	"relstream/internal/task/expr"
	"relstream/internal/task/join"
)

// NewJoin joins some inputs, each with the schema of one table, on keys that have been bound to those.
// It also returns the schema of the joined row, which follows SQL's USING: the key once, then each table's
// other columns. A table's own key columns are there too, for names that it qualifies.
func NewJoin(kind join.Type, inputs []Node, schemas []*expr.Schema, keys join.Keys) (*Join, *expr.Schema) {
	j := &Join{Type: kind, Matches: keys.Matches, Strategy: Auto}
	for i, schema := range schemas {
		side := JoinSide{Name: schema.Tables[0].Name, Key: keys.Of[i].Nodes(), Input: inputs[i]}
		if i == 0 || !kind.Filters() {
			side.Kept = schema.All().Nodes()
		}
		j.Sides = append(j.Sides, side)
	}
	u, joined := using{kind, schemas, keys}, &expr.Schema{}
	if kind.Filters() {
		joined.Default = addWritten(joined, schemas[0])
		joined.Named = joined.Default
		return j, joined
	}
	for k := range keys.Matches {
		column := u.keyColumn(k)
		j.key = append(j.key, expr.ColumnNode(k, cmp.Or(column.Name, "the key"), column.Type))
		joined.Columns, joined.Default = append(joined.Columns, column), append(joined.Default, k)
		if u.isUsing(k) {
			joined.Named = append(joined.Named, k)
		}
	}
	for i := range schemas {
		u.addTable(joined, i)
	}
	return j, joined
}

// addWritten adds a table's columns as they are once they have been written into a joined row.
func addWritten(joined, table *expr.Schema) []int {
	var names []string
	var types []value.Type
	for _, column := range table.Columns {
		names, types = append(names, column.Name), append(types, column.Type.Written())
	}
	columns := joined.AddTable(table.Tables[0].Name, names, types)
	for own, column := range columns {
		joined.Columns[column].Unnamed = table.Columns[own].Unnamed
	}
	return columns
}

// using works out what the names in a joined row mean.
type using struct {
	kind   join.Type
	tables []*expr.Schema
	keys   join.Keys
}

// keyColumn returns column k of the key, which goes by the first name that a table gives it.
func (u using) keyColumn(k int) expr.Column {
	column := expr.Column{Table: u.tables[0].Tables[0].Name, Type: u.keys.Of[0][k].Node.ResultType()}
	if u.kind.MergesKeys() {
		column.Type = u.keys.Matches[k].Type
	}
	for i, table := range u.tables {
		if name := u.keyName(i, k); name != "" {
			column.Table, column.Name = table.Tables[0].Name, name
			break
		}
	}
	return column
}

func (u using) addTable(joined *expr.Schema, i int) {
	key := u.keys.Of[i].Nodes()
	for own, column := range addWritten(joined, u.tables[i]) {
		k := join.KeyColumn(key, own)
		if k < 0 {
			joined.Default = append(joined.Default, column)
		}
		if k < 0 || !u.lendsName(i, k, joined.Columns[k].Name, joined.Columns[column].Name) {
			joined.Named = append(joined.Named, column)
		}
	}
}

// keyName is the name that table i gives column k of the key, or "".
func (u using) keyName(i, k int) string {
	table, key := u.tables[i], u.keys.Of[i][k:k+1]
	if table.Columns[0].Unnamed && !key.Aliased() {
		return ""
	}
	return key.Names(table)[0]
}

// isUsing reports whether the name of a key's column means the key, from whichever table
// has it: if all tables call it so, or as gave it. Any other name is one table's own column.
func (u using) isUsing(k int) bool {
	alike := true
	for i := range u.tables {
		if u.keys.Of[i][k].Alias != "" && (i == 0 || u.keyName(0, k) == "") {
			return true
		}
		alike = alike && u.keyName(i, k) != "" && ident.Same(u.keyName(i, k), u.keyName(0, k))
	}
	return alike
}

// lendsName reports whether table i's own column for column k of the key leaves
// its name to the key or to the first table's.
func (u using) lendsName(i, k int, keyName, ownName string) bool {
	if !ident.Same(keyName, ownName) {
		return false
	}
	return u.isUsing(k) || i > 0 && !u.kind.MergesKeys() && ident.Same(u.keyName(0, k), ownName)
}
