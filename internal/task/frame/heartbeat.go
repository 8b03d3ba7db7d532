package frame

import (
	"os"
	"strconv"
	"syscall"
	"time"

	"relstream/hadoop/streaming"
)

const (
	longestPause = 30 * time.Second
	// An operator that has used less than leastWork of the processor in idleSpell
	// is waiting for something that hangs. It falls silent, so that Hadoop can end the task.
	leastWork = 100 * time.Millisecond
	idleSpell = 10 * time.Minute
)

// beat tells Hadoop that the task is alive. Hadoop ends one that neither reads nor
// writes for mapreduce.task.timeout, and a sort on disk can take longer than that.
func beat(name string) {
	pause := longestPause
	if timeout, err := strconv.Atoi(streaming.Property("mapreduce.task.timeout")); err == nil && timeout > 0 {
		pause = min(pause, time.Duration(timeout)*time.Millisecond/5)
	}
	var worked, idle time.Duration
	for {
		time.Sleep(pause)
		idle += pause
		if now := processorTime(); now-worked >= leastWork {
			worked, idle = now, 0
		}
		if idle < idleSpell {
			_ = streaming.Status(os.Stderr, name+" is working") // if Hadoop is gone, the next write shows it
		}
	}
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it cannot fail with these arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
