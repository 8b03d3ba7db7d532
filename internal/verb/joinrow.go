package verb

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"relstream/internal/expr"
	"relstream/internal/join"
	"relstream/internal/table"
)

// A joinedRow works out which columns each table must keep, so that no others
// cross the shuffle, and rewrites --columns by position in the row that results.
type joinedRow struct {
	kind   join.Type
	tables []*Table
	keys   [][]expr.Output
	schema *expr.Schema // the key's columns, and then all of each table's

	kept   [][]string // for each table, the items of a LIST
	labels [][]string
	items  []string // --columns over the joined row
	names  []string
	headed bool
	asIs   bool // there is no --columns
}

func newJoinedRow(kind join.Type, tables []*Table, keys [][]expr.Output, list expr.List) (*joinedRow, error) {
	r := &joinedRow{kind: kind, tables: tables, keys: keys, asIs: list == nil, kept: make([][]string, len(tables)), labels: make([][]string, len(tables))}
	r.buildSchema()
	outputs, err := list.BindOrAll(r.schema)
	if err != nil {
		return nil, err
	}
	if _, err := (&expr.Compiler{Schema: r.schema}).Project(outputs); err != nil {
		return nil, err
	}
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
				item = r.refer(o.Column, false)
			} else if item, err = o.Node.Rewrite(r.schema, func(column int) string { return r.refer(column, true) }); err != nil {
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
func (r *joinedRow) buildSchema() {
	if r.kind.Filters() {
		r.schema = r.tables[0].compiler().Schema
		return
	}
	s := &expr.Schema{}
	for k := range r.keyWidth() {
		column := expr.Column{Table: r.tables[0].Name, Values: &table.Values{}}
		for i, t := range r.tables {
			if o := r.keys[i][k]; column.Name == "" && (t.Named() || o.Alias != "") {
				column.Table, column.Name = t.Name, expr.Names(t.compiler().Schema, []expr.Output{o})[0]
			}
		}
		s.Columns, s.Default = append(s.Columns, column), append(s.Default, k)
	}
	for i, t := range r.tables {
		columns := s.AddTable(t.Name, &t.Layout)
		for _, other := range join.Others(t.compiler().Schema.Default, r.keys[i]) {
			s.Default = append(s.Default, columns[other])
		}
	}
	r.schema = s
}

func (t *Table) hasOwnSpellings() bool { return t.Nulls != nil || t.Decimal != "" }

// refer returns the joined row's way of saying a column of the schema. As a
// value in an expression, a column must be read by its own table's --null and
// --decimal, which only the mapper knows: coalesce has it do so.
func (r *joinedRow) refer(column int, asValue bool) string {
	if column < r.keyWidth() {
		if !asValue || !slices.ContainsFunc(r.tables, (*Table).hasOwnSpellings) ||
			slices.ContainsFunc(r.keys, func(key []expr.Output) bool { return key[column].Node != nil }) {
			return position(column)
		}
		var copies []string
		for i := range r.tables {
			copies = append(copies, r.keep(i, r.keys[i][column].Column, true))
		}
		return "coalesce(" + strings.Join(copies, ",") + ")"
	}
	i := r.tableOf(column)
	own := column - r.schema.Tables[i].Columns[0]
	asValue = asValue && r.tables[i].hasOwnSpellings()
	alwaysThere := r.kind.Streams(i, len(r.tables))
	k := slices.IndexFunc(r.keys[i][:r.keyWidth()], func(o expr.Output) bool { return o.Node == nil && o.Column == own })
	if k >= 0 && alwaysThere && !asValue {
		return position(k)
	}
	return r.keep(i, own, asValue)
}

func (r *joinedRow) tableOf(column int) int {
	return slices.IndexFunc(r.schema.Tables, func(t expr.Table) bool { return column <= t.Columns[len(t.Columns)-1] })
}

func position(column int) string { return "$" + strconv.Itoa(column+1) }

// keep makes table i keep a column, and returns its position in the joined row.
func (r *joinedRow) keep(i, column int, asValue bool) string {
	item := position(column)
	if asValue {
		item = "coalesce(" + item + ")"
	}
	if !slices.Contains(r.kept[i], item) {
		t := r.tables[i]
		r.kept[i], r.labels[i] = append(r.kept[i], item), append(r.labels[i], t.Name+"."+t.compiler().Schema.Label(column))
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
	for k := range r.keyWidth() {
		labels = append(labels, cmp.Or(r.schema.Columns[k].Name, "the key"))
	}
	labels = append(labels, slices.Concat(r.labels...)...)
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
		flags = append(flags, repeated("labels", table.JoinNames(labels))...) // for the messages of expressions
	}
	return flags
}
