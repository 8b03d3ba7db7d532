package verb

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"relstream/internal/core/ident"
	"relstream/internal/core/value"
	"relstream/internal/task/expr"
	"relstream/internal/task/join"
)

// A joinedRow works out which columns each table must keep, so that no others
// cross the shuffle, and rewrites --columns by position in the row that results.
type joinedRow struct {
	kind   join.Type
	tables []*Table
	keys   [][]expr.Output
	schema *expr.Schema // the key's columns, and then all of each table's

	kept    [][]string // for each table, the items of a LIST
	columns [][]int    // and which of the table's columns they are
	items   []string   // --columns over the joined row
	names   []string
	types   []value.Type
	headed  bool
	asIs    bool // there is no --columns
}

func newJoinedRow(
	kind join.Type, tables []*Table, keys [][]expr.Output, matches []expr.Match, list expr.List,
) (*joinedRow, error) {
	r := &joinedRow{kind: kind, tables: tables, keys: keys, asIs: list == nil}
	r.kept, r.columns = make([][]string, len(tables)), make([][]int, len(tables))
	if err := r.buildSchema(matches); err != nil {
		return nil, err
	}
	outputs, err := list.BindOrAll(r.schema)
	if err != nil {
		return nil, err
	}
	projection, err := (&expr.Compiler{Schema: r.schema}).Project(outputs)
	if err != nil {
		return nil, err
	}
	r.types = projection.Types
	r.names = expr.Names(r.schema, outputs)
	r.headed = expr.Aliased(outputs) || slices.ContainsFunc(tables[:len(r.schema.Tables)], (*Table).named)
	if list == nil { // the mapper's default
		for _, column := range r.schema.Default[r.keyWidth():] {
			i := r.tableOf(column)
			r.kept[i] = append(r.kept[i], "")
		}
		return r, nil
	}
	for range 2 { // positions are known only once all that is kept is
		r.items = nil
		for _, o := range outputs {
			var item string
			if o.Node == nil {
				item = r.refer(o.Column)
			} else if item, err = o.Node.Rewrite(r.schema, r.refer); err != nil {
				return nil, err
			}
			r.items = append(r.items, item)
		}
	}
	return r, nil
}

// keyWidth is how many key columns the joined row starts with.
func (r *joinedRow) keyWidth() int {
	if r.kind.Filters() {
		return 0
	}
	return len(r.keys[0])
}

// buildSchema follows SQL's USING: the key once, then each table's other columns.
func (r *joinedRow) buildSchema(matches []expr.Match) error {
	if r.kind.Filters() {
		r.schema = r.tables[0].compiler().Schema
		return nil
	}
	firstKey, err := r.tables[0].compiler().Outputs(r.keys[0])
	if err != nil {
		return err
	}
	s := &expr.Schema{}
	for k := range r.keyWidth() {
		column := expr.Column{Table: r.tables[0].Name, Type: firstKey[k].Type}
		if r.kind.MergesKeys() {
			column.Type = matches[k].Type
		}
		for i, t := range r.tables {
			if column.Name == "" && r.keyName(i, k) != "" {
				column.Table, column.Name = t.Name, r.keyName(i, k)
			}
		}
		if s.Columns, s.Default = append(s.Columns, column), append(s.Default, k); r.isUsing(k) {
			s.Named = append(s.Named, k)
		}
	}
	for i, t := range r.tables {
		columns := s.AddTable(t.Name, &t.Layout)
		for _, other := range join.Others(t.compiler().Schema.Default, r.keys[i]) {
			s.Default = append(s.Default, columns[other])
		}
		for own, column := range columns {
			if k := r.keyOf(i, own); k < 0 || !r.lendsName(i, k, s.Columns[k].Name, s.Columns[column].Name) {
				s.Named = append(s.Named, column)
			}
		}
	}
	r.schema = s
	return nil
}

// keyName is the name that table i gives column k of the key, or "".
func (r *joinedRow) keyName(i, k int) string {
	t, o := r.tables[i], r.keys[i][k]
	if !t.Named() && o.Alias == "" {
		return ""
	}
	return expr.Names(t.compiler().Schema, []expr.Output{o})[0]
}

// isUsing reports whether the name of a key's column means the key, from whichever table
// has it: if all tables call it so, or as gave it. Any other name is one table's own column.
func (r *joinedRow) isUsing(k int) bool {
	alike := true
	for i := range r.tables {
		if r.keys[i][k].Alias != "" && (i == 0 || r.keyName(0, k) == "") {
			return true
		}
		alike = alike && r.keyName(i, k) != "" && ident.Same(r.keyName(i, k), r.keyName(0, k))
	}
	return alike
}

// lendsName reports whether table i's own column for column k of the key leaves
// its name to the key or to the first table's.
func (r *joinedRow) lendsName(i, k int, keyName, ownName string) bool {
	if !ident.Same(keyName, ownName) {
		return false
	}
	return r.isUsing(k) || i > 0 && !r.kind.MergesKeys() && ident.Same(r.keyName(0, k), ownName)
}

// keyOf returns which column of the key a table's own column is, or -1.
func (r *joinedRow) keyOf(i, column int) int {
	isColumn := func(o expr.Output) bool { return o.Node == nil && o.Column == column }
	return slices.IndexFunc(r.keys[i][:r.keyWidth()], isColumn)
}

// refer returns the joined row's way of saying a column of the schema.
func (r *joinedRow) refer(column int) string {
	if column < r.keyWidth() {
		return position(column)
	}
	i := r.tableOf(column)
	own := column - r.schema.Tables[i].Columns[0]
	if k := r.keyOf(i, own); k >= 0 && i == 0 && !r.kind.MergesKeys() { // the key is then as this table spells it
		return position(k)
	}
	return r.keep(i, own)
}

func (r *joinedRow) tableOf(column int) int {
	return slices.IndexFunc(r.schema.Tables, func(t expr.Table) bool { return column <= t.Columns[len(t.Columns)-1] })
}

func position(column int) string { return "$" + strconv.Itoa(column+1) }

// keep makes table i keep a column, and returns its position in the joined row.
func (r *joinedRow) keep(i, column int) string {
	item := position(column)
	if !slices.Contains(r.kept[i], item) {
		r.kept[i], r.columns[i] = append(r.kept[i], item), append(r.columns[i], column)
	}
	at := r.keyWidth() + slices.Index(r.kept[i], item)
	for _, earlier := range r.kept[:i] {
		at += len(earlier)
	}
	return position(at)
}

func (r *joinedRow) widths() join.Widths {
	widths := make(join.Widths, len(r.kept))
	for i, kept := range r.kept {
		widths[i] = len(kept)
	}
	return widths
}

func (r *joinedRow) keepFlags() []string {
	var flags []string
	for i := 0; i < len(r.tables) && !r.asIs; i++ {
		flags = append(flags, fmt.Sprintf("--keep=%s=%s", r.tables[i].Name, strings.Join(r.kept[i], ",")))
	}
	return flags
}

func (r *joinedRow) outputFlags() []string {
	var labels, unchanged []string
	var types []value.Type
	for _, key := range r.schema.Columns[:r.keyWidth()] {
		labels, types = append(labels, cmp.Or(key.Name, "the key")), append(types, key.Type)
	}
	for i, t := range r.tables {
		schema := t.compiler().Schema
		for _, column := range r.columns[i] {
			labels, types = append(labels, schema.FullLabel(column)), append(types, t.Type(column).Written())
		}
	}
	for i := range labels {
		unchanged = append(unchanged, position(i))
	}
	if r.asIs || slices.Equal(r.items, unchanged) {
		return nil
	} else if slices.Equal(r.items, unchanged[r.keyWidth():]) {
		return []string{"--no-key"}
	}
	flags := []string{"--columns=" + strings.Join(r.items, ",")}
	if slices.ContainsFunc(r.items, func(item string) bool { return !slices.Contains(unchanged, item) }) {
		flags = append(flags, repeated("labels", ident.Join(labels))...) // for the messages of expressions
		flags = append(flags, repeated("row-types", value.FormatTypes(types))...)
	}
	return flags
}
