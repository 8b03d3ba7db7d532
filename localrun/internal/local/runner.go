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
	"relstream/internal/base/scratch"
	"relstream/internal/base/streamargs"
	"relstream/internal/client/binaries"
	"relstream/internal/client/verb"
	"relstream/internal/task/join"
	"relstream/internal/task/operator"
	"relstream/localrun/internal/engine"
	"relstream/localrun/internal/jobconf"
)

// A Runner runs verbs on the engine.
type Runner struct {
	// Instead, if set, is given the planned command line, and nothing else is run or printed.
	Instead func(ctx context.Context, args []string) error

	session *verb.Session
	memory  int
}

// Flags implements verb.Runner.
func (r *Runner) Flags() []cli.Flag {
	return []cli.Flag{command.Size(&r.memory, "memory", "the whole job's memory budget, a `SIZE` such as 64M or 2G (default 512M)")}
}

// Start implements verb.Runner.
func (r *Runner) Start(_ context.Context, s *verb.Session) error {
	r.session = s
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

// Close implements verb.Runner.
func (r *Runner) Close() error { return nil }

// Remote implements verb.Runner.
func (r *Runner) Remote() verb.Remote { return nil }

// Place implements verb.Runner.
func (r *Runner) Place(_ context.Context, files []verb.File, _ bool) (paths []string, err error) {
	paths = make([]string, len(files))
	for i := 0; i < len(files) && err == nil; i++ {
		paths[i], err = filepath.Abs(files[i].Path)
	}
	return paths, err
}

// minSplit is the least input that repays starting another process.
const minSplit = 4 << 20

// Capacity implements verb.Runner: one split and one reducer for each core.
func (r *Runner) Capacity(inputSize int64) verb.Capacity {
	tasks := int(min(inputSize/minSplit, math.MaxInt32))
	memory := cmp.Or(r.memory, jobconf.DefaultMemory)
	c := verb.Capacity{Reducers: engine.NewBudget(memory, 0, tasks).Workers}
	if r.session.SplitsChosen() {
		tasks = math.MaxInt32
	}
	c.Broadcast = int64(engine.NewBudget(memory, verb.BroadcastShare, tasks).Task)
	if inputSize > minSplit {
		c.Properties = []string{"mapreduce.job.maps=" + strconv.Itoa(c.Reducers), "fs.local.block.size=" + strconv.FormatInt(inputSize, 10)}
	}
	return c
}

func (r *Runner) args(job *verb.Job, output string, properties ...string) ([]string, error) {
	var programs []verb.Shipped
	for _, name := range job.Programs() {
		path, err := binaries.Local(name)
		if err != nil {
			return nil, err
		}
		programs = append(programs, verb.Shipped{Path: path, Name: name})
	}
	if r.memory != 0 {
		properties = append(properties, jobconf.MemoryProperty+"="+strconv.Itoa(r.memory))
	}
	if job.MapperShare != 0 {
		properties = append(properties, jobconf.ChildPercentProperty+"="+strconv.Itoa(job.MapperShare))
	}
	return job.Args(output, programs, properties...), nil
}

// Run implements verb.Runner.
func (r *Runner) Run(ctx context.Context, planned *verb.Job, check func(verb.Outcome) error) (outcome verb.Outcome, err error) {
	temp := r.session.Scratch.Path
	if planned.Output == "" {
		planned = planned.ForReading()
	}
	output, err := filepath.Abs(cmp.Or(planned.Output, filepath.Join(temp, "result")))
	if err != nil {
		return outcome, err
	}
	// Hadoop too may skip a combiner. Ours saves a network's work, and here there is none.
	properties := []string{verb.Supervised, jobconf.CombinerRunsProperty + "=" + string(jobconf.Never)}
	if planned.Broadcast {
		outcome.Matches, properties = temp, append(properties, join.MatchesProperty+"="+temp)
	}
	args, err := r.args(planned, output, properties...)
	if err != nil {
		return outcome, err
	}
	job, err := jobconf.Parse(args)
	if err != nil {
		return outcome, err
	}
	job.Output.Dir = output // a ${…} in it is not a property
	_, err = runWatched(ctx, job, engine.Options{Terse: true, Tidy: true, Finish: func(result engine.Result) error {
		outcome.Counters, outcome.Rows = result.Counters[operator.CounterGroup], result.Records
		outcome.Parts, outcome.Splits = result.Parts, result.Splits
		if err := check(outcome); err != nil {
			return err
		}
		for _, file := range planned.Files() {
			if err := os.WriteFile(filepath.Join(output, file.Name), file.Content, 0o666); err != nil {
				return err
			}
		}
		return nil
	}})
	return outcome, operatorError(err)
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
	return &verb.TaskError{Status: exit.Status, Err: fmt.Errorf("%s failed: %w\n%s", task.Task, exit, task.Stderr)}
}

// Prepare implements verb.Runner.
func (r *Runner) Prepare(ctx context.Context, job *verb.Job) (verb.Shipped, error) {
	output := r.session.Scratch.NewPath("output")
	part := verb.Shipped{Path: filepath.Join(output, verb.OnlyPart)}
	args, err := r.args(job.ForReading(), output)
	if err != nil {
		return part, err
	}
	if r.session.DryRun {
		r.session.Scratch.Add(shellLine(args))
		return part, nil
	}
	parsed, err := jobconf.Parse(args)
	if err == nil {
		_, err = runWatched(ctx, parsed, engine.Options{Terse: true, Tidy: true})
	}
	return part, operatorError(err)
}

// Script implements verb.Runner.
func (r *Runner) Script(ctx context.Context, job *verb.Job) error {
	script, output := r.session.Scratch, job.Output
	if output == "" {
		job, output = job.ForReading(), script.NewPath("output")
	}
	args, err := r.args(job, output)
	if err != nil {
		return err
	}
	if r.Instead != nil {
		return r.Instead(ctx, args)
	}
	script.Add(shellLine(args))
	if job.Output == "" {
		script.Add(job.PrintSteps("cat " + command.ForShell(output) + "/part-*")...)
		return nil
	}
	for _, file := range job.Files() {
		script.Add(scratch.PrintLines(file.Content) + " > " + command.ForShell(filepath.Join(output, file.Name)))
	}
	return nil
}

func shellLine(args []string) string { return command.ForShell(append([]string{Self()}, args...)...) }

// Self is how a shell can call this program.
func Self() string {
	self, err1 := os.Executable()
	onPath, err2 := exec.LookPath("localrun")
	if target, _ := filepath.EvalSymlinks(onPath); err1 != nil || err2 == nil && target == self {
		return "localrun"
	}
	return self
}
