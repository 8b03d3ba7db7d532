package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"relstream/internal/core/extsort"
	"relstream/localrun/internal/child"
)

type taskKind string

const (
	mapTask    taskKind = "map"
	reduceTask taskKind = "reduce"
)

// A worker runs one task after another, and keeps what they can share.
type worker struct {
	*runner
	buffer *extsort.Buffer
}

func (w *worker) close() {
	if w.buffer != nil {
		w.buffer.Close()
	}
}

// A task is one attempt at a map or reduce task. Nothing of it counts unless it succeeds.
type task struct {
	*worker
	kind           taskKind
	index, attempt int
	dir, outputDir string
	env            []string
	activity       atomic.Int64
	merging        atomic.Bool // the runner is at work for it, with no command to hear from

	lock     sync.Mutex // a mapper and its combiner run at once
	counters Counters
	stderr   tail
	spills   []spill
	part     string
}

// A TaskError is the failure of a task's last attempt.
type TaskError struct {
	Task   string // its kind, id and input
	Cause  error
	Stderr string // its last lines
}

func (e *TaskError) Error() string {
	text := fmt.Sprintf("%s failed: %v", e.Task, e.Cause)
	if e.Stderr != "" {
		text += "; its stderr ends:\n" + e.Stderr
	}
	return text
}

func (e *TaskError) Unwrap() error { return e.Cause }

// An ExitError is a command's non-zero exit status or signal.
type ExitError struct {
	Status int // -1 for a signal
	text   string
}

func (e *ExitError) Error() string { return e.text }

func (w *worker) runWithRetries(ctx context.Context, kind taskKind, index int) error {
	attempts := w.MapAttempts
	if kind == reduceTask {
		attempts = w.ReduceAttempts
	}
	for attempt := 0; ctx.Err() == nil; attempt++ {
		t := &task{worker: w, kind: kind, index: index, attempt: attempt, counters: Counters{}}
		err := t.run(ctx)
		if err == nil || ctx.Err() != nil {
			return err
		}
		err = &TaskError{Task: t.String(), Cause: err, Stderr: t.stderr.String()}
		if attempt+1 == attempts {
			return err
		}
		w.printf("localrun: %v\nlocalrun: trying it again\n", err)
	}
	return context.Cause(ctx)
}

func (t *task) name() string { return fmt.Sprintf("%s_%c_%06d", t.id, t.kind[0], t.index) }

func (t *task) attemptID() string { return fmt.Sprintf("attempt_%s_%d", t.name(), t.attempt) }

func (t *task) String() string {
	if t.kind == mapTask {
		return fmt.Sprintf("map task m_%06d (%v)", t.index, t.splits[t.index])
	}
	return fmt.Sprintf("reduce task r_%06d (partition %d of %d)", t.index, t.index, t.Reducers)
}

func (t *task) run(ctx context.Context) (err error) {
	t.dir, t.outputDir = filepath.Join(t.scratch, t.attemptID()), filepath.Join(t.pendingDir(), t.attemptID())
	defer func() { err = cmp.Or(err, removeAll(t.dir), removeAll(t.outputDir)) }()
	if err := t.makeFolders(); err != nil {
		return err
	}
	t.env = t.environment()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	if t.Timeout > 0 {
		go t.watch(ctx, cancel)
	}
	if t.kind == mapTask {
		err = t.runMap(ctx)
		err = cmp.Or(t.splits[t.index].CheckFile(), err) // a changed file explains any failure
	} else {
		err = t.runReduce(ctx)
	}
	if err != nil {
		return err
	}
	return t.commit()
}

// makeFolders makes the task's working folder, with the shipped files in it, and its output folder.
func (t *task) makeFolders() error {
	if err := os.MkdirAll(filepath.Join(t.dir, "tmp"), 0o700); err != nil {
		return err
	}
	if err := t.cache.Link(t.dir); err != nil {
		return err
	}
	return os.Mkdir(t.outputDir, 0o777)
}

// watch ends a task that has neither read, written nor reported for too long.
func (t *task) watch(ctx context.Context, cancel context.CancelCauseFunc) {
	const checks = 8
	ticker := time.NewTicker(t.Timeout / checks)
	defer ticker.Stop()
	for last, silent := int64(0), 0; silent < checks; silent++ {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if now := t.activity.Load(); now != last || t.merging.Load() {
			last, silent = now, -1
		}
	}
	cancel(fmt.Errorf("timed out: it read, wrote and reported nothing for %v (mapreduce.task.timeout)", t.Timeout))
}

func (t *task) commit() error {
	if err := t.promote(); err != nil {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case t.kind == reduceTask:
		t.parts[t.index] = t.part
	case t.Reducers == 0:
		t.parts[t.splits[t.index].Order] = t.part
	default:
		t.runner.spills[t.splits[t.index].Order] = t.spills
	}
	if text := t.stderr.String(); t.Terse && text != "" {
		fmt.Fprintln(t.Stderr, text)
	}
	t.runner.counters.addAll(t.counters)
	return t.checkCounterLimits(t.runner.counters)
}

func (t *task) count(name string, amount int64) {
	t.lock.Lock()
	defer t.lock.Unlock()
	t.counters.add(Framework, name, amount)
}

// A pipeline is one run of a command.
type pipeline struct {
	argv    []string
	feed    func(io.Writer) error
	collect func(io.Reader) error
	// mayDesert, if set, says whether the command may leave its input unread.
	mayDesert func() bool
	// unheard drops the command's counters.
	unheard bool
}

func (t *task) pipe(ctx context.Context, p pipeline) error {
	c := &child.Command{Argv: p.argv, Dir: t.dir, Env: t.env, Activity: &t.activity}
	listen := func(stderr io.Reader) error { return t.listen(stderr, !p.unheard) }
	result, err := c.Run(ctx, child.Streams{Feed: p.feed, Collect: p.collect, Listen: listen})
	if err != nil {
		return err
	}
	program := filepath.Base(p.argv[0])
	if failure := result.Failure(); failure != nil && t.FailOnStatus {
		return &ExitError{result.Status.ExitStatus(), fmt.Sprintf("%s %v%s", program, failure, c.Advice())}
	}
	if result.Deserted && (p.mayDesert == nil || !p.mayDesert()) {
		return errors.New(program + " ended without reading all its input, " +
			"which on Hadoop is a broken pipe; let it read to the end")
	}
	if result.Abandoned {
		t.printf("localrun: %v: %s left a process behind that held its output open; it was ended\n", t, program)
	}
	return nil
}

// A tail keeps the end of some text.
type tail struct{ text []byte }

const (
	tailBytes = 4 << 10
	tailLines = 20
)

func (t *tail) add(text []byte) {
	t.text = append(t.text, text...)
	if len(t.text) > 4*tailBytes {
		t.text = t.text[:copy(t.text, t.text[len(t.text)-tailBytes:])]
	}
}

func (t *tail) String() string {
	lines := strings.Split(strings.TrimRight(string(t.text[max(len(t.text)-tailBytes, 0):]), "\n"), "\n")
	return strings.Join(lines[max(len(lines)-tailLines, 0):], "\n")
}
