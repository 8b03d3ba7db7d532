// Package join is what the join verb, its mapper and its reducer share.
//
// On the wire a row is its key, a tab, a tag for its table, a letter for the
// mapper's type of join and then each column that is kept, after a tab. A joined
// row is the key and then each table's kept columns; semi and anti joins leave
// the key out, as their table keeps it.
package join

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"relstream/internal/base/command"
	"relstream/internal/base/phrase"
	"relstream/internal/core/ident"
	"relstream/internal/task/expr"
)

// MaxTables is how many tables one join can have.
const MaxTables = 16

// Tags on the wire. Table i has Tag+i, or NullTag+i if the row's key is null.
const (
	Tag     = 'a'
	NullTag = 'A'
	// The reference layout's rows, which are joined without their key.
	FactoryTag = '1'
	AddressTag = '2'
)

// A Type is a kind of join.
type Type string

// The types. With more than two tables they mean what a chain of SQL joins with USING means.
const (
	Inner Type = "inner"
	Left  Type = "left"
	Right Type = "right"
	Full  Type = "full"
	Semi  Type = "semi"
	Anti  Type = "anti"
)

// Flag returns the --type flag.
func (t *Type) Flag() cli.Flag {
	return command.Choice(t, "type", "the `TYPE` of join (default inner)", Inner, Left, Right, Full, Semi, Anti)
}

var letters = map[Type]string{Inner: "", Left: "l", Right: "r", Full: "f", Semi: "s", Anti: "a", "": "?"}

// Letter is what follows the tag of a mapper that was given this type, or none.
func (t Type) Letter() string { return letters[t] }

// Follows returns an error unless a reducer of type t can join the rows of a mapper that wrote a letter.
func (t Type) Follows(letter string) error {
	if letter == t.Letter() || letter == letters[""] && !t.Filters() {
		return nil
	}
	for own, l := range letters {
		if l == letter && own != "" {
			return fmt.Errorf("join-map was given --type %s, but this is a join of --type %s; give both the same", own, t)
		}
	}
	return fmt.Errorf("give join-map --type %s too", t)
}

// MergesKeys reports whether a joined row's key can come from another table than the first.
func (t Type) MergesKeys() bool { return t == Right || t == Full || t == "" }

// Filters reports whether the join only picks rows of the first table.
func (t Type) Filters() bool { return t == Semi || t == Anti }

// Tables is a set of tables, a bit for each.
type Tables uint32

// All is the set of n tables.
func All(n int) Tables { return 1<<n - 1 }

// Has reports whether table i is in the set.
func (s Tables) Has(i int) bool { return s>>i&1 == 1 }

// First returns the lowest table of a set that is not empty.
func (s Tables) First() int { return bits.TrailingZeros32(uint32(s)) }

// Joins returns the tables whose rows are combined for a key that the present
// ones, of n, have. The others are padded. If it is empty, the key gives no row.
func (t Type) Joins(present Tables, n int) Tables {
	switch {
	case t == Full, t == Left && present.Has(0), t == Inner && present == All(n):
		return present
	case t == Semi && present == All(n), t == Anti && present == 1:
		return 1
	case t == Right: // a table that lacks the key cuts off those before it
		return present &^ All(bits.Len32(uint32(All(n)&^present)))
	}
	return 0
}

// Streams reports whether table i, of n, can be read split by split against copies of all others.
func (t Type) Streams(i, n int) bool {
	return t.Joins(All(n)&^(1<<i), n) == 0 && (i == 0 || !t.Filters())
}

// UnmatchedCounter counts the rows of table i whose key some other table lacks.
func UnmatchedCounter(i int) string { return fmt.Sprintf("unmatched rows of table %d", i+1) }

// NullKeyCounter counts the rows of table i whose key has a null.
func NullKeyCounter(i int) string { return fmt.Sprintf("null-key rows of table %d", i+1) }

// MatchedCounter counts the rows of the streamed or first table that found all their partners.
const MatchedCounter = "matched rows"

// MatchesProperty names a local folder in which each broadcast mapper says which keys it matched.
const MatchesProperty = "relstream.join.matches"

// ParseKeys reads KEYS as one list for each table.
func ParseKeys(text string, tables []string) ([]expr.List, error) {
	parts := expr.Split(text, '=')
	if len(parts) == 1 {
		parts = slices.Repeat(parts, len(tables))
	} else if len(parts) != len(tables) { // perhaps a=b,c=d
		parts = make([]string, len(tables))
		for _, equation := range expr.Split(text, ',') {
			sides := expr.Split(equation, '=')
			if len(sides) != len(tables) {
				return nil, fmt.Errorf("--on %s: give one list of columns for all %d tables, or one for each with = between", text, len(tables))
			}
			for i, side := range sides {
				parts[i] = strings.TrimPrefix(parts[i]+","+side, ",")
			}
		}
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
	// As in SQL, b.id=a.id is a.id=b.id. The library's stable sort would take join-map over its size.
	comesFirst := func(a, b expr.List) bool { return owner(a, tables) >= 0 && owner(a, tables) < owner(b, tables) }
	for i := range lists {
		for j := i; j > 0 && comesFirst(lists[j], lists[j-1]); j-- {
			lists[j], lists[j-1] = lists[j-1], lists[j]
		}
	}
	return lists, nil
}

func owner(list expr.List, tables []string) int {
	refs := list.Refs()
	return slices.IndexFunc(tables, func(name string) bool { return len(refs) > 0 && ident.Same(name, refs[0].Table) })
}

// Wants is what a table's key, and the other columns that a command speaks of, say about it.
func Wants(name string, key expr.List, others []expr.Ref) ident.References {
	wants := expr.WantsOf(name, false, key.Refs())
	wants.Add(expr.WantsOf(name, true, others))
	wants.All = true
	if ref, ok := key.Single(); ok {
		wants.Key, wants.KeyName = ref.Position, ref.Name
	}
	return wants
}

// Others returns the columns of a table that are not its key's.
func Others(columns []int, key []expr.Output) []int {
	return slices.DeleteFunc(slices.Clone(columns), func(column int) bool {
		return slices.ContainsFunc(key, func(o expr.Output) bool { return o.Node == nil && o.Column == column })
	})
}

// Match returns how the tables' keys meet, column by column. A table that is out of sight has a nil compiler.
func (t Type) Match(tables []*expr.Compiler, keys []expr.List) ([]expr.Match, error) {
	first := slices.IndexFunc(tables, func(c *expr.Compiler) bool { return c != nil })
	if first < 0 {
		return nil, nil
	}
	sides := make([][]expr.Expr, len(tables))
	for i, c := range tables {
		var err error
		if sides[i], err = compileKey(c, keys[i]); err != nil {
			return nil, fmt.Errorf("--on: %w", err)
		}
	}
	columns := make([][]expr.Expr, len(sides[first]))
	for i, side := range sides {
		if len(side) != len(columns) && tables[i] != nil {
			return nil, fmt.Errorf("--on gives %s %s but %s %d", tables[first].Schema.Tables[0].Name,
				phrase.Plural(int64(len(columns)), "key column"), tables[i].Schema.Tables[0].Name, len(side))
		}
		for k := 0; k < len(side) && len(side) == len(columns); k++ {
			columns[k] = append(columns[k], side[k])
		}
	}
	matches := make([]expr.Match, len(columns))
	for k, column := range columns {
		var err error
		if matches[k], err = expr.NewMatch(column); err != nil {
			return nil, err
		}
		matches[k].KeepsSpelling = !t.MergesKeys()
	}
	return matches, nil
}

func compileKey(c *expr.Compiler, key expr.List) ([]expr.Expr, error) {
	if c == nil {
		return key.Unbound(), nil
	}
	outputs, err := key.Bind(c.Schema)
	if err != nil {
		return nil, err
	}
	exprs, err := c.Outputs(outputs)
	for k := range exprs {
		exprs[k].Label = c.Schema.Tables[0].Name + "." + exprs[k].Label
	}
	return exprs, err
}
