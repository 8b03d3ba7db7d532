package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/urfave/cli/v2"

	"relstream/internal/base/command"
	"relstream/internal/base/report"
	"relstream/internal/base/scratch"
	"relstream/internal/client/driver"
	"relstream/internal/format/folder"
	"relstream/internal/query/catalog"
	"relstream/internal/task/stage"
)

// A runner runs verbs on Hadoop.
type runner struct {
	client
	settings   *driver.Settings
	containers *containers
}

// Flags implements driver.Runner.
func (r *runner) Flags() []cli.Flag { return r.flags() }

// expandable matches a reference that Hadoop might replace; the names of its properties all have dots.
var expandable = regexp.MustCompile(`\$\{[^}]*\.[^}]*\}`)

// Start implements driver.Runner.
func (r *runner) Start(s *driver.Settings, folder *scratch.Folder) (err error) {
	r.settings = s
	for _, property := range s.Properties {
		r.generic = append(r.generic, "-D", property)
	}
	if reference := expandable.FindString(s.Output); reference != "" {
		return fmt.Errorf("-o %s: Hadoop would read %s as a property; choose another name", s.Output, reference)
	}
	if r.containers, err = newContainers(s); err != nil {
		return err
	}
	return r.start(folder, s.DryRun)
}

// Close implements driver.Runner.
func (r *runner) Close() error { return r.cleanUp(context.Background()) }

// Remote implements driver.Runner.
func (r *runner) Remote() catalog.Remote { return &r.client }

// Place implements driver.Runner.
func (r *runner) Place(_ context.Context, files []catalog.File, onlyHere bool) (paths []string, err error) {
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	switch {
	case !onlyHere && r.dryRun:
		say("%s is a local file; the command expects it at the same path on Hadoop's file system", paths[0])
		return paths, nil
	case !onlyHere && r.isLocalFS:
		for i := 0; i < len(paths) && err == nil; i++ {
			paths[i], err = filepath.Abs(paths[i])
		}
		return paths, err
	}
	return r.upload(paths)
}

const (
	// bytesPerReducer is how much input one reducer is given by default.
	bytesPerReducer = 1 << 30
	// minSplit is the least input that repays starting another task. By default, Hadoop splits even a few bytes.
	minSplit = 16 << 20
)

// Capacity implements driver.Runner.
func (r *runner) Capacity(inputSize int64) driver.Capacity {
	reducers := int(min(inputSize/bytesPerReducer+1, 999))
	c := driver.Capacity{Reducers: reducers, Broadcast: int64(r.containers.budget) << 20}
	if inputSize < minSplit {
		c.Properties = []string{"mapreduce.job.maps=1"}
	}
	return c
}

// Run implements driver.Runner.
func (r *runner) Run(
	ctx context.Context, planned *driver.Job, check func(driver.Outcome) error,
) (driver.Outcome, error) {
	var outcome driver.Outcome
	job, output := planned.With(driver.Supervised), planned.Output
	if output == "" {
		job, output = job.ForReading(), r.newRemotePath("output")
		outcome.Marked = job.Reducers == 0 && !job.Temporary
		if outcome.Marked {
			job = job.With(stage.MarkProperty + "=true")
		}
	}
	outcome.Folder = output
	s, err := r.submit(ctx, job, output)
	if err != nil {
		return outcome, err
	}
	for _, message := range s.messages {
		fmt.Fprintln(os.Stderr, message)
	}
	err = s.fill(&outcome)
	outcome.Retried = s.isRerun || s.counters.lostAttempts(mapPhase)
	switch {
	case planned.Output != "" && err == nil:
		return outcome, r.finish(ctx, planned, check(outcome))
	case planned.Output != "":
		return outcome, r.finish(ctx, planned, err)
	case err != nil:
		return outcome, err
	case planned.Temporary:
		return outcome, check(outcome)
	}
	var parts []string
	err = sideBySide(
		func() error { return check(outcome) },
		func() (err error) {
			parts, err = r.download(ctx, output)
			return err
		})
	outcome.Parts = parts
	return outcome, err
}

// submit runs a job, again with larger containers if it needs them. If it fails, it leaves no output.
func (r *runner) submit(ctx context.Context, job *driver.Job, output string) (*submission, error) {
	for isRerun := false; ; isRerun = true {
		s, err := r.submitOnce(ctx, job, output)
		s.isRerun = isRerun
		if err == nil {
			return s, nil
		}
		if s.submitted && !s.mayRun { // so the folder is the job's own, since Hadoop refuses one that exists
			r.discard(ctx, output)
		}
		if ctx.Err() != nil || s.mayRun {
			return nil, err
		}
		heap := r.containers.larger(&s.jobLog)
		if heap == 0 {
			err = r.containers.explain(err, &s.jobLog, isRerun)
			return nil, &driver.TaskError{Status: s.replanStatus(job), Err: err}
		}
		say("a %s task ran out of memory, as it does on a very long line; running again with a heap of %d MiB",
			s.failedPhase(), heap)
		r.containers.heaps[s.failedPhase()] = heap
	}
}

func (r *runner) submitOnce(ctx context.Context, job *driver.Job, output string) (*submission, error) {
	s := &submission{client: &r.client, reduces: job.Reducers > 0, afterMaps: job.AfterMaps}
	s.givesUp = func() bool { // other ways of running out of memory may pass, and so are left to Hadoop's retries
		hasLongLine := slices.Contains(s.statuses, statusNoHeap)
		return s.replanStatus(job) != 0 || hasLongLine && r.containers.larger(&s.jobLog) != 0
	}
	if err := r.removeLeftovers(ctx); err != nil { // of an earlier try
		return s, err
	}
	if err := r.finishUploads(ctx); err != nil {
		return s, err
	}
	if output != job.Output {
		r.remote.mayExist = true
		if !r.remote.isPrivate {
			job = job.With(privateUmask)
		}
	}
	args, err := r.args(job, output, s)
	if err != nil {
		return s, err
	}
	return s, s.run(ctx, args)
}

// replanStatus returns the status of a failed task on which the verb will run the job again, or 0.
func (l *jobLog) replanStatus(job *driver.Job) int {
	for _, status := range job.Replans {
		if slices.Contains(l.statuses, status) {
			return status
		}
	}
	return 0
}

func (s *submission) fill(o *driver.Outcome) (err error) {
	written := "Reduce output records"
	if !s.reduces {
		written = "Map output records"
	}
	if o.Rows, err = s.counters.framework(written); err == nil && s.splits == 0 {
		err = errors.New("Hadoop did not say how many splits it had")
	}
	if err != nil {
		return fmt.Errorf("the job ended, but its result cannot be checked: %w", err)
	}
	o.Counters, o.Splits = s.counters.groups[report.CounterGroup], s.splits
	if o.Marked {
		o.Rows -= int64(s.splits)
	}
	return nil
}

// Script implements driver.Runner.
func (r *runner) Script(ctx context.Context, job *driver.Job) (string, error) {
	if job.Output == "" {
		output := r.newRemotePath("output")
		err := r.addToScript(ctx, job.ForReading(), output)
		if !job.Temporary {
			r.local.Add(job.PrintSteps(r.fsLine("-cat", output+"/part-*"))...)
		}
		return output, err
	}
	err := r.addToScript(ctx, job, job.Output)
	within := job.Output + "/"
	for _, file := range job.Files() {
		r.local.Add(scratch.PrintLines(file.Content) + " | " + r.fsLine("-put", "-", literal(within+file.Name)))
	}
	r.local.Add(r.fsLine("-touchz", literal(within+folder.SuccessFile)))
	return job.Output, err
}

func (r *runner) addToScript(ctx context.Context, job *driver.Job, output string) error {
	if err := r.finishUploads(ctx); err != nil {
		return err
	}
	args, err := r.args(job, output, nil)
	r.local.Add(r.jarCommand() + " " + command.ForShell(args...))
	return err
}
