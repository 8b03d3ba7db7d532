package ident

import "slices"

// References are what a command says about a table's columns.
type References struct {
	Names   []string
	Guesses []string // texts such as a-b, which are names only if the header has them
	Width   int      // the highest position that it speaks of
	All     bool     // it speaks of all columns, or of the last
	// Key is the one column that a join is on: a position, Last, or 0 if it goes by KeyName.
	Key     int
	KeyName string
	// Headers are those of the command's other tables.
	Headers [][]string
}

// Last stands for the position of the last column.
const Last = -1

// Add takes in what more says, but not its key.
func (r *References) Add(more References) {
	r.Names, r.Guesses = slices.Concat(r.Names, more.Names), slices.Concat(r.Guesses, more.Guesses)
	r.Width, r.All = max(r.Width, more.Width), r.All || more.All
}
