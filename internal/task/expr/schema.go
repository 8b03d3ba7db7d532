package expr

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"relstream/internal/base/phrase"
	"relstream/internal/core/ident"
	"relstream/internal/core/value"
)

// A Ref is a column as the user wrote it.
type Ref struct {
	Table    string // "" if unqualified
	Name     string
	Position int  // from 1; zero if it goes by Name
	guess    bool // text such as a-b, which is a name only if a column has it
}

// isLast reports whether r is the word last, which a column of that name overrules.
func (r Ref) isLast() bool { return strings.EqualFold(r.Name, "last") }

// AllColumns is how a command speaks of all its table's columns.
var AllColumns = Ref{Name: "last"}

// References collects what refs say about the named table. In a join, positions
// count only if they are qualified.
func References(name string, joined bool, refs []Ref) ident.References {
	var own ident.References
	for _, r := range refs {
		switch isOwn := ident.Same(r.Table, name); {
		case !isOwn && r.Table != "":
			own.Guesses = append(own.Guesses, r.Table+"."+r.Name)
		case r.Position == 0 && r.isLast():
			own.All = true
		case r.Position == 0 && r.guess:
			own.Guesses = append(own.Guesses, r.Name)
		case r.Position == 0:
			own.Names = append(own.Names, r.Name)
		case isOwn || !joined:
			own.Width = max(own.Width, r.Position)
		}
	}
	return own
}

// A Column is one field of the rows that expressions read.
type Column struct {
	Table string
	Name  string // "" if its table has no header
	Type  value.Type
	// Unnamed is set if Name is only a ident.Default, which an output does not inherit.
	Unnamed bool
}

// A Schema is the columns that an expression can speak of.
type Schema struct {
	Columns []Column
	// Default is what unqualified positions count through.
	Default []int
	// Named is where unqualified names are sought.
	Named  []int
	Tables []Table
}

// A Table is a name that qualifies some columns of a Schema.
type Table struct {
	Name    string
	Columns []int
}

// NewSchema returns the schema of one table. Its columns' names are nil if it has no header.
func NewSchema(name string, names []string, types []value.Type) *Schema {
	s := &Schema{}
	s.Default = s.AddTable(name, names, types)
	s.Named = s.Default
	return s
}

// AddTable appends a table's columns and returns their indexes.
func (s *Schema) AddTable(name string, names []string, types []value.Type) []int {
	t, unnamed := Table{Name: name}, !ident.AreGiven(names)
	for i := range types {
		column := Column{Table: name, Type: types[i], Unnamed: unnamed}
		if names != nil {
			column.Name = names[i]
		}
		t.Columns, s.Columns = append(t.Columns, len(s.Columns)), append(s.Columns, column)
	}
	s.Tables = append(s.Tables, t)
	return t.Columns
}

func (s *Schema) columnsOf(tableName string) ([]int, error) {
	if tableName == "" {
		return s.Default, nil
	}
	var names []string
	for _, t := range s.Tables {
		if ident.Same(t.Name, tableName) {
			return t.Columns, nil
		}
		names = append(names, t.Name)
	}
	return nil, fmt.Errorf("no table is named %q; the tables are %s", tableName, strings.Join(names, ", "))
}

// named returns those of columns that have a name, preferring the exact letter
// case. Failing that, one word such as order_date finds the same words parted otherwise.
func (s *Schema) named(columns []int, name string) []int {
	var exact, folded []int
	for _, c := range columns {
		if have := s.Columns[c].Name; have == name && name != "" {
			exact = append(exact, c)
		} else if ident.Same(have, name) && name != "" {
			folded = append(folded, c)
		}
	}
	isElsewhere := func(c int) bool { return s.Columns[c].Table != s.Columns[exact[0]].Table }
	if len(exact) == 1 && !slices.ContainsFunc(folded, isElsewhere) {
		return exact
	}
	if exact == nil && folded == nil && !strings.ContainsFunc(name, isNoWordRune) {
		for _, c := range columns {
			if name != "" && ident.Same(runTogether(s.Columns[c].Name), runTogether(name)) {
				folded = append(folded, c)
			}
		}
	}
	return append(exact, folded...)
}

func isNoWordRune(r rune) bool { return r < utf8.RuneSelf && !isWordByte(byte(r)) }

// runTogether makes order_date, orderDate and Order Date alike, letter case aside.
func runTogether(name string) string { return wordBreaks.Replace(name) }

var wordBreaks = strings.NewReplacer("_", "", " ", "")

// Resolve returns the index of the column that r means.
func (s *Schema) Resolve(r Ref) (int, error) {
	columns, err := s.columnsOf(r.Table)
	if err != nil {
		if dotted := s.named(s.Named, r.Table+"."+r.Name); len(dotted) == 1 {
			return dotted[0], nil
		}
		return 0, err
	}
	if r.Position > 0 && r.Position <= len(columns) {
		return columns[r.Position-1], nil
	}
	found := s.named(columns, r.Name)
	if r.Table == "" {
		found = s.named(s.Named, r.Name)
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return 0, fmt.Errorf("column %q is ambiguous: it could be %s", r.Name, s.alternatives(found))
	case r.isLast() && len(columns) > 0:
		return columns[len(columns)-1], nil
	case r.Position > 0:
		return 0, fmt.Errorf("there is no column %d: %s has %s",
			r.Position, cmp.Or(r.Table, s.subject()), phrase.Plural(int64(len(columns)), "column"))
	}
	return 0, fmt.Errorf("unknown column %q; %s", r.Name, s.known())
}

func (s *Schema) subject() string {
	if len(s.Tables) == 1 {
		return s.Tables[0].Name
	}
	return "the join"
}

// alternatives writes each column in a way that cannot be mistaken.
func (s *Schema) alternatives(columns []int) string {
	var forms []string
	for _, t := range s.Tables {
		for i, c := range t.Columns {
			switch name := s.Columns[c].Name; {
			case !slices.Contains(columns, c):
			case len(s.named(t.Columns, name)) == 1:
				forms = append(forms, t.Name+"."+name)
			default:
				forms = append(forms, fmt.Sprintf("%s.$%d", t.Name, i+1))
			}
		}
	}
	return strings.Join(forms, " or ")
}

func (s *Schema) known() string {
	var parts []string
	for _, t := range s.Tables {
		var names []string
		for _, c := range t.Columns[:min(len(t.Columns), 200)] {
			names = append(names, s.Columns[c].Name)
		}
		if strings.Join(names, "") == "" {
			const unnamed = "%s has no header (see --header), so its columns are $1 to $%d"
			parts = append(parts, fmt.Sprintf(unnamed, t.Name, len(t.Columns)))
		} else {
			parts = append(parts, fmt.Sprintf("the columns of %s are %s", t.Name, strings.Join(names, ", ")))
		}
	}
	return strings.Join(parts, "; ")
}

// Label names a column in a message.
func (s *Schema) Label(column int) string {
	return cmp.Or(s.Columns[column].Name, "$"+strconv.Itoa(column+1))
}

// FullLabel is Label with the column's table.
func (s *Schema) FullLabel(column int) string { return s.Columns[column].Table + "." + s.Label(column) }
