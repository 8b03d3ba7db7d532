// Package op is the operators that run in a mapper or reducer.
//
// An operator runs its inputs, and passes batches of rows on. Its exported
// fields are all that it is told, so a tree of them can be shipped as a file.
// One that needs a shuffle has two halves: the first writes keyed lines and ends a
// mapper's tree, and the second reads the task's Groups and starts a reducer's.
package op

import (
	"cmp"
	"io"
	"iter"

	"relstream/hadoop/streaming"
	"relstream/internal/base/phrase"
	"relstream/internal/base/report"
	"relstream/internal/core/batch"
	"relstream/internal/task/expr"
)

// An Operator makes rows.
type Operator interface {
	// Run gives all the rows to out.
	Run(t *Task, out batch.Consumer) error
	// Inputs are the operators that it runs.
	Inputs() []Operator
	// String says in one line what it does, without its inputs.
	String() string
}

// A Task is the process in which operators run.
type Task struct {
	streaming.Task
	Report *report.Report
	// Memory is the budget of the whole tree or, within Run, of each operator that holds rows.
	Memory int
	// Groups is a reducer's input.
	Groups *streaming.Groups
	Stdout io.Writer

	// shareStdin, if set, is called by a Scan in place of reading stdin itself.
	shareStdin func(read batch.Stream, consumer batch.Consumer) error
}

// Run runs a tree whose root is a Write.
func Run(t Task, root Operator) error {
	t.Memory /= max(countHolders(root), 1)
	return root.Run(&t, nil)
}

// A holder is an operator that keeps rows, up to the task's Memory.
type holder interface{ holdsRows() }

func countHolders(root Operator) int {
	n := 0
	for o := range All(root) {
		if _, ok := o.(holder); ok {
			n++
		}
	}
	return n
}

// All yields an operator and all that are beneath it.
func All(root Operator) iter.Seq[Operator] {
	return func(yield func(Operator) bool) {
		for open := []Operator{root}; len(open) > 0 && yield(open[0]); {
			open = append(open[1:], open[0].Inputs()...)
		}
	}
}

// Tree prints an operator, with its inputs indented beneath it.
func Tree(root Operator) string { return phrase.Tree(root, Operator.Inputs) }

// feed runs an input, and calls visit with each of its batches as fields. It stops once out has failed.
func (t *Task) feed(input Operator, out *batch.Builder, visit batch.Consumer) error {
	return input.Run(t, batch.AsFields(func(rows *batch.Rows) error {
		if rows == batch.EndOfFile {
			return out.Flush()
		}
		return cmp.Or(visit(rows), out.Err())
	}))
}

// eachGroup calls visit once for each of the task's Groups, and then flushes out.
func (t *Task) eachGroup(out *batch.Builder, visit func() error) error {
	for t.Groups.Next() && out.Err() == nil {
		if err := visit(); err != nil {
			return err
		}
	}
	if err := t.Groups.Err(); err != nil {
		return err
	}
	return out.Flush()
}

// reject reports row i of a batch as bad, for the fault that it left in c.
// It returns an error unless bad rows are tolerated.
func (t *Task) reject(rows *batch.Rows, i int, c *expr.Compiler) error {
	if rows.Origin != nil {
		return rows.Origin.Reject(rows.Index(i), c.TakeFault())
	}
	show := func() string {
		rows.Seek(i)
		cells := rows.AppendFields(nil, batch.Columns(rows.Width))
		return "the " + cmp.Or(rows.Noun, "row") + " " + phrase.Excerpt(batch.Unended(cells))
	}
	return t.Report.Reject(show, c.TakeFault())
}
