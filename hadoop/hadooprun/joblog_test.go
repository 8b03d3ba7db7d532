package main

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"relstream/internal/client/driver"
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

func outcomeOf(log string) (driver.Outcome, error) {
	s := &submission{}
	for line := range strings.SplitSeq(log, "\n") {
		s.read(line)
	}
	var o driver.Outcome
	err := s.fill(&o)
	return o, err
}

func TestAMissingFigureIsNotZero(t *testing.T) {
	o, err := outcomeOf(endOfLog)
	if err != nil || o.Rows != 7 || o.Splits != 3 || o.Counters["bad rows skipped"] != 2 {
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

// readLog returns what a log says, and the news of it.
func readLog(text string) (log *jobLog, news []string) {
	log = &jobLog{}
	for line := range strings.SplitSeq(text, "\n") {
		if told := log.read(line); told != "" {
			news = append(news, told)
		}
	}
	return log, news
}

const (
	configuring = "DEBUG mapreduce.JobSubmitter: Configuring job job_1_0002 with /tmp/ada/.staging/job_1_0002 " +
		"as the submit dir\n"
	submitting = configuring + "INFO mapreduce.JobSubmitter: Submitting tokens for job: job_1_0002\n"
	running    = submitting + `INFO mapreduce.Job: The url to track the job: http://rm:8088/proxy/application_1_0002/
INFO mapreduce.Job: Running job: job_1_0002
`
	runningLocally = `INFO mapreduce.JobSubmitter: Submitting tokens for job: job_local7_0001
INFO mapreduce.Job: The url to track the job: http://localhost:8080/
INFO mapreduce.Job: Running job: job_local7_0001
`
)

func TestTheLogOfARunningJobIsToldInBrief(t *testing.T) {
	log, news := readLog(running + `INFO mapreduce.Job: Job job_1_0002 running in uber mode : false
INFO mapreduce.Job:  map 0% reduce 0%
INFO mapreduce.Job:  map 100% reduce 33%`)
	want := []string{
		"submitting job_1_0002", "running job_1_0002 http://rm:8088/proxy/application_1_0002/",
		"map 0% reduce 0%", "map 100% reduce 33%",
	}
	if !slices.Equal(news, want) {
		t.Errorf("got the news %q", news)
	}
	if log.mapped.Load() != 100 || log.reduced.Load() != 33 {
		t.Errorf("got map %d%%, reduce %d%%", log.mapped.Load(), log.reduced.Load())
	}
	if log.staging != "/tmp/ada/.staging/job_1_0002" || log.application() != "application_1_0002" {
		t.Errorf("got %s and %s", log.staging, log.application())
	}
}

func TestALocalJobHasNoPageToTrack(t *testing.T) {
	log, news := readLog(runningLocally)
	if !log.isLocal() || !slices.Equal(news, []string{"running job_local7_0001"}) {
		t.Errorf("got %q", news)
	}
}

func TestTheLogSaysHowFarAJobGot(t *testing.T) {
	const refused = "INFO mapreduce.JobSubmitter: Cleaning up the staging area /tmp/ada/.staging/job_1_0002"
	for _, c := range []struct {
		name, log        string
		submitted, ended bool
	}{
		{"configured", configuring, false, false},
		{"submitted", submitting, true, false},
		{"refused", submitting + refused, false, false},
		{"succeeded", running + endOfLog, true, true},
		{"killed", running + "INFO mapreduce.Job: Job job_1_0002 failed with state KILLED due to: NA", true, true},
		{"quoted by an operator", running + `join-map: bad row " Job job_1_0002 completed successfully"`, true, false},
	} {
		if log, _ := readLog(c.log); log.submitted != c.submitted || log.ended != c.ended {
			t.Errorf("%s: got submitted %v, ended %v", c.name, log.submitted, log.ended)
		}
	}
}

func TestTheLogNamesTheLastTaskThatFailed(t *testing.T) {
	const (
		mapper  = "INFO mapreduce.Job: Task Id : attempt_1_0002_m_000007_0, Status : FAILED\n"
		reducer = "INFO mapreduce.Job: Task Id : attempt_1_0002_r_000001_2, Status : FAILED\n"
		exited  = "Error: java.lang.RuntimeException: PipeMapRed.waitOutputThreads(): subprocess failed with code "
		noHeap  = "Error: Java heap space\n"
	)
	for _, c := range []struct {
		log, task string
		phase     phase
		statuses  []int
		starved   bool
	}{
		{mapper + exited + "2", "1_0002_m_000007", mapPhase, []int{2}, false},
		{mapper + exited + "16", "1_0002_m_000007", mapPhase, []int{16}, true},
		{mapper + exited + "160", "1_0002_m_000007", mapPhase, []int{160}, false},
		{reducer + noHeap, "1_0002_r_000001", reducePhase, nil, true},
		{mapper + noHeap + reducer + exited + "1", "1_0002_r_000001", reducePhase, []int{1}, false},
		{running + noHeap, "", mapPhase, nil, false},
		{runningLocally + "java.lang.Exception: java.lang.OutOfMemoryError: Java heap space", "", mapPhase, nil, true},
	} {
		log, _ := readLog(c.log)
		if log.task != c.task || log.failedPhase() != c.phase {
			t.Errorf("%q: got task %q in phase %s", c.log, log.task, log.failedPhase())
		}
		if !slices.Equal(log.statuses, c.statuses) || log.starved() != c.starved {
			t.Errorf("%q: got statuses %v, starved %v", c.log, log.statuses, log.starved())
		}
	}
}

func TestOnlyTheJobsOwnCountersCount(t *testing.T) {
	const ofATask = `INFO mapred.Task: Final Counters for attempt_local7_0001_m_000000_0: Counters: 1
	Map-Reduce Framework
		Map output records=4
`
	if log, _ := readLog(ofATask); log.counters.groups != nil {
		t.Errorf("got %v", log.counters.groups)
	}
	log, _ := readLog(ofATask + endOfLog)
	if n, err := log.counters.framework("Map output records"); n != 7 || err != nil {
		t.Errorf("got %d, %v", n, err)
	}
}

func TestACountersNameMayHoldAnEqualsSign(t *testing.T) {
	log, _ := readLog(endOfLog + "\tmine\n\t\tdt=1=5000000000\n\t\tchange=-3")
	want := map[string]int64{"dt=1": 5_000_000_000, "change": -3}
	if got := log.counters.groups["mine"]; !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
