package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"time"

	"relstream/internal/client/progress"
)

// A submission is one hadoop jar command, followed through what the client logs.
type submission struct {
	*client
	jobLog
	echo    bool // pass the log on, instead of showing progress
	reduces bool
	shipped []string // the names of the files that we ship
	notes   string   // the folder into which failed tasks write, or ""
	// givesUp, if set, says whether the job will be run again anyway, so that further attempts are a waste.
	givesUp   func() bool
	afterMaps func() // or nil

	isRerun bool // with larger containers
	status  int  // the client's
	// Once run has failed: whether we cut the job short, and whether it may be running all the same.
	cutShort, mayRun bool
}

var errGivenUp = errors.New("the job was given up")

// run submits the job and waits for it. If ctx or the client ends before the job, that is killed.
func (s *submission) run(ctx context.Context, args []string) error {
	freeNames := absentHere(s.shipped)
	err := s.runClient(ctx, args)
	tasksMayHaveFailed := err != nil || s.counters.lostAttempts(mapPhase, reducePhase)
	if s.notes != "" && s.submitted && !s.isLocal() && tasksMayHaveFailed {
		s.remote.mayExist = true
	}
	if err == nil {
		return nil
	}
	var stopErr error
	s.cutShort = s.id != "" && !s.ended
	if s.cutShort {
		stopErr = s.stop(ctx, freeNames)
	}
	s.mayRun = stopErr != nil && !s.isLocal()
	if s.staging != "" && !s.mayRun && !s.isLocal() {
		s.leftovers = append(s.leftovers, s.staging) // a job removes it only if it has got far enough
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		s.status = max(exit.ExitCode(), 1)
		err = s.failure(ctx, exit)
	}
	return errors.Join(cmp.Or(context.Cause(ctx), err), stopErr)
}

// runClient returns once the client has ended and its log has been read.
func (s *submission) runClient(ctx context.Context, args []string) error {
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	jar, err := s.jar()
	if err != nil {
		return err
	}
	cmd, err := s.command(ctx, "hadoop", append([]string{"jar", jar}, args...)...)
	if err != nil {
		return err
	}
	log, writer, err := os.Pipe()
	if err != nil {
		return err
	}
	defer log.Close()
	cmd.Stdout, cmd.Stderr = writer, writer
	if err := errors.Join(cmd.Start(), writer.Close()); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() {
		err := cmd.Wait()
		if err != nil { // what it has started may live on: the JVM under a script, or a local task
			_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM)
			_ = log.SetReadDeadline(time.Now().Add(lastWords)) // a pipe takes one
		}
		ended <- err
	}()
	if err := s.follow(log, giveUp); errors.Is(err, os.ErrDeadlineExceeded) {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
	}
	if err := <-ended; err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	return nil
}

func (s *submission) follow(log io.Reader, giveUp func(error)) error {
	var out io.Writer = os.Stderr
	if !s.echo {
		share := func() (float64, float64) { return float64(s.mapped.Load()) / 100, float64(s.reduced.Load()) / 100 }
		bar := progress.Start(share, s.reduces)
		defer bar.Stop()
		out = bar
	}
	for lines := bufio.NewReader(log); ; {
		line, err := lines.ReadString('\n')
		news := s.read(strings.TrimRight(line, "\r\n"))
		switch isInBar := strings.HasPrefix(news, "map ") && progress.Terminal(); {
		case s.echo && !isPinning(line):
			fmt.Fprint(out, line)
		case news != "" && !isInBar:
			fmt.Fprintf(out, "%s: %s\n", name, news)
		}
		if err != nil {
			return err
		}
		if s.afterMaps != nil && s.mapped.Load() == 100 {
			s.afterMaps()
		}
		if s.givesUp != nil && !s.isLocal() && !s.ended && s.givesUp() {
			giveUp(errGivenUp)
		}
	}
}

// stop ends a job whose client is gone.
func (s *submission) stop(ctx context.Context, freeNames []string) error {
	switch {
	case s.isLocal(): // it ended with the client, which has not cleaned up
		removeLinks(freeNames)
		return os.RemoveAll(strings.TrimPrefix(s.staging, "file:"))
	case s.submitted:
		return s.kill(ctx)
	}
	return nil
}

// notRunning matches the answers to a kill that came too early or too late.
var notRunning = regexp.MustCompile(`Could not find job|has already|doesn't exist`)

func (s *submission) kill(ctx context.Context) error {
	say("killing %s", s.id)
	var answer []byte
	for _, argv := range [][]string{
		append([]string{"hadoop"}, s.withGeneric("job", "-kill", s.id)...),
		append([]string{"yarn"}, s.withGeneric("application", "-kill", s.application())...),
	} {
		ctx, cancel := forCleanup(ctx)
		cmd, err := s.command(ctx, argv[0], argv[1:]...)
		if err == nil {
			var out []byte
			out, err = cmd.CombinedOutput()
			answer = append(answer, out...)
		}
		cancel()
		if err == nil || notRunning.Match(answer) {
			return nil
		}
	}
	return fmt.Errorf("could not kill %s; try yarn application -kill %s: %s",
		s.id, s.application(), lastLines(string(answer), 3))
}

// absentHere returns the names that nothing in the working folder has.
func absentHere(names []string) (absent []string) {
	for _, name := range names {
		if _, err := os.Lstat(name); err != nil {
			absent = append(absent, name)
		}
	}
	return absent
}

// removeLinks removes the links to shipped files that local mode has made in the working folder.
func removeLinks(names []string) {
	for _, name := range names {
		if target, err := os.Readlink(name); err == nil && filepath.IsAbs(target) {
			_ = os.Remove(name) // it does no harm if it stays
		}
	}
}
