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
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"relstream/internal/binaries"
	"relstream/internal/operator"
	"relstream/internal/progress"
	"relstream/internal/table"
)

// A submission is one hadoop jar command, followed through what the client logs.
type submission struct {
	*install
	echo    bool // pass the log on, instead of showing progress
	reduces bool
	replans []int // the exit statuses on which the verb will run the job again

	id, trackingURL string
	splits          int
	mapped, reduced atomic.Int64 // percent
	counters        map[string]map[string]int64
	group           string
	statuses        []int    // of the commands that failed
	messages        []string // from our operators, which local mode prints among the log
	complaints      []string
	rest            []string // the last lines of any kind
	status          int
}

var (
	jobPattern      = regexp.MustCompile(`(?:Submitting tokens for job|Running job): (job_\w+)`)
	trackingPattern = regexp.MustCompile(`The url to track the job: (\S+)`)
	progressPattern = regexp.MustCompile(`\smap (\d+)% reduce (\d+)%`)
	splitsPattern   = regexp.MustCompile(`number of splits:(\d+)`)
	statusPattern   = regexp.MustCompile(`subprocess failed with code (\d+)`)
	countersPattern = regexp.MustCompile(`\sCounters: \d+$`)
	troublePattern  = regexp.MustCompile(`^(?:Error: |Exception in |java\.\S+: |Caused by: |Container .*(?:beyond|killed)|AttemptID:)|\sERROR\s|failed with state|Diagnostics: `)
)

// run submits the job and waits for it. If ctx ends first, the job is killed.
func (s *submission) run(ctx context.Context, args []string) error {
	cmd, err := s.jarCmd(ctx, args)
	if err != nil {
		return err
	}
	log, err := cmd.StderrPipe()
	if err != nil {
		return err
	}
	cmd.Stdout = cmd.Stderr
	if err := cmd.Start(); err != nil {
		return err
	}
	s.follow(log)
	err = cmd.Wait()
	if ctx.Err() != nil {
		return errors.Join(context.Cause(ctx), s.kill(context.WithoutCancel(ctx)))
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		s.status = max(exit.ExitCode(), 1)
		return s.failure(ctx)
	}
	return err
}

func (s *submission) jarCmd(ctx context.Context, args []string) (*exec.Cmd, error) {
	if _, err := s.hadoop(); err != nil {
		return nil, err
	}
	jar, err := s.jar()
	if err != nil {
		return nil, err
	}
	return s.command(ctx, "hadoop", append([]string{"jar", jar}, args...)...)
}

func (s *submission) follow(log io.Reader) {
	var out io.Writer = os.Stderr
	if !s.echo {
		bar := progress.Start(func() (float64, float64) { return float64(s.mapped.Load()) / 100, float64(s.reduced.Load()) / 100 }, s.reduces)
		defer bar.Stop()
		out = bar
	}
	for lines := bufio.NewReader(log); ; {
		line, err := lines.ReadString('\n')
		if news := s.read(strings.TrimRight(line, "\r\n")); s.echo {
			fmt.Fprint(out, line)
		} else if news != "" {
			fmt.Fprintf(out, "%s: %s\n", name, news)
		}
		if err != nil {
			return
		}
	}
}

// read takes in one line of the log, and returns what the user should be told of it.
func (s *submission) read(line string) (news string) {
	s.rest = append(s.rest[max(len(s.rest)-20, 0):], line)
	if m := jobPattern.FindStringSubmatch(line); m != nil {
		if s.id = m[1]; strings.Contains(line, "Running") {
			return strings.TrimSpace("running " + s.id + " " + s.trackingURL)
		}
	}
	if m := trackingPattern.FindStringSubmatch(line); m != nil && !s.isLocal() {
		s.trackingURL = m[1]
	}
	if m := progressPattern.FindStringSubmatch(line); m != nil {
		s.mapped.Store(atoi(m[1]))
		if s.reduced.Store(atoi(m[2])); !progress.Terminal() {
			return strings.TrimSpace(m[0])
		}
	}
	if m := splitsPattern.FindStringSubmatch(line); m != nil {
		s.splits = int(atoi(m[1]))
	}
	if m := statusPattern.FindStringSubmatch(line); m != nil {
		s.statuses = append(s.statuses, int(atoi(m[1])))
	}
	switch {
	case isOurs(line):
		s.messages = appendNew(s.messages, line)
	case troublePattern.MatchString(line):
		s.complaints = appendNew(s.complaints, line)
	default:
		s.readCounter(line)
	}
	return ""
}

func atoi(digits string) int64 {
	n, _ := strconv.ParseInt(digits, 10, 64) // the patterns admit only digits
	return n
}

// isOurs reports whether one of our operators wrote a line.
func isOurs(line string) bool {
	program, _, _ := strings.Cut(line, ": ")
	return slices.Contains(binaries.Operators, program)
}

// appendNew keeps the last few lines that differ.
func appendNew(lines []string, line string) []string {
	if slices.Contains(lines, line) {
		return lines
	}
	return append(lines[max(len(lines)-9, 0):], line)
}

// readCounter keeps the last block of counters, which is the job's. Local mode prints each task's before it.
func (s *submission) readCounter(line string) {
	text, isCounter := strings.CutPrefix(line, "\t\t")
	switch at := strings.LastIndexByte(text, '='); {
	case countersPattern.MatchString(line):
		s.counters = map[string]map[string]int64{operator.CounterGroup: {}}
	case s.counters == nil:
	case isCounter && at > 0 && s.counters[s.group] != nil:
		s.counters[s.group][text[:at]] = atoi(text[at+1:])
	case strings.HasPrefix(line, "\t"):
		s.group = strings.TrimSpace(line)
		s.counters[s.group] = map[string]int64{}
	}
}

func (s *submission) isLocal() bool { return strings.HasPrefix(s.id, "job_local") }

func (s *submission) kill(ctx context.Context) error {
	if s.id == "" || s.isLocal() { // it ended with the client
		return nil
	}
	say("killing %s", s.id)
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	cmd, err := s.command(ctx, "hadoop", s.withProperties("job", "-kill", s.id)...)
	if err != nil {
		return err
	}
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("could not kill %s; try yarn application -kill %s: %s", s.id, s.application(), lastLines(string(out), 3))
	}
	return nil
}

func (s *submission) application() string { return "application" + strings.TrimPrefix(s.id, "job") }

// replanStatus returns the status of a failed task on which the verb will run the job again, or 0.
func (s *submission) replanStatus() int {
	for _, status := range s.replans {
		if slices.Contains(s.statuses, status) {
			return status
		}
	}
	return 0
}

// failure ends with a task's own words if they can be had, and else with Hadoop's.
func (s *submission) failure(ctx context.Context) error {
	taskFailed := slices.ContainsFunc(s.complaints, func(line string) bool { return strings.Contains(line, "Task failed") })
	if taskFailed && !s.isLocal() && s.replanStatus() == 0 {
		s.messages = s.taskMessages(ctx)
	}
	// The client does not log the status of a task's last attempt, which may be its only one.
	if strings.Contains(strings.Join(s.messages, ""), operator.UnsplitProperty) {
		s.statuses = append(s.statuses, operator.StatusUnsplit)
	}
	if strings.Contains(strings.Join(s.messages, ""), table.ErrSpareField.Error()) {
		s.statuses = append(s.statuses, operator.StatusWiden)
	}
	what := cmp.Or(s.id, "the job") + " failed"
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
	if text := strings.Join(details, "\n"); strings.Contains(text, "ELF") || strings.Contains(text, "Exec format") || strings.Contains(text, "binary file") {
		what += ". The nodes may be of another architecture; see --arch"
	}
	return errors.New(strings.Join(append([]string{what}, details...), "\n"))
}
