// Package child runs a task's command over pipes, and makes sure that neither it
// nor anything it starts can block the runner or outlive it.
package child

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// A Command is a program with its surroundings.
type Command struct {
	Argv []string
	Dir  string
	Env  []string
	// Activity goes up whenever the program reads or writes.
	Activity *atomic.Int64
}

// Streams serve a program's three pipes, each from its own goroutine.
type Streams struct {
	Feed    func(stdin io.Writer) error
	Collect func(stdout io.Reader) error
	Listen  func(stderr io.Reader) error
}

// A Result is how a program ended.
type Result struct {
	Status syscall.WaitStatus
	// Deserted is set if it left more input unread than Hadoop's buffers would hide.
	Deserted bool
	// Abandoned is set if a process that it left behind was cut off while still holding its output open.
	Abandoned bool
}

// Hadoop writes through a buffer into a pipe, and notices a program's early
// exit only when a full buffer cannot be written.
const (
	hadoopBuffer = 128 << 10
	hadoopPipe   = 64 << 10
)

// grace is how long a program's background processes may stay silent after it has ended.
const grace = 2 * time.Second

var errDeserted = errors.New("the program stopped reading")

// Run runs the program to its end. The error is a stream's or the context's; a
// failure of the program itself is in the Result.
func (c *Command) Run(ctx context.Context, s Streams) (Result, error) {
	var p pipes
	defer p.close()
	if err := p.open(); err != nil {
		return Result{}, err
	}
	process, err := c.start(p.stdin.theirs, p.stdout.theirs, p.stderr.theirs)
	if err != nil {
		return Result{}, err
	}
	// The reading end of stdin stays open here, to count what the program leaves in it.
	closeAll(p.stdout.theirs, p.stderr.theirs)
	killGroup := func() { _ = syscall.Kill(-process.Pid, syscall.SIGKILL) } // it may be gone
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(ctx, func() {
		killGroup()
		closeAll(p.stdin.ours, p.stdout.ours, p.stderr.ours)
	})()

	stdin := &countedWriter{file: p.stdin.ours, activity: c.Activity}
	stdout := &watchedReader{file: p.stdout.ours, activity: c.Activity}
	stderr := &watchedReader{file: p.stderr.ours, activity: c.Activity}
	var feeding, reading sync.WaitGroup
	serve := func(err error) {
		if err != nil && !errors.Is(err, errDeserted) {
			cancel(err)
		}
	}
	feeding.Go(func() {
		serve(s.Feed(stdin))
		if ctx.Err() == nil { // after a failure the program must not see a clean end of input
			closeAll(p.stdin.ours)
		}
	})
	reading.Go(func() { serve(s.Collect(stdout)) })
	reading.Go(func() { serve(s.Listen(stderr)) })

	state, waitErr := process.Wait()
	if waitErr != nil || !state.Success() {
		killGroup()
	}
	stdout.windDown()
	stderr.windDown()
	reading.Wait()
	killGroup()
	unread := stdin.drain(p.stdin.theirs)
	feeding.Wait()
	if err := cmp.Or(context.Cause(ctx), waitErr); err != nil {
		return Result{}, err
	}
	flushed := max(stdin.written-1, 0) / hadoopBuffer * hadoopBuffer
	return Result{
		Status:    state.Sys().(syscall.WaitStatus),
		Deserted:  stdin.written-unread+hadoopPipe < flushed,
		Abandoned: stdout.abandoned,
	}, nil
}

// Failure describes a status that is not success, or is nil.
func (r Result) Failure() error {
	switch {
	case r.Status.Signaled():
		return fmt.Errorf("was ended by signal %d (%v)", r.Status.Signal(), r.Status.Signal())
	case r.Status.ExitStatus() != 0:
		return fmt.Errorf("ended with exit status %d", r.Status.ExitStatus())
	}
	return nil
}

type pipe struct{ ours, theirs *os.File }

type pipes struct{ stdin, stdout, stderr pipe }

func (p *pipes) open() (err error) {
	if p.stdin.theirs, p.stdin.ours, err = os.Pipe(); err != nil {
		return err
	}
	if p.stdout.ours, p.stdout.theirs, err = os.Pipe(); err != nil {
		return err
	}
	if p.stderr.ours, p.stderr.theirs, err = os.Pipe(); err != nil {
		return err
	}
	enlarge(p.stdin.theirs)
	enlarge(p.stdout.theirs)
	return nil
}

func (p *pipes) close() {
	closeAll(p.stdin.ours, p.stdin.theirs, p.stdout.ours, p.stdout.theirs, p.stderr.ours, p.stderr.theirs)
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close() // a pipe has nothing to flush, and may be closed already
	}
}

type countedWriter struct {
	file     *os.File
	activity *atomic.Int64
	written  int64
	deserted atomic.Bool
}

func (w *countedWriter) Write(data []byte) (int, error) {
	if w.deserted.Load() {
		return 0, errDeserted
	}
	n, err := w.file.Write(data)
	w.written += int64(n)
	w.activity.Add(1)
	return n, err
}

// drain empties the pipe of a program that has ended, and stops the feeding once it is clear that much is unread.
func (w *countedWriter) drain(pipe *os.File) (unread int64) {
	unread, _ = io.CopyN(io.Discard, pipe, 2*(hadoopBuffer+hadoopPipe)) // it ends at the limit or at EOF
	w.deserted.Store(true)
	more, _ := io.Copy(io.Discard, pipe)
	return unread + more
}

type watchedReader struct {
	file      *os.File
	activity  *atomic.Int64
	ending    atomic.Bool
	abandoned bool
}

func (r *watchedReader) Read(buf []byte) (int, error) {
	if r.ending.Load() {
		r.windDown()
	}
	n, err := r.file.Read(buf)
	r.activity.Add(1)
	r.abandoned = r.abandoned || errors.Is(err, os.ErrDeadlineExceeded)
	if r.abandoned {
		return n, io.EOF
	}
	return n, err
}

func (r *watchedReader) windDown() {
	r.ending.Store(true)
	_ = r.file.SetReadDeadline(time.Now().Add(grace)) // fails only if the pipe is closed
}
