package main

import (
	"errors"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func exitOf(t *testing.T, script string) *exec.ExitError {
	t.Helper()
	exit, ok := errors.AsType[*exec.ExitError](exec.Command("sh", "-c", script).Run())
	if !ok {
		t.Fatalf("%q did not fail", script)
	}
	return exit
}

func TestAFailureIsToldInTheBestWordsAtHand(t *testing.T) {
	const (
		ours     = "join-map: t.csv: line 3: too few fields"
		exited   = "java.lang.Exception: java.lang.RuntimeException: subprocess failed with code 1"
		trace    = "\tat org.apache.hadoop.streaming.PipeMapRed.waitOutputThreads(PipeMapRed.java:326)"
		noOutput = "ERROR streaming.StreamJob: Error Launching job : Output directory out already exists"
		noExec   = "Caused by: java.io.IOException: error=8, Exec format error"
	)
	for _, c := range []struct {
		name, log string
		echo      bool
		want      string
	}{
		{name: "an operator's", log: runningLocally + ours + "\n" + ours + "\n" + exited,
			want: "job_local7_0001 failed\n" + ours},
		{name: "Hadoop's complaint", log: runningLocally + exited + "\n" + trace,
			want: "job_local7_0001 failed\n" + exited},
		{name: "no job", log: "2026-12-31 13:41:55,885 " + noOutput + "\nStreaming Command Failed!",
			want: "the job failed\n2026-12-31 13:41:55,885 " + noOutput},
		{name: "the last lines", log: "Picked up _JAVA_OPTIONS: -Xmx1g\n\nNot a valid JAR: /a.jar\n" + trace,
			want: "the job failed\nNot a valid JAR: /a.jar"},
		{name: "already shown", log: runningLocally + ours + "\n" + exited, echo: true,
			want: "job_local7_0001 failed"},
		{name: "on a cluster", log: running + exited,
			want: "job_1_0002 failed; see http://rm:8088/proxy/application_1_0002/ " +
				"or yarn logs -applicationId application_1_0002\n" + exited},
		{name: "another architecture", log: runningLocally + noExec,
			want: "job_local7_0001 failed. The nodes may be of another architecture; see --arch\n" + noExec},
	} {
		s := &submission{echo: c.echo}
		for line := range strings.SplitSeq(c.log, "\n") {
			s.read(line)
		}
		if got := s.failure(t.Context(), exitOf(t, "exit 1")).Error(); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestAClientThatEndsEarlyIsNoFailedJob(t *testing.T) {
	s := &submission{echo: true, cutShort: true}
	s.read("INFO mapreduce.Job: Running job: job_1_0002")
	const want = "hadoop ended before job_1_0002 did (exit status 143)"
	if got := s.failure(t.Context(), exitOf(t, "exit 143")).Error(); got != want {
		t.Errorf("got %q", got)
	}
}

func TestATasksNoteGivesItsWordsAndItsStatus(t *testing.T) {
	const noise = "log4j:WARN No appenders could be found for logger\nSLF4J: Defaulting to no-operation\n\n"
	for _, c := range []struct{ stderr, want string }{
		{noise + "KeyError: 'id'\n", "KeyError: 'id'"},
		{noise + "other\njoin-map: too few fields\n", "join-map: too few fields"},
	} {
		s := &submission{}
		attempt := c.stderr + "\nsubprocess failed with code 2\n"
		got := s.readNote(attempt + attempt)
		if !slices.Equal(got, []string{c.want}) || !slices.Equal(s.statuses, []int{2, 2}) {
			t.Errorf("%q: got %q and statuses %v", c.stderr, got, s.statuses)
		}
	}
}

func TestYarnLogsGiveTheTasksLinesAndNotTheMasters(t *testing.T) {
	container := func(number, stderr string) string {
		return "Container: container_1_0002_01_" + number + " on node_45454\nLogAggregationType: AGGREGATED\n" +
			"====\nLogType:stderr\nLogLength:20\nLogContents:\n" + stderr + "\n\nEnd of LogType:stderr\n****\n\n"
	}
	master := container("000001", "INFO: Registering a provider class")
	script := container("000002", "WARNING: An illegal reflective access operation has occurred\nKeyError: 'id'")
	for _, c := range []struct {
		logs string
		want []string
	}{
		{master, nil},
		{master + script + script, []string{"KeyError: 'id'"}},
		{script + container("000003", "join-map: too few fields"), []string{"join-map: too few fields"}},
		{container("000001", "join-map: in uber mode"), []string{"join-map: in uber mode"}},
	} {
		if got := readMessages(strings.NewReader(c.logs)); !slices.Equal(got, c.want) {
			t.Errorf("%q: got %q", c.logs, got)
		}
	}
}
