package main

import (
	"strings"
	"testing"
)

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
