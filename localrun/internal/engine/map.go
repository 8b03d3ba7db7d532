package engine

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"

	"relstream/hadoop/streaming"
	"relstream/internal/core/extsort"
	"relstream/localrun/internal/input"
	"relstream/localrun/internal/jobconf"
)

// A spill is one sorted buffer: a run for each partition that it had records for.
type spill map[int]extsort.Run

func (t *task) runMap(ctx context.Context) error {
	reader, err := t.Input.Open(t.splits[t.index])
	if err != nil {
		return err
	}
	defer reader.Close()
	if t.Reducers == 0 {
		count, err := t.writePart(func(out sink) error { return t.mapInto(ctx, reader, out) })
		t.count(MapOutput, count)
		return err
	}
	if t.buffer == nil {
		t.buffer = extsort.NewBuffer(t.sortBuffer, t.Reducers)
		t.buffer.Scramble = true
	}
	t.buffer.Reset()
	writer := t.store.NewWriter()
	out := &collector{
		layout: &t.layout, mismatch: t.Mismatch, buffer: t.buffer,
		spill: func() error { return t.spill(ctx, writer) },
	}
	if !t.Combiner.Present() {
		out.alone = func(partition int, record []byte, sortLen int) error {
			writer.Add(record, sortLen)
			run, err := writer.Finish()
			t.spills = append(t.spills, spill{partition: run})
			return err
		}
	}
	if err := t.mapInto(ctx, reader, out); err != nil {
		return err
	}
	t.count(MapOutput, out.count)
	t.Progress.ShuffledRecords.Add(out.count)
	if err := out.spill(); err != nil {
		return err
	}
	again := t.CombinerRuns == jobconf.Many || t.CombinerRuns == "" && len(t.spills) >= t.MinSpills
	if t.Combiner.Present() && again {
		return t.combineSpills(ctx, writer)
	}
	return nil
}

func (t *task) mapInto(ctx context.Context, reader *input.Reader, out sink) error {
	var records, reported int64
	split := t.splits[t.index]
	advance := func(bytes int64) { // of a compressed file more is read than its length
		bytes = min(bytes, split.Length-reported)
		t.Progress.MappedBytes.Add(bytes)
		reported += bytes
	}
	defer func() {
		t.count(mapInput, records)
		advance(split.Length)
	}()
	if t.Mapper.Argv == nil {
		return reader.Each(func(key, value []byte) error {
			records++
			if value == nil {
				value = []byte{}
			}
			if t.Mapper.Class == jobconf.Inverse {
				key, value = value, key
			}
			return cmp.Or(t.pulse(ctx, records), out.put(key, value))
		})
	}
	feed := func(stdin io.Writer) error { return t.feedRecords(stdin, reader, &records) }
	if !t.MapInKey {
		if lines, ok := reader.Lines(); ok {
			feed = func(stdin io.Writer) error { return feedLines(stdin, lines, &records, advance) }
		}
	}
	return t.pipe(ctx, pipeline{
		argv: t.Mapper.Argv, feed: feed,
		collect:   func(stdout io.Reader) error { return out.readLines(stdout, t.MapOut) },
		mayDesert: func() bool { return out.records() >= t.EarlyExitFrom },
	})
}

// pulse lets a loop without a command show life, and notice the job's end, every so many records.
func (t *task) pulse(ctx context.Context, records int64) error {
	if records%4096 != 0 {
		return nil
	}
	t.activity.Add(1)
	return context.Cause(ctx)
}

func feedLines(stdin io.Writer, lines io.Reader, records *int64, advance func(int64)) error {
	buf := make([]byte, blockSize)
	for {
		n, err := lines.Read(buf)
		*records += int64(bytes.Count(buf[:n], []byte{'\n'}))
		advance(int64(n))
		if _, err := stdin.Write(buf[:n]); err != nil {
			return err
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (t *task) feedRecords(stdin io.Writer, reader *input.Reader, records *int64) error {
	out := streaming.NewWriter(stdin)
	err := reader.Each(func(key, value []byte) error {
		*records++
		switch {
		case t.MapIn.KeyOnly:
			out.Buf = append(out.Buf, key...)
		case t.MapInKey:
			out.Buf = append(append(append(out.Buf, key...), t.MapIn.Separator...), value...)
		default:
			out.Buf = append(out.Buf, value...)
		}
		out.EndLine()
		return out.Err()
	})
	return cmp.Or(err, out.Flush())
}

// spill sorts the buffer and stores each partition's records, through the combiner if there is one.
func (t *task) spill(ctx context.Context, writer *extsort.RunWriter) (err error) {
	b := t.buffer
	if b.Len() == 0 {
		return nil
	}
	b.Sort()
	runs := spill{}
	for partition := 0; partition < t.Reducers && err == nil; partition++ {
		next, end := b.Span(partition)
		switch {
		case next == end:
		case !t.Combiner.Present():
			runs[partition], err = b.WriteRun(partition, writer)
		default:
			runs[partition], err = t.combine(ctx, writer, &groups{task: t, source: func() ([]byte, int) {
				next++
				if next > end {
					return nil, 0
				}
				return b.Record(next - 1)
			}})
		}
	}
	t.activity.Add(1)
	t.spills = append(t.spills, runs)
	b.Reset()
	return err
}

// combineSpills merges a task's spills through the combiner once more.
func (t *task) combineSpills(ctx context.Context, writer *extsort.RunWriter) error {
	merged := spill{}
	for partition := range t.Reducers {
		runs := runsOf(partition, t.spills)
		if len(runs) == 0 {
			continue
		}
		err := t.merge(ctx, runs, func(in *groups) (err error) {
			merged[partition], err = t.combine(ctx, writer, in)
			return err
		})
		if err != nil {
			return err
		}
	}
	t.spills = []spill{merged}
	return nil
}

func (t *task) combine(ctx context.Context, writer *extsort.RunWriter, in *groups) (extsort.Run, error) {
	out := &collector{layout: &t.layout, mismatch: t.CombinerMismatch, run: writer}
	if err := t.reduceInto(ctx, t.Combiner, in, out); err != nil {
		return extsort.Run{}, err
	}
	t.count(combineInput, in.records)
	t.count(combineOutput, out.count)
	t.Progress.ShuffledRecords.Add(out.count - in.records)
	return writer.Finish()
}
