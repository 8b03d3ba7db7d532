package main

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"relstream/internal/client/binaries"
)

// A jobLog is what the client's log has said of a job.
type jobLog struct {
	id, staging, trackingURL string
	submitted                bool // it may be on the cluster
	ended                    bool // it was seen to succeed, fail or be killed
	splits                   int
	mapped, reduced          atomic.Int64 // percent
	counters                 counters

	task       string   // the last that failed, without task_ or attempt_
	statuses   []int    // of the commands that failed
	starving   []string // the tasks that ran out of memory
	messages   []string // from our operators, which local mode prints among the log
	complaints []string
	rest       []string // the last lines of any kind
}

// statusNoHeap is the status with which task.sh says that the JVM had no room for a line.
const statusNoHeap = 16

var (
	stagingPattern  = regexp.MustCompile(`Configuring job (job_\w+) with (.*/job_\w+) as the submit dir`)
	submitPattern   = regexp.MustCompile(`(?:Submitting tokens for job|Running job): (job_\w+)`)
	trackingPattern = regexp.MustCompile(`The url to track the job: (\S+)`)
	progressPattern = regexp.MustCompile(`\smap (\d+)% reduce (\d+)%`)
	splitsPattern   = regexp.MustCompile(`number of splits:(\d+)`)
	endPattern      = regexp.MustCompile(`\sJob job_\w+ (?:completed successfully|failed with state)`)
	taskPattern     = regexp.MustCompile(`Task Id : attempt_(\w+)_\d+, Status : FAILED|Task failed task_(\w+)`)
	statusPattern   = regexp.MustCompile(`subprocess failed with code (\d+)`)
	starvedPattern  = regexp.MustCompile(`OutOfMemoryError|Java heap space|GC overhead limit|Too many bytes before|` +
		`failed with code ` + strconv.Itoa(statusNoHeap) + `\b|` +
		`(?i:beyond (?:the )?'?(?:physical|virtual)'? memory limit)`)
	troublePattern = regexp.MustCompile(`^(?:Error: |Exception in |java\.\S+: |Caused by: |AttemptID:)|` +
		`Container .*(?:beyond|killed)|\sERROR\s|failed with state|Diagnostics: `)
)

// read takes in one line, and returns what the user should be told of it.
func (l *jobLog) read(line string) (news string) {
	if isOurs(line) { // it may quote any text
		l.messages = appendNew(l.messages, line)
		return ""
	}
	l.rest = append(l.rest[max(len(l.rest)-20, 0):], line)
	l.readTrouble(line)
	l.ended = l.ended || endPattern.MatchString(line)
	if l.ended { // local mode prints each task's counters too
		l.counters.read(line)
	}
	if m := splitsPattern.FindStringSubmatch(line); m != nil {
		l.splits = int(atoi(m[1]))
	}
	if m := trackingPattern.FindStringSubmatch(line); m != nil && !l.isLocal() {
		l.trackingURL = m[1]
	}
	if m := stagingPattern.FindStringSubmatch(line); m != nil && l.id == "" {
		l.id, l.staging = m[1], m[2]
		return "submitting " + l.id
	}
	if m := submitPattern.FindStringSubmatch(line); m != nil {
		l.id, l.submitted = m[1], true
		if strings.Contains(line, "Running") {
			return strings.TrimSpace("running " + l.id + " " + l.trackingURL)
		}
	}
	if strings.Contains(line, "JobSubmitter: Cleaning up the staging area") { // as the job was not accepted
		l.submitted = false
	}
	if m := progressPattern.FindStringSubmatch(line); m != nil {
		l.mapped.Store(atoi(m[1]))
		l.reduced.Store(atoi(m[2]))
		return strings.TrimSpace(m[0])
	}
	return ""
}

func (l *jobLog) readTrouble(line string) {
	if m := taskPattern.FindStringSubmatch(line); m != nil {
		l.task = m[1] + m[2]
	}
	if m := statusPattern.FindStringSubmatch(line); m != nil {
		l.statuses = append(l.statuses, int(atoi(m[1])))
	}
	if starvedPattern.MatchString(line) {
		l.starving = appendNew(l.starving, l.task)
	}
	if troublePattern.MatchString(line) {
		l.complaints = appendNew(l.complaints, line)
	}
}

// starved reports whether the last task that failed had run out of memory. Local mode names no task.
func (l *jobLog) starved() bool {
	return slices.Contains(l.starving, l.task) && (l.task != "" || l.isLocal())
}

func (l *jobLog) isLocal() bool { return strings.HasPrefix(l.id, "job_local") }

func (l *jobLog) application() string { return "application" + strings.TrimPrefix(l.id, "job") }

// failedPhase is that of the last task that failed.
func (l *jobLog) failedPhase() phase {
	if strings.Contains(l.task, "_r_") {
		return reducePhase
	}
	return mapPhase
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

// counters are the block of them that ends a job's log.
type counters struct {
	groups           map[string]map[string]int64
	group            string // the one being read
	announced, found int64
}

var countersPattern = regexp.MustCompile(`\sCounters: (\d+)$`)

func (c *counters) read(line string) {
	if m := countersPattern.FindStringSubmatch(line); m != nil {
		*c = counters{groups: map[string]map[string]int64{}, announced: atoi(m[1])}
	}
	text, isCounter := strings.CutPrefix(line, "\t\t")
	switch at := strings.LastIndexByte(text, '='); {
	case c.groups == nil:
	case isCounter && at > 0 && c.groups[c.group] != nil:
		if n, err := strconv.ParseInt(text[at+1:], 10, 64); err == nil {
			c.groups[c.group][text[:at]] = n
			c.found++
		}
	case strings.HasPrefix(line, "\t") && !isCounter:
		c.group = strings.TrimSpace(line)
		c.groups[c.group] = map[string]int64{}
	}
}

// framework returns one of Hadoop's own counters. It is an error if that, or any other, is missing.
func (c *counters) framework(name string) (int64, error) {
	n, ok := c.groups["Map-Reduce Framework"][name]
	switch {
	case c.found != c.announced:
		return 0, fmt.Errorf("only %d of its %d counters can be read", c.found, c.announced)
	case !ok:
		return 0, fmt.Errorf("Hadoop gave no counter %q (is the job history server running?)", name)
	}
	return n, nil
}

// lostAttempts reports whether some attempt at a task of some phases failed or was killed.
func (c *counters) lostAttempts(phases ...phase) bool {
	job := c.groups["Job Counters"]
	return slices.ContainsFunc(phases, func(p phase) bool {
		return job["Failed "+string(p)+" tasks"] > 0 || job["Killed "+string(p)+" tasks"] > 0
	})
}
