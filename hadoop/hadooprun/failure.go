package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"relstream/internal/base/report"
	"relstream/internal/format"
	"relstream/internal/format/delimited"
)

var wrongArchitecture = regexp.MustCompile(`ELF|Exec format|binary file`)

// failure says why the client exited: in a task's own words if they can be had, and else in Hadoop's.
func (s *submission) failure(ctx context.Context, exit *exec.ExitError) error {
	if s.task != "" && s.ended && !s.isLocal() && (s.givesUp == nil || !s.givesUp()) {
		s.messages = s.taskMessages(ctx)
	}
	what := cmp.Or(s.id, "the job") + " failed"
	if s.cutShort && s.submitted || exit.ExitCode() < 0 {
		what = fmt.Sprintf("hadoop ended before %s did (%v)", cmp.Or(s.id, "the job"), exit)
	}
	if s.trackingURL != "" {
		what += "; see " + s.trackingURL + " or yarn logs -applicationId " + s.application()
	}
	details := s.messages
	switch {
	case s.echo && s.isLocal():
		details = nil
	case len(details) == 0 && !s.echo && len(s.complaints) > 0:
		details = s.complaints
	case len(details) == 0 && !s.echo:
		details = []string{lastLines(strings.Join(s.rest, "\n"), 10)}
	}
	if wrongArchitecture.MatchString(strings.Join(details, "\n")) {
		what += ". The nodes may be of another architecture; see --arch"
	}
	return errors.New(strings.Join(append([]string{what}, details...), "\n"))
}

// taskMessages returns what the failed task wrote to stderr, or nothing if that cannot be had.
func (s *submission) taskMessages(ctx context.Context) []string {
	if s.notes != "" {
		if note, err := s.fs(ctx, "-cat", s.notes+"/attempt_"+s.task+"_*"); err == nil {
			return s.readNote(string(note))
		}
	}
	if s.starved() { // the task had no say
		return nil
	}
	messages := s.gatheredMessages(ctx)
	// The client does not log the status of a task's last attempt, which may be its only one.
	if strings.Contains(strings.Join(messages, ""), format.UnsplitProperty) {
		s.statuses = append(s.statuses, report.StatusUnsplit)
	}
	if strings.Contains(strings.Join(messages, ""), delimited.ErrSpareField.Error()) {
		s.statuses = append(s.statuses, report.StatusWiden)
	}
	return messages
}

// readNote reads what task.sh has written for each attempt.
func (s *submission) readNote(note string) []string {
	var said stderrLines
	for line := range strings.SplitSeq(note, "\n") {
		if !isOurs(line) {
			s.readTrouble(line)
		}
		if !statusPattern.MatchString(line) {
			said.add(line)
		}
	}
	return said.best()
}

// stderrLines are the last that some tasks wrote.
type stderrLines struct{ ours, all []string }

var jvmNoise = regexp.MustCompile(`^(?:log4j:|SLF4J:|WARNING: |\s*$)`)

func (l *stderrLines) add(line string) {
	if isOurs(line) {
		l.ours = appendNew(l.ours, line)
	} else if !jvmNoise.MatchString(line) {
		l.all = appendNew(l.all, line)
	}
}

// best returns our operators' lines alone, if there are any.
func (l *stderrLines) best() []string {
	if l.ours != nil {
		return l.ours
	}
	return l.all
}

// gatheredMessages asks yarn logs, which needs log aggregation.
func (s *submission) gatheredMessages(ctx context.Context) []string {
	const tries = 4 // logs are gathered a few seconds after a job ends
	for try := 1; ; try++ {
		if messages := s.fetchMessages(ctx); len(messages) > 0 || try == tries {
			return messages
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(time.Duration(try) * 2 * time.Second):
		}
	}
}

func (s *submission) fetchMessages(ctx context.Context) []string {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	cmd, err := s.command(ctx, "yarn", "logs", "-applicationId", s.application(),
		"-log_files", "stderr", "-size", "-4096")
	if err != nil {
		return nil
	}
	logs, err := cmd.StdoutPipe()
	if err != nil || cmd.Start() != nil {
		return nil
	}
	messages := readMessages(logs)
	_ = cmd.Wait() // what it printed is of use even if it then failed
	return messages
}

// readMessages picks the tasks' lines out of yarn logs.
func readMessages(logs io.Reader) []string {
	var said stderrLines
	isMaster, inside := false, false
	for lines := bufio.NewScanner(logs); lines.Scan(); {
		switch line := lines.Text(); {
		case strings.HasPrefix(line, "Container: "):
			isMaster = strings.Contains(line, "_000001 ")
		case line == "LogContents:" || strings.HasPrefix(line, "End of LogType"):
			inside = line == "LogContents:"
		case isOurs(line) || inside && !isMaster:
			said.add(line)
		}
	}
	return said.best()
}
