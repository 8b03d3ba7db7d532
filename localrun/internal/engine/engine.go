// Package engine runs a Streaming job on this machine: map tasks, a sort-based
// shuffle, reduce tasks and the output commit.
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"relstream/internal/base/command"
	"relstream/internal/core/extsort"
	"relstream/localrun/internal/cache"
	"relstream/localrun/internal/child"
	"relstream/localrun/internal/input"
	"relstream/localrun/internal/jobconf"
)

// statusCannotLaunch is Hadoop's exit status for a bad input path or an existing output.
const statusCannotLaunch = 5

// Options say how a job is watched and finished.
type Options struct {
	// Stderr gets what tasks write to theirs: at once or, with Terse, only its end and once they have succeeded.
	Stderr io.Writer
	Terse  bool
	// Progress, if set, is kept up to date.
	Progress *Progress
	// Finish, if set, runs when all parts are there. An error from it fails the job.
	Finish func(Result) error
	// Tidy removes the output folder of a job that fails. Hadoop leaves it, with the finished parts.
	Tidy bool
}

// Progress is how far a job has come. Any goroutine may read it.
type Progress struct {
	InputBytes, MappedBytes         atomic.Int64
	ShuffledRecords, ReducedRecords atomic.Int64
}

// A Result is what a job that succeeded leaves.
type Result struct {
	Counters Counters
	Parts    []string // in the order of the input, for a map-only job
	Splits   int
	Records  int64 // in the parts
}

// A runner is one run of a job.
type runner struct {
	*jobconf.Job
	Options
	id         string
	scratch    string
	cache      *cache.Cache
	splits     []input.Split
	budget     Budget
	sortBuffer int
	store      *extsort.Store
	layout     layout

	mu       sync.Mutex // for what follows, and for Stderr
	counters Counters
	spills   [][]spill // of each map task
	parts    []string  // of each task that writes one
}

var jobCount atomic.Int64

// Run runs a job. When it returns, no task is running and no scratch file is left.
func Run(ctx context.Context, job *jobconf.Job, options Options) (result Result, err error) {
	r := &runner{Job: job, Options: options, counters: Counters{}, layout: newLayout(job)}
	r.Progress = cmp.Or(r.Progress, &Progress{})
	r.id = fmt.Sprintf("%d%07d_%04d", time.Now().Unix(), os.Getpid(), jobCount.Add(1))
	if _, err := os.Lstat(job.Output.Dir); err == nil {
		return Result{}, OutputExists(job.Output.Dir)
	}
	if r.splits, err = job.Input.Splits(); err != nil {
		return Result{}, command.WithStatus(statusCannotLaunch, err)
	}
	if r.scratch, err = os.MkdirTemp("", "localrun-"); err != nil {
		return Result{}, err
	}
	defer func() { err = errors.Join(err, removeAll(r.scratch)) }()
	if r.scratch, err = filepath.Abs(r.scratch); err != nil {
		return Result{}, err
	}
	if r.cache, err = cache.Fill(filepath.Join(r.scratch, "cache"), job.Shipped); err != nil {
		return Result{}, err
	}
	if err := r.createOutput(); err != nil {
		return Result{}, err
	}
	if result, err = r.run(ctx); err != nil {
		child.KillMarked("mapreduce_job_id=job_" + r.id)
		return Result{}, errors.Join(err, r.abortOutput())
	}
	return result, nil
}

func (r *runner) run(ctx context.Context) (Result, error) {
	r.budget = NewBudget(r.Memory, r.ChildPercent, max(len(r.splits), r.Reducers))
	r.spills, r.parts = make([][]spill, len(r.splits)), make([]string, cmp.Or(r.Reducers, len(r.splits)))
	for _, split := range r.splits {
		r.Progress.InputBytes.Add(split.Length)
	}
	r.sortBuffer = r.sizeSortBuffer(r.Progress.InputBytes.Load())
	r.store = extsort.NewStore(r.budget.store(r.sortBuffer), r.scratch)
	defer r.store.Close()
	if err := r.phase(ctx, mapTask, len(r.splits)); err != nil {
		return Result{}, err
	}
	if err := r.phase(ctx, reduceTask, r.Reducers); err != nil {
		return Result{}, err
	}
	for _, split := range r.splits {
		if split.Start > 0 {
			continue
		}
		if err := split.CheckFile(); err != nil {
			return Result{}, err
		}
	}
	r.completeCounters()
	result := Result{
		Counters: r.counters,
		Parts:    slices.DeleteFunc(r.parts, func(part string) bool { return part == "" }),
		Splits:   len(r.splits),
		Records:  r.counters[Framework][reduceOutput],
	}
	if r.Reducers == 0 {
		result.Records = r.counters[Framework][MapOutput]
	}
	if r.Finish != nil {
		if err := r.Finish(result); err != nil {
			return Result{}, err
		}
	}
	if err := context.Cause(ctx); err != nil {
		return Result{}, err
	}
	return result, r.commitOutput()
}

// phase runs n tasks of one kind, a few at a time. The first to fail stops the others.
func (r *runner) phase(ctx context.Context, kind taskKind, n int) error {
	group, groupCtx := errgroup.WithContext(ctx)
	var next atomic.Int64
	for range min(r.budget.Workers, n) {
		group.Go(func() error {
			w := &worker{runner: r}
			defer w.close()
			for index := int(next.Add(1) - 1); index < n; index = int(next.Add(1) - 1) {
				if err := w.runWithRetries(groupCtx, kind, index); err != nil {
					return err
				}
			}
			return nil
		})
	}
	err := group.Wait()
	return cmp.Or(context.Cause(ctx), err)
}

// sizeSortBuffer returns the size of each mapper's, and of each merge's. With a
// combiner it is as near to Hadoop's as memory allows, so that the combiner runs about as often.
func (r *runner) sizeSortBuffer(inputBytes int64) int {
	// Short records take three times their size with the index. A large input is
	// cut into longer runs, so that one merge can read them all at once.
	const mostRuns = 128
	size := min(r.SortBuffer, max(extsort.BufferSize, int(3*inputBytes/mostRuns)))
	if r.Combiner.Present() {
		size = r.SortBuffer
	}
	return max(min(size, r.budget.Runner/2/r.budget.Workers), 1<<10)
}

func (r *runner) printf(format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	fmt.Fprintf(r.Stderr, format, args...)
}

// removeAll also removes what a task has made read-only.
func removeAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(path string, entry os.DirEntry, _ error) error { // RemoveAll reports what is left
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir)
}
