package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"

	"relstream/internal/base/command"
	"relstream/internal/base/streamargs"
)

// fsLine is a hadoop fs command for a shell.
func (c *client) fsLine(args ...string) string {
	return c.shellName() + " " + command.ForShell(c.withGeneric("fs", args...)...)
}

// literal writes a path so that hadoop fs takes it as no glob and no option.
func literal(path string) string { return streamargs.NotAnOption(streamargs.EscapeGlob(path)) }

// localFile writes an absolute path on this machine for hadoop fs.
func localFile(path string) string { return "file://" + streamargs.EscapeGlob(path) }

// fs runs hadoop fs and returns what it printed.
func (c *client) fs(ctx context.Context, args ...string) ([]byte, error) {
	r, err := c.startFS(ctx, args...)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r)
}

func removal(paths ...string) []string {
	args := []string{"-rm", "-r", "-f", "-skipTrash"}
	for _, path := range paths {
		args = append(args, literal(path))
	}
	return args
}

// remove removes those of some paths that exist, even after Ctrl-C.
func (c *client) remove(ctx context.Context, paths ...string) error {
	if len(paths) == 0 {
		return nil
	}
	ctx, cancel := forCleanup(ctx)
	defer cancel()
	_, err := c.fs(ctx, removal(paths...)...)
	return err
}

// Home implements catalog.Remote. No command prints it, but the complaint about a file in an absent folder does.
func (c *client) Home(ctx context.Context) (streamargs.Location, error) {
	absent := c.local.NewName("absent") + "/file"
	_, err := c.fs(ctx, "-touchz", absent)
	full := regexp.MustCompile("`([a-z][^`]*:/[^`]*)/" + absent).FindStringSubmatch(fmt.Sprint(err))
	if full == nil {
		return streamargs.Location{}, fmt.Errorf("cannot tell where your home on Hadoop's file system is: %w", err)
	}
	home, err := url.PathUnescape(full[1])
	return streamargs.Locate(home), err
}

// sideBySide runs some tasks, a few at a time, and returns the first error among them.
func sideBySide(tasks ...func() error) error {
	const most = 4
	errs, running := make([]error, len(tasks)), make(chan struct{}, most)
	var all sync.WaitGroup
	for i, task := range tasks {
		running <- struct{}{}
		all.Go(func() {
			errs[i] = task()
			<-running
		})
	}
	all.Wait()
	return cmp.Or(errs...)
}

func (c *client) startFS(ctx context.Context, args ...string) (*fsOutput, error) {
	stderr, err := os.CreateTemp(c.local.Path, "stderr-")
	if err != nil {
		return nil, err
	}
	defer stderr.Close()
	ctx, stop := context.WithCancel(ctx)
	r := &fsOutput{ctx: ctx, stop: stop, action: args[slices.IndexFunc(args, isAction)], stderr: stderr.Name()}
	if r.cmd, err = c.command(ctx, "hadoop", c.withGeneric("fs", args...)...); err == nil {
		r.stdout, err = r.cmd.StdoutPipe()
	}
	if err == nil {
		r.cmd.Stderr = stderr
		if r.action == "-ls" { // a listing's complaints are told apart by their place in it
			r.cmd.Stderr = r.cmd.Stdout
		}
		err = r.cmd.Start()
	}
	if err != nil {
		defer stop()
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	return r, nil
}

func isAction(arg string) bool { return strings.HasPrefix(arg, "-") && arg != "-D" }

// An fsOutput is the stdout of hadoop fs. It ends in an error if the command fails.
type fsOutput struct {
	ctx    context.Context
	stop   context.CancelFunc
	action string
	cmd    *exec.Cmd
	stdout io.ReadCloser
	stderr string // a file, so that it is never behind stdout
	end    error
}

func (r *fsOutput) Read(p []byte) (int, error) {
	if r.end != nil {
		return 0, r.end
	}
	n, err := r.stdout.Read(p)
	if errors.Is(err, io.EOF) {
		r.end = cmp.Or(r.wait(), err)
		return n, r.end
	}
	return n, err
}

func (r *fsOutput) wait() error {
	switch err := r.cmd.Wait(); {
	case err == nil:
		return nil
	case r.ctx.Err() != nil:
		return context.Cause(r.ctx)
	default:
		return r.failure(cmp.Or(lastLines(r.said(), 5), err.Error()))
	}
}

// said returns the command's stderr so far.
func (r *fsOutput) said() string {
	text, _ := os.ReadFile(r.stderr) // we made it
	return string(text)
}

// complaint returns an error if a command that is still running has passed over a file.
func (r *fsOutput) complaint() error {
	for line := range strings.Lines(r.said()) {
		if strings.HasPrefix(line, r.action[1:]+": ") {
			return r.failure(strings.TrimSpace(line))
		}
	}
	return nil
}

func (r *fsOutput) failure(why string) error {
	return fmt.Errorf("hadoop fs %s failed: %s", r.action, why)
}

// Close ends the command if it is still printing.
func (r *fsOutput) Close() error {
	if r.stop(); r.end == nil {
		_ = r.stdout.Close()
		_ = r.cmd.Wait() // it was told to stop
		r.end = io.EOF
	}
	return nil
}

func isNotFound(err error) bool { return err != nil && strings.Contains(err.Error(), notFound) }
