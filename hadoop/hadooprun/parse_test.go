package main

import (
	"bufio"
	"strings"
	"testing"

	"relstream/internal/client/verb"
)

// The end of a log as Hadoop 3.4.2 writes it, with fewer counters.
const endOfLog = `2026-12-31 13:41:55,885 INFO mapreduce.JobSubmitter: number of splits:3
2026-12-31 13:42:04,256 INFO mapreduce.Job: Job job_1_0002 completed successfully
2026-12-31 13:42:04,325 INFO mapreduce.Job: Counters: 3
	Map-Reduce Framework
		Map input records=9
		Map output records=7
	relstream
		bad rows skipped=2
`

func outcomeOf(log string) (verb.Outcome, error) {
	s := &submission{}
	for line := range strings.SplitSeq(log, "\n") {
		s.read(line)
	}
	var o verb.Outcome
	err := s.fill(&o)
	return o, err
}

func TestAMissingFigureIsNotZero(t *testing.T) {
	if o, err := outcomeOf(endOfLog); err != nil || o.Rows != 7 || o.Splits != 3 || o.Counters["bad rows skipped"] != 2 {
		t.Errorf("got %+v, %v", o, err)
	}
	for _, change := range [][2]string{
		{"skipped=2", "skipped=๒"}, {"\t\tbad rows skipped=2\n", ""}, {"Map output", "Other"},
		{"number of splits", "other"}, {"Counters: 3", ""}, {"completed successfully", ""},
	} {
		if o, err := outcomeOf(strings.Replace(endOfLog, change[0], change[1], 1)); err == nil {
			t.Errorf("with %q for %q: got %+v", change[1], change[0], o)
		}
	}
}

func TestAListingThatCannotBeReadIsNotEmpty(t *testing.T) {
	const marker = "-rw-r--r--   1 ada ada  5 2026-12-31 13:41 file:///tmp/marker\n"
	for text, wantFiles := range map[string]int{
		"-rw-r--r--   1 ada Domain Users 13 2026-12-31 13:41 t/a 1.csv\nWARN a line of the log\n" + marker: 1,
		"drwx------   - bo bo 0 2026-12-31 13:41 t/.staging\nls: Permission denied\n" + marker:             1,
		"drwx------   - bo bo 0 2026-12-31 13:41 t/dt=1\nls: Permission denied\n" + marker:                 -1,
		"-rw-r--r--   1 ada ada 13 ๒๕๖๙-๑๒-๓๑ ๑๓:๔๑ t/a.csv\n" + marker:                                    -1,
		"-rw-r--r--   1 ada ada 13 2026-12-31 13:41 t/a.csv\n":                                             -1,
	} {
		q := &question{Query: verb.Query{Path: "t"}, answer: &verb.Answer{}}
		l := &listing{lines: bufio.NewReader(strings.NewReader(text)), marker: "marker"}
		err := l.readAnswer(q)
		if (err != nil) != (wantFiles < 0) || err == nil && len(q.answer.Files) != wantFiles {
			t.Errorf("%q: got %+v, %v", text, q.answer, err)
		}
	}
}

func TestOnlyTheTaskThatFailedTheJobGetsMoreMemory(t *testing.T) {
	// The NodeManager's words, from its ContainersMonitorImpl.
	const killed = `INFO mapreduce.Job: Task Id : attempt_1_0002_m_000007_0, Status : FAILED
Container [pid=1,containerID=container_1_0002_01_000002] is running 4096B beyond the 'PHYSICAL' memory limit.
INFO mapreduce.Job: Job job_1_0002 failed with state FAILED due to: Task failed task_1_0002_`
	for task, want := range map[string]int{"m_000007": 3072, "m_000008": 0} {
		log := &jobLog{}
		for line := range strings.SplitSeq(killed+task, "\n") {
			log.read(line)
		}
		if got := (&containers{}).larger(log); got != want {
			t.Errorf("%s: got a heap of %d, want %d", task, got, want)
		}
	}
}

func TestMappersThatRunAgainAreNoticed(t *testing.T) {
	// The names are those in Hadoop's JobCounter.properties.
	for counter, want := range map[string]bool{
		"Failed map tasks": true, "Killed map tasks": true,
		"Failed reduce tasks": false, "Killed reduce tasks": false, "Launched map tasks": false,
	} {
		log := &jobLog{}
		for line := range strings.SplitSeq(endOfLog+"\tJob Counters \n\t\t"+counter+"=1", "\n") {
			log.read(line)
		}
		if got := log.counters.lostAttempts(mapPhase); got != want {
			t.Errorf("%s: got %v", counter, got)
		}
	}
}
