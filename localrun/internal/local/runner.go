package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/urfave/cli/v2"

	"relstream/internal/base/command"
	"relstream/internal/base/report"
	"relstream/internal/base/scratch"
	"relstream/internal/base/streamargs"
	"relstream/internal/client/binaries"
	"relstream/internal/client/driver"
	"relstream/internal/query/catalog"
	"relstream/internal/query/plan"
	"relstream/internal/task/join"
	"relstream/localrun/internal/engine"
	"relstream/localrun/internal/jobconf"
)

// A Runner runs verbs on the engine.
type Runner struct {
	// Instead, if set, is given the planned command line, and nothing else is run or printed.
	Instead func(ctx context.Context, args []string) error

	settings *driver.Settings
	scratch  *scratch.Folder
	memory   int
}

// Flags implements driver.Runner.
func (r *Runner) Flags() []cli.Flag {
	return []cli.Flag{
		command.Size(&r.memory, "memory", "the whole job's memory budget, a `SIZE` such as 64M or 2G (default 512M)"),
	}
}

// Start implements driver.Runner.
func (r *Runner) Start(s *driver.Settings, folder *scratch.Folder) error {
	r.settings, r.scratch = s, folder
	if r.Instead != nil {
		s.DryRun, s.OneJob, s.Output = true, true, ""
	}
	if s.Output == "" {
		return nil
	}
	output, isLocal := streamargs.LocalPath(s.Output)
	if !isLocal {
		return fmt.Errorf("%s: localrun writes only local files; use hadooprun", s.Output)
	}
	if _, err := os.Lstat(output); err == nil && !s.DryRun { // before stdin is used up
		return engine.OutputExists(output)
	}
	s.Output = output
	return nil
}

// Close implements driver.Runner.
func (r *Runner) Close() error { return nil }

// Remote implements driver.Runner.
func (r *Runner) Remote() catalog.Remote { return nil }

// Place implements driver.Runner.
func (r *Runner) Place(_ context.Context, files []catalog.File, _ bool) (paths []string, err error) {
	paths = make([]string, len(files))
	for i := 0; i < len(files) && err == nil; i++ {
		paths[i], err = filepath.Abs(files[i].Path)
	}
	return paths, err
}

// minSplit is the least input that repays starting another process.
const minSplit = 4 << 20

// Capacity implements driver.Runner: one split and one reducer for each core.
func (r *Runner) Capacity(inputSize int64) driver.Capacity {
	tasks := int(min(inputSize/minSplit, math.MaxInt32))
	memory := cmp.Or(r.memory, jobconf.DefaultMemory)
	c := driver.Capacity{Reducers: engine.NewBudget(memory, 0, tasks).Workers}
	if r.settings.SplitsChosen() {
		tasks = math.MaxInt32
	}
	c.Broadcast = int64(engine.NewBudget(memory, plan.BroadcastShare, tasks).Task)
	if inputSize > minSplit {
		c.Properties = []string{
			"mapreduce.job.maps=" + strconv.Itoa(c.Reducers), "fs.local.block.size=" + strconv.FormatInt(inputSize, 10),
		}
	}
	return c
}

func (r *Runner) args(job *driver.Job, output string, properties ...string) ([]string, error) {
	var programs []catalog.Shipped
	for _, name := range job.Programs() {
		path, err := binaries.Local(name)
		if err != nil {
			return nil, err
		}
		programs = append(programs, catalog.Shipped{Path: path, Name: name})
	}
	if r.memory != 0 {
		properties = append(properties, jobconf.MemoryProperty+"="+strconv.Itoa(r.memory))
	}
	if job.MapperShare != 0 {
		properties = append(properties, jobconf.ChildPercentProperty+"="+strconv.Itoa(job.MapperShare))
	}
	return job.Args(output, programs, properties...), nil
}

// outputOf returns where a job writes, and the job as it must be to write there.
func (r *Runner) outputOf(job *driver.Job) (string, *driver.Job) {
	if job.Output != "" {
		return job.Output, job
	}
	return r.scratch.NewPath("output"), job.ForReading()
}

// Run implements driver.Runner.
func (r *Runner) Run(
	ctx context.Context, planned *driver.Job, check func(driver.Outcome) error,
) (outcome driver.Outcome, err error) {
	output, planned := r.outputOf(planned)
	if outcome.Folder, err = filepath.Abs(output); err != nil {
		return outcome, err
	}
	// Hadoop too may skip a combiner. Ours saves a network's work, and here there is none.
	properties := []string{driver.Supervised, jobconf.CombinerRunsProperty + "=" + string(jobconf.Never)}
	if planned.Broadcast {
		outcome.Matches = r.scratch.Path
		properties = append(properties, join.MatchesProperty+"="+outcome.Matches)
	}
	args, err := r.args(planned, outcome.Folder, properties...)
	if err != nil {
		return outcome, err
	}
	job, err := jobconf.Parse(args)
	if err != nil {
		return outcome, err
	}
	job.Output.Dir = outcome.Folder // a ${…} in it is not a property
	_, err = runWatched(ctx, job, engine.Options{Terse: true, Tidy: true, Finish: func(result engine.Result) error {
		outcome.Counters, outcome.Rows = result.Counters[report.CounterGroup], result.Records
		outcome.Parts, outcome.Splits = result.Parts, result.Splits
		if err := check(outcome); err != nil || planned.Output == "" {
			return err
		}
		return describe(outcome.Folder, planned)
	}})
	return outcome, operatorError(err)
}

func describe(output string, job *driver.Job) error {
	for _, file := range job.Files() {
		if err := os.WriteFile(filepath.Join(output, file.Name), file.Content, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// operatorError ends with what our own mapper or reducer said, and tells the verb its exit status.
func operatorError(err error) error {
	task, ok := errors.AsType[*engine.TaskError](err)
	if !ok {
		return err
	}
	exit, ok := errors.AsType[*engine.ExitError](task.Cause)
	if !ok || exit.Status < 0 || task.Stderr == "" {
		return err
	}
	return &driver.TaskError{Status: exit.Status, Err: fmt.Errorf("%s failed: %w\n%s", task.Task, exit, task.Stderr)}
}

// Script implements driver.Runner.
func (r *Runner) Script(ctx context.Context, planned *driver.Job) (string, error) {
	output, job := r.outputOf(planned)
	args, err := r.args(job, output)
	if err != nil {
		return "", err
	}
	if r.Instead != nil {
		return output, r.Instead(ctx, args)
	}
	r.scratch.Add(command.ForShell(append([]string{Self()}, args...)...))
	switch {
	case job.Output != "":
		for _, file := range job.Files() {
			r.scratch.Add(scratch.PrintLines(file.Content) + " > " + command.ForShell(filepath.Join(output, file.Name)))
		}
	case !job.Temporary:
		r.scratch.Add(job.PrintSteps("cat " + command.ForShell(output) + "/part-*")...)
	}
	return output, nil
}

// Self is how a shell can call this program.
func Self() string {
	self, err := os.Executable()
	if err != nil {
		return "localrun"
	}
	if onPath, err := exec.LookPath("localrun"); err == nil {
		if target, _ := filepath.EvalSymlinks(onPath); target == self {
			return "localrun"
		}
	}
	return self
}
