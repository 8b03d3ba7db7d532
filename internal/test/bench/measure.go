//go:build bench

package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"syscall"
	"time"

	"relstream/internal/test/footprint"
)

// A contender is one script's measurements.
type contender struct {
	rival
	size   int64
	memory int64
	digest uint64
	times  []time.Duration
}

func (c *contender) median() time.Duration {
	return slices.Sorted(slices.Values(c.times))[len(c.times)/2]
}

// figures are the table's cells for time and memory.
func (c *contender) figures() string {
	return fmt.Sprintf("%.3g s | %d MiB", c.median().Seconds(), c.memory>>20)
}

// A result is our job against one rival.
type result struct {
	job        string
	we, theirs *contender
}

func (r result) ratio() float64 {
	ratio := float64(r.we.median()) / float64(r.theirs.median())
	if r.theirs.perByte {
		ratio *= float64(r.theirs.size) / float64(r.we.size)
	}
	return ratio
}

func (r result) String() string {
	if r.theirs == nil {
		return fmt.Sprintf("| %s | %s | no peer is installed | | | | |", r.job, r.we.figures())
	}
	verdict := ""
	if r.ratio() > r.theirs.target {
		verdict = ", missed"
	}
	return fmt.Sprintf("| %s | %s | %s | %s | %.3g | %.2g%s |",
		r.job, r.we.figures(), r.theirs.name, r.theirs.figures(), r.ratio(), r.theirs.target, verdict)
}

// measureRow first runs each script once to check its result and watch its
// memory, which also warms the page cache. Then it times them in turn.
func (b *bench) measureRow(ctx context.Context, r row) ([]result, error) {
	we := &contender{rival: rival{name: "relstream", script: r.script}}
	timed := []*contender{we}
	if err := b.inspect(ctx, we, r.digest); err != nil {
		return nil, err
	}
	var results []result
	for _, rival := range r.rivals {
		if !rival.isInstalled() {
			fmt.Fprintf(os.Stderr, "bench: %s: %s is not installed\n", r.name, rival.name)
			continue
		}
		c := &contender{rival: rival}
		if err := b.inspect(ctx, c, r.digest); err != nil {
			return nil, err
		}
		if c.digest != we.digest && !c.ours {
			return nil, fmt.Errorf("our result differs from that of %s", c.name)
		}
		if c.target > 0 {
			timed, results = append(timed, c), append(results, result{r.name, we, c})
		}
	}
	for range b.runs {
		for _, c := range timed {
			took, err := b.execute(ctx, c.script, nil)
			if err != nil {
				return nil, err
			}
			c.times = append(c.times, took)
		}
	}
	if results == nil {
		results = []result{{job: r.name, we: we}}
	}
	return results, b.clean()
}

func (b *bench) inspect(ctx context.Context, c *contender, digest digester) (err error) {
	if c.size, err = b.prepare(c.script); err != nil {
		return err
	}
	if err = b.onHDFS(ctx, "hadoop fs -mkdir -p /bench && hadoop fs -put -f *.csv /bench"); err != nil {
		return err
	}
	if _, err = b.execute(ctx, c.script, &c.memory); err != nil {
		return err
	}
	if err = b.onHDFS(ctx, "hadoop fs -get /bench/out out"); err != nil {
		return err
	}
	if c.digest, err = digestOf(filepath.Join(b.dir, "out"), digest); err != nil {
		return fmt.Errorf("the output of %s: %w", c.name, err)
	}
	return nil
}

// onHDFS runs a step that is not timed, if the benchmark is on a cluster.
func (b *bench) onHDFS(ctx context.Context, script string) error {
	if !b.onCluster {
		return nil
	}
	cmd := exec.CommandContext(ctx, "sh", "-c", script)
	cmd.Dir = b.dir
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", script, err, out)
	}
	return nil
}

func (b *bench) clean() error {
	for _, name := range []string{"out", "a.tmp", "b.tmp"} {
		if err := os.RemoveAll(filepath.Join(b.dir, name)); err != nil {
			return err
		}
	}
	return nil
}

// execute times a script and, if asked, finds the peak memory of all its processes together.
func (b *bench) execute(ctx context.Context, script string, peak *int64) (time.Duration, error) {
	if err := b.clean(); err != nil {
		return 0, err
	}
	if err := b.onHDFS(ctx, "hadoop fs -rm -r -f -skipTrash /bench/out"); err != nil {
		return 0, err
	}
	var log bytes.Buffer
	cmd := exec.CommandContext(ctx, "sh", "-e", "-c", script)
	cmd.Dir, cmd.Stdout, cmd.Stderr = b.dir, &log, &log
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	start := time.Now()
	if err := runWatched(cmd, peak); err != nil {
		return 0, fmt.Errorf("%s: %w\n%s", script, err, log.Bytes()[max(log.Len()-2000, 0):])
	}
	return time.Since(start), nil
}

// runWatched runs a command, and sets peak unless that is nil.
func runWatched(cmd *exec.Cmd, peak *int64) (err error) {
	if peak == nil {
		return cmd.Run()
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	*peak, err = footprint.Watch(cmd)
	return err
}

func hardware() string {
	text := fmt.Sprintf("%d cores, %s/%s, %s", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version())
	cpu, _ := os.ReadFile("/proc/cpuinfo") // only Linux has it
	if m := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(cpu); m != nil {
		text = string(m[1]) + ", " + text
	}
	return text
}
