package op

import "relstream/internal/core/batch"

// Concatenate passes on the rows of all its inputs. Those that scan stdin, as in a
// self-join, share one reading of it. The others run one after another.
type Concatenate struct{ Of []Operator }

// Run implements Operator.
func (c *Concatenate) Run(t *Task, out batch.Consumer) error {
	for _, inputs := range c.turns() {
		own := *t
		own.Memory = t.Memory * countHolders(c) / max(countHolders(&Concatenate{inputs}), 1)
		if err := runTogether(own, inputs, nil, nil, out); err != nil {
			return err
		}
	}
	return nil
}

// turns parts the inputs into those that must run at the same time.
func (c *Concatenate) turns() [][]Operator {
	var turns [][]Operator
	stdinTurn := -1
	for _, input := range c.Of {
		switch {
		case !readsStdin(input):
			turns = append(turns, []Operator{input})
		case stdinTurn < 0:
			stdinTurn = len(turns)
			turns = append(turns, []Operator{input})
		default:
			turns[stdinTurn] = append(turns[stdinTurn], input)
		}
	}
	return turns
}

// runTogether starts the first of some inputs. When that comes to scan stdin, its consumer
// joins those that are waiting, and the next input starts. After the last, the first's read serves them all.
func runTogether(t Task, inputs []Operator, read batch.Stream, waiting []batch.Consumer, out batch.Consumer) error {
	if len(inputs) == 0 {
		return read(func(rows *batch.Rows) error {
			for _, consumer := range waiting {
				if err := consumer(rows); err != nil {
					return err
				}
			}
			return nil
		})
	}
	t.shareStdin = func(own batch.Stream, consumer batch.Consumer) error {
		t.shareStdin = nil
		if read == nil {
			read = own
		}
		return runTogether(t, inputs[1:], read, append(waiting, consumer), out)
	}
	return inputs[0].Run(&t, out)
}

// Inputs implements Operator.
func (c *Concatenate) Inputs() []Operator { return c.Of }

func (*Concatenate) String() string { return "concatenate" }
