// Package interrupt turns the signals that end a runner into a context, so that it can clean up first.
package interrupt

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"relstream/internal/base/command"
)

// Context is cancelled by Ctrl-C, SIGTERM or a hang-up, with an error that has
// the shell's exit status for the signal. From now on a closed stdout is an error, not the end of the process.
// Further signals are ignored for the time of patience.
func Context(patience time.Duration) context.Context {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	ctx, cancel := context.WithCancelCause(context.Background())
	go func() {
		received := (<-signals).(syscall.Signal)
		cancel(command.WithStatus(128+int(received), fmt.Errorf("stopped by signal (%v)", received)))
		// Signals often come in pairs. If cleaning up is stuck, a later one ends the process.
		time.Sleep(patience)
		signal.Stop(signals)
	}()
	return ctx
}
