package op

import (
	"strconv"

	"relstream/internal/core/batch"
)

// Limit passes on the first rows. It reads the others too, since Hadoop fails a task that leaves input unread.
type Limit struct {
	Count int
	Input Operator
}

// Run implements Operator.
func (l *Limit) Run(t *Task, out batch.Consumer) error {
	room := l.Count
	return l.Input.Run(t, batch.AsFields(func(rows *batch.Rows) error {
		if room == 0 {
			return nil
		}
		first := rows.First(room)
		room -= first.Len()
		return out(&first)
	}))
}

// Inputs implements Operator.
func (l *Limit) Inputs() []Operator { return []Operator{l.Input} }

func (l *Limit) String() string { return "limit " + strconv.Itoa(l.Count) }
