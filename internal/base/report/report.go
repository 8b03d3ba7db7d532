// Package report is what a mapper or reducer tells whoever started it: its
// counters, its bad rows, and the exit statuses that ask for another plan.
package report

import (
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
)

// Properties through which a verb says what it will do with a task's report.
const (
	// SupervisedProperty says that a verb will check the job's counters, so a task need not judge its own.
	SupervisedProperty = "relstream.supervised"
	// WidenProperty says that a verb will plan again if a column that it dropped as empty has a value.
	WidenProperty = "relstream.widen"
)

// Exit statuses on which a verb plans its job again.
const (
	StatusUnsplit = 13
	StatusTooBig  = 14
	StatusWiden   = 15
)

// CounterGroup holds all our counters.
const CounterGroup = "relstream"

// Counters that any task may have.
const (
	BadRows  = "bad rows skipped"
	Headers  = "header lines skipped"
	Titles   = "title lines skipped"
	Comments = "comment lines skipped"
	Footers  = "footer lines skipped"
	Empty    = "empty lines skipped"
	Short    = "short rows ended in nulls"
)

// Counters through which a verb learns what the backslashes in its output mean.
const (
	Breaks     = "tabs and line breaks escaped"
	Lookalikes = "backslashes like escapes"
)

// Mappers counts those that ran to their end. By it a verb knows that no task's rows or counters are missing.
const Mappers = "mappers finished"

// OrderPrefix starts the names of the counters that carry the tallies of ordered columns.
const OrderPrefix = "ordered column "

// A Report is one task's.
type Report struct {
	Program    string // starts its messages
	Counters   map[string]int64
	MaxBadRows int
	Quiet      bool // the bad rows that are skipped are not shown
	Supervised bool
}

// New returns a Report that tolerates no bad row.
func New() *Report { return &Report{Counters: map[string]int64{}} }

// TolerateBadRows has any number of them skipped without a word.
func (r *Report) TolerateBadRows() { r.MaxBadRows, r.Quiet = math.MaxInt, true }

// Unheard returns a Report that tolerates as many more bad rows, and that nobody will read.
func (r *Report) Unheard() *Report {
	other := *r
	other.Counters, other.Quiet = maps.Clone(r.Counters), true
	return &other
}

// Reject counts a bad row. It returns an error once there are more than --max-bad-rows.
// where is called only if the row is shown.
func (r *Report) Reject(where func() string, cause error) error {
	const shown = 3
	r.Counters[BadRows]++
	switch n := r.Counters[BadRows]; {
	case n > int64(r.MaxBadRows) && r.MaxBadRows == 0:
		return fmt.Errorf("%s: %w (--max-bad-rows N skips up to N such rows)", where(), cause)
	case n > int64(r.MaxBadRows):
		return fmt.Errorf("%s: %w (that is more bad rows than --max-bad-rows %d)", where(), cause, r.MaxBadRows)
	case n <= shown && !r.Quiet:
		fmt.Fprintf(os.Stderr, "%s: skipped %s: %v\n", r.Program, where(), cause)
	}
	return nil
}

// Summary puts into words the counters that a user should hear of.
func Summary(counters map[string]int64) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(counters)) {
		if n := counters[name]; n != 0 && !strings.HasPrefix(name, OrderPrefix) {
			parts = append(parts, fmt.Sprintf("%s: %d", name, n))
		}
	}
	return strings.Join(parts, ", ")
}
