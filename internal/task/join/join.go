// Package join is the types of join, their keys, and what passes from their mappers to their reducers.
//
// On the wire a row is its key, a tab, a tag for its table, a letter for the
// mapper's type of join and then each column that is kept, after a tab. A joined
// row is the key and then each table's kept columns; semi and anti joins leave
// the key out, as their table keeps it.
package join

import (
	"fmt"
	"math/bits"

	"github.com/urfave/cli/v2"

	"relstream/internal/base/command"
)

// MaxTables is how many tables one join can have.
const MaxTables = 16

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

// letters follow the tags of a mapper that was given a type, or none.
var letters = map[Type]string{Inner: "", Left: "l", Right: "r", Full: "f", Semi: "s", Anti: "a", "": "?"}

// Follows returns an error unless a reducer of type t can join the rows of a mapper that wrote a letter.
func (t Type) Follows(letter string) error {
	if letter == letters[t] || letter == letters[""] && !t.Filters() {
		return nil
	}
	for own, l := range letters {
		if l == letter && own != "" {
			return fmt.Errorf("join-map was given --type %s, but this is a join of --type %s; give both the same",
				own, t)
		}
	}
	return fmt.Errorf("give join-map --type %s too", t)
}

// MergesKeys reports whether a joined row's key can come from another table than the first.
func (t Type) MergesKeys() bool { return t == Right || t == Full || t == "" }

// Filters reports whether the join only picks rows of the first table.
func (t Type) Filters() bool { return t == Semi || t == Anti }

// Pads reports whether a row that has no partner may be kept, with nulls in the partner's place.
func (t Type) Pads() bool { return t == Left || t == Right || t == Full }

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
