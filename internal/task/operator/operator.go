// Package operator is the frame around every mapper and reducer: its common
// flags, its input, its memory, and how it reports in a task and in a pipe.
package operator

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"slices"
	"strings"

	"relstream/hadoop/streaming"
	"relstream/internal/base/command"
	"relstream/internal/format/tsv"
	"relstream/internal/task/ordering"
)

// Properties through which a runner speaks to our operators.
const (
	// MemoryProperty is a task's memory budget.
	MemoryProperty = "relstream.task.memory"
	// SupervisedProperty says that a verb will check the job's counters, so a task need not judge its own.
	SupervisedProperty = "relstream.supervised"
	// MarkProperty asks a mapper to start its output with its split's start and file.
	MarkProperty = "relstream.mark.splits"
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

// Counters that any operator may have.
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

// DefaultMemory is an operator's budget where nothing else sets one.
const DefaultMemory = 128 << 20

// An Operator is a running mapper or reducer.
type Operator struct {
	Out      *streaming.Writer
	Task     streaming.Task
	Memory   int
	Counters map[string]int64
	Quiet    bool // do not show the bad rows that are skipped

	name       string
	maxBadRows int
	printer    *tsv.Writer
}

func newOperator() Operator {
	return Operator{Out: streaming.NewWriter(os.Stdout), Task: streaming.CurrentTask(), Counters: map[string]int64{}}
}

func (o *Operator) main(c command.Command) {
	o.name = c.Name
	c.Flags = append(c.Flags,
		command.Int(&o.maxBadRows, 0, "max-bad-rows", "skip up to `N` bad rows instead of failing"),
		command.Size(&o.Memory, "memory", "hold about `SIZE` in memory (default 128M)"))
	run := c.Run
	c.Run = func(args []string) (err error) {
		if given := streaming.Property(MemoryProperty); o.Memory == 0 && given != "" {
			if o.Memory, err = command.ParseSize(given); err != nil {
				return fmt.Errorf("%s: %w", MemoryProperty, err)
			}
		}
		o.Memory = cmp.Or(o.Memory, DefaultMemory)
		if o.Task.ID != "" {
			go beat(o.name)
		}
		if err := run(args); err != nil {
			return err
		}
		if err := o.Out.Flush(); err != nil {
			return err
		}
		if o.printer != nil && o.Supervised() {
			o.Counters[Breaks], o.Counters[Lookalikes] = o.printer.Breaks, o.printer.Lookalikes
		}
		return o.report()
	}
	command.Main(c)
}

// PrintRows makes Out the job's result, which is TSV, where it was lines for a reducer. Call it before Out is used.
func (o *Operator) PrintRows() { o.printTo(os.Stdout) }

func (o *Operator) printTo(stdout io.Writer) {
	o.printer = tsv.NewWriter(stdout, tsv.Mode(streaming.Property(tsv.ModeProperty)))
	o.Out = streaming.NewWriter(o.printer)
}

// Supervised reports whether a verb will check the job's counters.
func (o *Operator) Supervised() bool { return streaming.Property(SupervisedProperty) != "" }

func (o *Operator) report() error {
	if o.Task.ID == "" {
		if summary := Summary(o.Counters); summary != "" {
			fmt.Fprintf(os.Stderr, "%s: %s\n", o.name, summary)
		}
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(o.Counters)) {
		if n := o.Counters[name]; n != 0 {
			if err := streaming.Count(os.Stderr, CounterGroup, name, n); err != nil {
				return err
			}
		}
	}
	return nil
}

// Summary puts into words the counters that a user should hear of.
func Summary(counters map[string]int64) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(counters)) {
		if n := counters[name]; n != 0 && !strings.HasPrefix(name, ordering.CounterPrefix) {
			parts = append(parts, fmt.Sprintf("%s: %d", name, n))
		}
	}
	return strings.Join(parts, ", ")
}

// TolerateBadRows has any number of them skipped without a word.
func (o *Operator) TolerateBadRows() { o.maxBadRows, o.Quiet = math.MaxInt, true }

// Reject counts a bad row. It returns an error once there are more than --max-bad-rows.
// where is called only if the row is shown.
func (o *Operator) Reject(where func() string, cause error) error {
	const shown = 3
	o.Counters[BadRows]++
	switch n := o.Counters[BadRows]; {
	case n > int64(o.maxBadRows) && o.maxBadRows == 0:
		return fmt.Errorf("%s: %w (--max-bad-rows N skips up to N such rows)", where(), cause)
	case n > int64(o.maxBadRows):
		return fmt.Errorf("%s: %w (that is more bad rows than --max-bad-rows %d)", where(), cause, o.maxBadRows)
	case n <= shown && !o.Quiet:
		fmt.Fprintf(os.Stderr, "%s: skipped %s: %v\n", o.name, where(), cause)
	}
	return nil
}

// CheckOrder ends a mapper that has ordered some columns: it hands their
// tallies to the verb or, without one, judges them itself.
func (o *Operator) CheckOrder(columns []*ordering.Column) error {
	for i, column := range columns {
		if o.Supervised() && i < ordering.MaxCounted {
			column.Tally(o.Counters, i)
			continue
		}
		own := map[string]int64{}
		column.Tally(own, i)
		if err := column.Check(own, i); err != nil {
			return err
		}
	}
	return nil
}
