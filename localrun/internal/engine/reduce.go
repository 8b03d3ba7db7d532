package engine

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"relstream/hadoop/streaming"
	"relstream/internal/core/extsort"
	"relstream/localrun/internal/jobconf"
	"relstream/localrun/internal/valueagg"
)

// A source gives sorted records and the lengths of their sort keys, and nil at the end.
type source func() (record []byte, sortLen int)

func runsOf(partition int, spills []spill) []extsort.Run {
	var runs []extsort.Run
	for _, s := range spills {
		if run := s[partition]; !run.Empty() {
			runs = append(runs, run)
		}
	}
	return runs
}

// merge gives read the records of runs in key order. Equal keys come run by run,
// and the runs in an order that is repeatable but is not the input's.
func (t *task) merge(ctx context.Context, runs []extsort.Run, read func(*groups) error) error {
	slices.Reverse(runs)
	extsort.Shuffle(runs)
	t.merging.Store(true)
	merger, err := t.store.Merge(ctx, runs, t.sortBuffer)
	t.merging.Store(false)
	if err != nil {
		return err
	}
	defer merger.Close()
	err = read(&groups{task: t, merger: merger, source: func() ([]byte, int) {
		if c := merger.Next(); c != nil {
			return c.Record, c.KeyLen
		}
		return nil, 0
	}})
	return cmp.Or(merger.Err(), err)
}

func (t *task) runReduce(ctx context.Context) error {
	runs := runsOf(t.index, slices.Concat(t.runner.spills...))
	written, err := t.writePart(func(out sink) error {
		if len(runs) == 0 {
			return t.reduceNothing(ctx)
		}
		return t.merge(ctx, runs, func(in *groups) error {
			err := t.reduceInto(ctx, t.Reducer, in, out)
			t.count(reduceInput, in.records)
			t.count(reduceGroups, in.groups)
			return err
		})
	})
	t.count(reduceOutput, written)
	return err
}

// reduceNothing runs a reducer that has no input. It can fail, but Hadoop hears nothing else of it.
func (t *task) reduceNothing(ctx context.Context) error {
	if t.Reducer.Argv == nil {
		return nil
	}
	return t.pipe(ctx, pipeline{
		argv: t.Reducer.Argv, unheard: true,
		feed: func(io.Writer) error { return nil },
		collect: func(stdout io.Reader) error {
			n, err := io.Copy(io.Discard, stdout)
			if n > 0 {
				const note = "localrun: %v had no input, so what it printed is discarded, as on Hadoop\n"
				t.passOn(fmt.Appendf(nil, note, t))
			}
			return err
		},
	})
}

// groups reads a source as lines, and counts them and the runs of identical keys.
type groups struct {
	*task
	source          source
	merger          *extsort.Merger // behind source, if there is one
	key             []byte
	records, groups int64
}

// next returns the next line, or nil, and whether it starts a group. Its key is then g.key.
func (g *groups) next() (line []byte, first bool) {
	record, sortLen := g.source()
	if record == nil {
		return nil, false
	}
	line, keyLen := g.layout.line(record, sortLen)
	first = g.records == 0 || !bytes.Equal(line[:keyLen], g.key)
	if first {
		g.key = streaming.Append(g.key[:0], line[:keyLen])
		g.groups++
	}
	g.advance(1, 0)
	return line, first
}

// reduceInto runs a reducer or a combiner.
func (t *task) reduceInto(ctx context.Context, stage jobconf.Stage, in *groups, out sink) error {
	switch stage.Class {
	case jobconf.Aggregate:
		return t.aggregate(ctx, in, out)
	case jobconf.Identity:
		for line, _ := in.next(); line != nil; line, _ = in.next() {
			if err := cmp.Or(t.pulse(ctx, in.records), out.put(in.key, t.layout.value(line, len(in.key)))); err != nil {
				return err
			}
		}
		return nil
	default:
		return t.pipe(ctx, pipeline{
			argv: stage.Argv, feed: in.feed,
			collect: func(stdout io.Reader) error { return out.readLines(stdout, t.ReduceOut) },
		})
	}
}

func (g *groups) feed(stdin io.Writer) error {
	for buf := make([]byte, 0, blockSize+4096); ; {
		buf = g.fill(buf[:0])
		if len(buf) == 0 {
			return nil
		}
		if _, err := stdin.Write(buf); err != nil {
			return err
		}
	}
}

// fill appends about a block of what the command reads.
func (g *groups) fill(buf []byte) []byte {
	if g.merger != nil && !g.layout.sortKeys && !g.ReduceIn.KeyOnly { // the records are the lines
		buf, records, groups := g.merger.Fill(buf, blockSize)
		g.advance(records, groups)
		return buf
	}
	for len(buf) < blockSize {
		switch line, _ := g.next(); {
		case line == nil:
			return buf
		case g.ReduceIn.KeyOnly:
			buf = append(append(buf, g.key...), '\n')
		default:
			buf = streaming.Append(buf, line)
		}
	}
	return buf
}

func (g *groups) advance(records, groups int64) {
	const step = 1 << 16 // the progress is shared, and so is written seldom
	if before := g.records; (before+records)/step != before/step && g.kind == reduceTask {
		g.Progress.ReducedRecords.Add(((before+records)/step - before/step) * step)
	}
	g.records, g.groups = g.records+records, g.groups+groups
}

// aggregate is -reducer aggregate or, in a map task, its combiner.
func (t *task) aggregate(ctx context.Context, in *groups, out sink) error {
	for line, _ := in.next(); line != nil; {
		key := bytes.Clone(in.key)
		aggregator, name, err := valueagg.New(key)
		if err != nil {
			return err
		}
		for first := false; line != nil && !first; line, first = in.next() {
			if err := aggregator.Add(line[len(key)+len(t.layout.separator) : len(line)-1]); err != nil {
				return fmt.Errorf("-reducer aggregate, key %q: %w", key, err)
			}
			if err := t.pulse(ctx, in.records); err != nil {
				return err
			}
		}
		var values []string
		if t.kind == mapTask {
			values = aggregator.Partials()
		} else {
			key, values = []byte(name), []string{aggregator.Report()}
		}
		for _, value := range values {
			if err := out.put(key, append([]byte{}, value...)); err != nil {
				return err
			}
		}
	}
	return nil
}
