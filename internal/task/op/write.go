package op

import (
	"relstream/internal/core/batch"
	"relstream/internal/format"
)

// Write writes rows to the task's Stdout, and passes none on.
type Write struct {
	Format format.Writer
	Input  Operator
}

// Run implements Operator.
func (w *Write) Run(t *Task, _ batch.Consumer) error {
	return w.Format.Write(t.Stdout, func(out batch.Consumer) error { return w.Input.Run(t, out) }, t.Report)
}

// Inputs implements Operator.
func (w *Write) Inputs() []Operator { return []Operator{w.Input} }

func (w *Write) String() string { return "write " + w.Format.String() }
