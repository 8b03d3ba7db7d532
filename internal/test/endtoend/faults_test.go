package endtoend

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// eventually waits for something that must come. The limit is only there to end a hang.
func eventually(t tb, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !happened(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still waiting for %s", what)
		}
	}
}

func isRunning(pid string) bool {
	state, err := exec.Command("ps", "-o", "stat=", "-p", pid).Output()
	return err == nil && !bytes.HasPrefix(bytes.TrimSpace(state), []byte("Z"))
}

// exitStatus waits for a command that has been started.
func exitStatus(cmd *exec.Cmd) int {
	_ = cmd.Wait() // the status tells of a failure
	return cmd.ProcessState.ExitCode()
}

// A stuckJob is a running job whose task has written a little, started grandchildren, and hangs.
type stuckJob struct {
	folder
	cmd    *exec.Cmd
	stderr bytes.Buffer
}

func withScratch(t *testing.T) folder {
	f := newFolder(t)
	must(t, os.Mkdir(f.at("tmp"), 0o777))
	return f.with("TMPDIR=" + f.at("tmp"))
}

func startStuck(t *testing.T, escape bool) *stuckJob {
	j := &stuckJob{folder: withScratch(t)}
	script := "echo half\nsleep 600 &\npids=\"$$ $!\"\n"
	_, err := exec.LookPath("setsid")
	canEscape := err == nil && runtime.GOOS == "linux"
	if escape && canEscape {
		script += "setsid sleep 600 &\npids=\"$pids $!\"\n"
	}
	j.write("stuck.sh", script+"echo $pids > $HERE/new && mv $HERE/new $HERE/pids\nwait\n")
	j.write("in", "a\n")
	job := words("localrun -files stuck.sh -input in -output out -mapper cat -reducer stuck.sh -cmdenv HERE=" + j.path)
	j.cmd = j.command(context.Background(), job...)
	j.cmd.Stderr = &j.stderr
	must(t, j.cmd.Start())
	t.Cleanup(func() { _ = j.cmd.Process.Signal(syscall.SIGTERM) })
	eventually(t, "the task to start", func() bool { return j.exists("pids") })
	return j
}

func (f folder) checkNothingIsLeft() {
	f.t.Helper()
	for _, pid := range strings.Fields(f.read("pids")) {
		eventually(f.t, "process "+pid+" to end", func() bool { return !isRunning(pid) })
	}
	if left := f.files("tmp"); len(left) > 0 {
		f.t.Errorf("scratch files: %q", left)
	}
	if left := f.files("out"); len(left) > 0 {
		f.t.Errorf("output: %q", left)
	}
}

func TestSignalsLeaveNothing(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		j := startStuck(t, true)
		scratch, err := os.ReadDir(j.at("tmp"))
		must(t, err)
		info, err := scratch[0].Info()
		must(t, err)
		if info.Mode().Perm() != 0o700 {
			t.Errorf("the scratch folder is not private: %v", info.Mode())
		}
		must(t, j.cmd.Process.Signal(signal))
		if exitStatus(j.cmd) != 128+int(signal) {
			t.Errorf("%v: %v\n%s", signal, j.cmd.ProcessState, &j.stderr)
		}
		j.checkNothingIsLeft()
	}
}

func TestAfterKillNothingLooksComplete(t *testing.T) {
	j := startStuck(t, false)
	must(t, j.cmd.Process.Kill())
	for _, text := range strings.Fields(j.read("pids")) {
		pid, err := strconv.Atoi(text)
		must(t, err)
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
	_ = j.cmd.Wait()
	if left := j.files("out"); len(left) != 1 || !j.exists("out/_temporary") {
		t.Errorf("output: %q", left)
	}
	j.fails(words("localrun project out --columns 1"), "has not finished")
}

func TestOfTwoJobsWithOneOutputOneIsRefused(t *testing.T) {
	j := startStuck(t, false)
	if r := j.fails(words("localrun -input in -output out -mapper cat"), "already exists"); r.status != 5 {
		t.Errorf("%v", r)
	}
	statuses := j.sh(`
		for i in 1 2 3 4 5 6; do
			(localrun -input in -output race -mapper cat 2>/dev/null && echo 0 || echo $?) &
		done
		wait`)
	sameRows(t, "statuses", lines(statuses.stdout), words("0 5 5 5 5 5"))
	sameRows(t, "rows", j.parts("race"), []string{"a\t"})
}

func TestAFailedTaskStopsTheOthers(t *testing.T) {
	for how, cause := range map[string]string{"exit 3": "exit status 3", "kill -9 $$": "signal 9"} {
		f := withScratch(t).with("GOMAXPROCS=2") // two tasks must run at once, even on one core
		f.write("in/slow", "slow\n")
		f.write("in/bad", "bad\n")
		f.write("m.sh", `read line
if [ $line = slow ]; then sleep 600 & echo $$ $! > $HERE/new; mv $HERE/new $HERE/pids; wait; fi
until [ -e $HERE/pids ]; do sleep 0.01; done
seq 1000 >&2; echo the last words >&2; `+how)
		job := words("localrun -files m.sh -input in -output out -mapper m.sh -cmdenv HERE=" + f.path)
		r := f.fails(job, "m_000001", "in/bad, bytes 0 to 4", cause)
		if !strings.HasSuffix(r.stderr, "1000\nthe last words\n") || r.status != 1 {
			t.Errorf("%v", r)
		}
		f.checkNothingIsLeft()
	}
}

// A limit on file size fails writes just as a full disk does, and needs no mount.
func TestAFullDiskLeavesNothing(t *testing.T) {
	for _, job := range []string{"-numReduceTasks 0", "-reducer cat --memory 1M"} {
		f := withScratch(t)
		f.write("in", "a\n")
		f.write("m.sh", "sleep 600 &\necho $$ $! > $HERE/pids\nyes")
		script := "ulimit -f 200; localrun -files m.sh -input in -output out -mapper m.sh -cmdenv HERE=$PWD " + job
		f.fails(shell(script), "file too large")
		f.checkNothingIsLeft()
	}
}

func TestNoTaskCanDeadlockTheRunner(t *testing.T) {
	for name, c := range map[string]struct {
		script string
		rows   int
		fails  string
	}{
		"floods stderr":          {script: "head -c 20000000 /dev/zero >&2; seq 300000 >&2; wc -l", rows: 1},
		"writes before it reads": {script: "seq 500000; cat", rows: 1_000_000},
		"never reads":            {script: "seq 500000", fails: "without reading all its input"},
		"closes its output":      {script: "exec >&- 2>&-; cat >/dev/null"},
		"closes its input":       {script: "exec <&-; seq 500000", fails: "without reading all its input"},
		"leaves a daemon":        {script: "sleep 600 & cat", rows: 500_000},
		"is silent":              {script: "sleep 600", fails: "timed out"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFolder(t)
			f.sh("seq 500000 > in")
			f.write("task.sh", c.script)
			timeout := "-D mapreduce.task.timeout=600000"
			if name == "is silent" {
				timeout = "-D mapreduce.task.timeout=500"
			}
			roles := []string{"-mapper task.sh", "-mapper cat -reducer task.sh", "-mapper cat -combiner task.sh"}
			for i, stages := range roles {
				out := fmt.Sprint("out", i)
				argv := words("localrun " + timeout + " -files task.sh -input in -output " + out + " " + stages)
				if c.fails != "" {
					f.fails(argv, c.fails)
					continue
				}
				f.run(argv...)
				if rows := len(f.parts(out)); rows != c.rows {
					t.Errorf("%s: %d rows", stages, rows)
				}
			}
		})
	}
}

func TestARetriedTaskCountsOnce(t *testing.T) {
	f := newFolder(t)
	f.sh("seq 20000 > in")
	f.write("flaky.sh", `cat
echo reporter:counter:g,runs,1 >&2
case $mapreduce_task_attempt_id in *_0) kill -9 $$;; esac`)
	args := words("-files flaky.sh -input in -mapper flaky.sh -reducer flaky.sh --memory 64K -output")
	f.fails(slices.Concat([]string{"localrun"}, args, []string{"once"}), "signal 9")
	withRetries := words("localrun -D mapreduce.map.maxattempts=2 -D mapred.reduce.max.attempts=2")
	r := f.run(slices.Concat(withRetries, args, []string{"out"})...)
	sameRows(t, "rows", f.parts("out"), lines(strings.ReplaceAll(f.read("in"), "\n", "\t\n")))
	f.says(r, "\t\truns=2\n")
}

func TestEqualKeysComeInARepeatableOrderOfTheirOwn(t *testing.T) {
	f := newFolder(t)
	f.sh("seq -f 'k\t%04g' 3000 > in")
	for i, settings := range []string{"", "-D mapreduce.job.maps=7", "-D mapreduce.job.maps=3 --memory 32K"} {
		var runs [2][]string
		for run := range runs {
			out := fmt.Sprint("out", i, "-", run)
			f.run(words("localrun " + settings + " -input in -mapper cat -reducer cat -output " + out)...)
			runs[run] = f.parts(out)
		}
		sameOrder(t, "the second run", runs[1], runs[0])
		sameRows(t, "rows", runs[0], lines(f.read("in")))
		forwards := slices.IsSorted(runs[0])
		slices.Reverse(runs[0])
		backwards := slices.IsSorted(runs[0])
		if forwards || backwards {
			t.Errorf("with %q the values are sorted", settings)
		}
	}
}

func TestAClosedPipeEndsQuietly(t *testing.T) {
	f := withScratch(t)
	f.sh("seq 300000 | sed 's/.*/&,&/' > in")
	for _, command := range []string{"project-map 1 in", "invert-map in | invert-reduce", "localrun invert in"} {
		r := f.run("sh", "-c", command+" | head -1")
		if len(lines(r.stdout)) != 1 || strings.Contains(r.stderr, "pipe") || len(f.files("tmp")) > 0 {
			t.Errorf("%v", r)
		}
	}
}
