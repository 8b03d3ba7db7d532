// Package frame is what surrounds the operators in a mapper or reducer: its
// common flags, its input, its memory, and how it reports in a task and in a pipe.
package frame

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"

	"relstream/hadoop/streaming"
	"relstream/internal/base/command"
	"relstream/internal/base/report"
	"relstream/internal/format/lines"
	"relstream/internal/format/tsv"
	"relstream/internal/task/op"
)

// MemoryProperty is a task's memory budget.
const MemoryProperty = "relstream.task.memory"

// DefaultMemory is the budget where nothing else sets one.
const DefaultMemory = 128 << 20

// A Process is a running mapper or reducer.
type Process struct {
	op.Task
	header []string // of what Print writes, or nil
}

// NewProcess returns the frame for one that finds its own input.
func NewProcess() *Process {
	p := &Process{Task: op.Task{Task: streaming.CurrentTask(), Report: report.New(), Stdout: os.Stdout}}
	p.Report.Supervised = streaming.Property(report.SupervisedProperty) != ""
	return p
}

// Main runs the command c, and exits.
func (p *Process) Main(c command.Command) {
	p.Report.Program = c.Name
	c.Flags = append(c.Flags,
		command.Int(&p.Report.MaxBadRows, 0, "max-bad-rows", "skip up to `N` bad rows instead of failing"),
		command.Size(&p.Memory, "memory", "hold about `SIZE` in memory (default 128M)"))
	run := c.Run
	c.Run = func(args []string) error {
		if err := p.settleMemory(); err != nil {
			return err
		}
		if p.ID != "" {
			go beat(c.Name)
		}
		if err := run(args); err != nil {
			return err
		}
		return p.sendReport()
	}
	command.Main(c)
}

func (p *Process) settleMemory() (err error) {
	if given := streaming.Property(MemoryProperty); p.Memory == 0 && given != "" {
		if p.Memory, err = command.ParseSize(given); err != nil {
			return fmt.Errorf("%s: %w", MemoryProperty, err)
		}
	}
	p.Memory = cmp.Or(p.Memory, DefaultMemory)
	return nil
}

// RefuseArguments returns an error if a process that reads only stdin was given any.
func (p *Process) RefuseArguments(args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("unexpected argument %q: the input is stdin; see %s --help", args[0], p.Report.Program)
	}
	return nil
}

// Print runs an operator whose rows are the job's result.
func (p *Process) Print(root op.Operator) error {
	return op.Run(p.Task, &op.Write{Format: tsv.Format{Header: p.header}, Input: root})
}

// Shuffle runs an operator whose rows are for a reducer.
func (p *Process) Shuffle(root op.Operator) error {
	return op.Run(p.Task, &op.Write{Format: lines.Shuffle{}, Input: root})
}

// sendReport gives the counters to Hadoop or, in a pipe, to the user.
func (p *Process) sendReport() error {
	counters := p.Report.Counters
	if p.ID == "" {
		if summary := report.Summary(counters); summary != "" {
			fmt.Fprintf(os.Stderr, "%s: %s\n", p.Report.Program, summary)
		}
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(counters)) {
		if counters[name] == 0 {
			continue
		}
		if err := streaming.Count(os.Stderr, report.CounterGroup, name, counters[name]); err != nil {
			return err
		}
	}
	return nil
}
