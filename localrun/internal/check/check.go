// Package check runs a job in several ways that Hadoop may choose, to find out
// whether its answer depends on luck.
package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"relstream/internal/base/command"
	"relstream/internal/base/streamargs"
	"relstream/localrun/internal/engine"
	"relstream/localrun/internal/jobconf"
	"relstream/localrun/internal/local"
)

// statusDiffers is the exit status for a job whose result varies.
const statusDiffers = 2

// A checker runs one job's variants.
type checker struct {
	args    []string
	verb    []string // the command line that planned the job, or nil
	scratch string
	runs    int
}

// Run checks the job of a Streaming command line. Its output folder is not touched.
func Run(ctx context.Context, args []string) error { return RunPlanned(ctx, nil, args) }

// RunPlanned is Run for the job that a verb's command line has planned.
func RunPlanned(ctx context.Context, verb, args []string) (err error) {
	if options, err := streamargs.Parse(args); err == nil && !options.Has("output") {
		args = append(slices.Clone(args), "-output", "out")
	}
	job, err := jobconf.Parse(args)
	if err != nil {
		return err
	}
	for _, note := range job.Notes {
		say("note: %s", note)
	}
	c := &checker{args: args, verb: verb}
	if c.scratch, err = os.MkdirTemp("", "localrun-check-"); err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, os.RemoveAll(c.scratch)) }()
	first := baseline(job)
	want, err := c.run(ctx, first)
	if err != nil {
		return err
	}
	variants, err := variantsOf(job, first, want)
	if err != nil {
		return err
	}
	for _, v := range variants {
		if err := c.compare(ctx, first, want, v); err != nil {
			return err
		}
		say("same result with %s", v.description)
	}
	say("ok: the same %d lines in all %d runs", want.Records, c.runs)
	return nil
}

func say(format string, args ...any) { fmt.Fprintf(os.Stderr, "localrun check: "+format+"\n", args...) }

// argsFor puts a variant's properties last among the generic options, where they win.
func (c *checker) argsFor(v variant) []string {
	return slices.Insert(slices.Clone(c.args), streamargs.CountGeneric(c.args), v.flags()...)
}

// repeat returns a command that runs a variant. A verb must plan its job again, as its stage's file will be gone.
func (c *checker) repeat(v variant) string {
	args := c.argsFor(v)
	if c.verb != nil {
		endOfFlags := slices.Index(slices.Concat(c.verb, []string{"--"}), "--")
		args = slices.Insert(slices.Clone(c.verb), endOfFlags, v.flags()...)
	}
	return command.ForShell(append([]string{local.Self()}, args...)...)
}

func (c *checker) run(ctx context.Context, v variant) (engine.Result, error) {
	job, err := jobconf.Parse(c.argsFor(v))
	if err != nil {
		return engine.Result{}, err
	}
	c.runs++
	if job.Output.Dir, err = filepath.Abs(filepath.Join(c.scratch, strconv.Itoa(c.runs))); err != nil {
		return engine.Result{}, err
	}
	return engine.Run(ctx, job, engine.Options{Stderr: io.Discard})
}

func (c *checker) compare(ctx context.Context, first variant, want engine.Result, v variant) error {
	got, err := c.run(ctx, v)
	var evidence string
	if _, failed := errors.AsType[*engine.TaskError](err); failed {
		evidence = "The job failed: " + err.Error()
	} else if err != nil {
		return err
	} else if evidence, err = difference(ctx, want.Parts, got.Parts); err != nil {
		return err
	} else if evidence == "" {
		return os.RemoveAll(filepath.Join(c.scratch, strconv.Itoa(c.runs)))
	}
	return command.WithStatus(statusDiffers, errors.New(strings.Join([]string{
		"the result differs with " + v.description + ".",
		v.assumption,
		evidence,
		"To repeat this run:", "  " + c.repeat(v),
		"To repeat the first, with which it was compared:", "  " + c.repeat(first),
	}, "\n")))
}
