package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"relstream/internal/codec"
	"relstream/internal/command"
	"relstream/internal/streamargs"
	"relstream/internal/verb"
)

// withProperties is one of hadoop's commands with the user's -D settings, and then args.
func (h *install) withProperties(subcommand string, args ...string) []string {
	all := []string{subcommand}
	for _, property := range h.properties {
		all = append(all, "-D", property)
	}
	return append(all, args...)
}

// fsLine is a hadoop fs command for a shell.
func (h *install) fsLine(args ...string) string {
	return h.shellName() + " " + command.ForShell(h.withProperties("fs", args...)...)
}

// literal writes a path so that hadoop fs takes it as no glob and no option.
func literal(path string) string { return streamargs.NotAnOption(streamargs.EscapeGlob(path)) }

// fs runs hadoop fs and returns what it printed.
func (h *install) fs(ctx context.Context, args ...string) ([]byte, error) {
	r, err := h.startFS(ctx, args...)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r)
}

func (h *install) startFS(ctx context.Context, args ...string) (*fsOutput, error) {
	ctx, stop := context.WithCancel(ctx)
	r := &fsOutput{ctx: ctx, stop: stop, args: args}
	var err error
	if r.cmd, err = h.command(ctx, "hadoop", h.withProperties("fs", args...)...); err == nil {
		r.cmd.Stderr = &r.stderr
		r.stdout, err = r.cmd.StdoutPipe()
	}
	if err == nil {
		err = r.cmd.Start()
	}
	if err != nil {
		stop()
		return nil, err
	}
	return r, nil
}

// An fsOutput is the stdout of hadoop fs. It ends in an error if the command fails.
type fsOutput struct {
	ctx    context.Context
	stop   context.CancelFunc
	args   []string
	cmd    *exec.Cmd
	stdout io.ReadCloser
	stderr bytes.Buffer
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
	case strings.Contains(r.stderr.String(), "No such file or directory") && r.args[0] == "-ls":
		return fs.ErrNotExist
	default:
		return fmt.Errorf("hadoop fs %s failed: %s", strings.Join(r.args, " "), cmp.Or(lastLines(r.stderr.String(), 5), err.Error()))
	}
}

// Close ends the command if it is still printing.
func (r *fsOutput) Close() error {
	if r.stop(); r.end == nil {
		_ = r.stdout.Close()
		_ = r.cmd.Wait() // it was told to stop
	}
	return nil
}

func lastLines(text string, n int) string {
	lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool {
		return strings.TrimSpace(line) == "" || strings.HasPrefix(line, "\tat ") || strings.Contains(line, "NativeCodeLoader")
	})
	return strings.Join(lines[max(len(lines)-n, 0):], "\n")
}

// Owner and group may be empty or hold blanks, so the size is found by the date that follows it.
var listed = regexp.MustCompile(`(?m)^([-dl])[-rwxsStT]{9}.*?\s(\d+) (\d{4}-\d\d-\d\d \d\d:\d\d) (.+)$`)

// List implements verb.Remote.
func (h *install) List(ctx context.Context, name string, glob bool) ([]verb.File, error) {
	pattern, fixed := literal(name), components(name)
	if glob && strings.Contains(name, "**") {
		return nil, fmt.Errorf("%s: to Hadoop ** is only *; name the folder, which is read with all that is beneath it", name)
	} else if glob {
		pattern = streamargs.NotAnOption(name)
		fixed = fixed[:max(slices.IndexFunc(fixed, streamargs.IsGlob), 0)]
	}
	out, err := h.fs(ctx, "-ls", "-R", pattern)
	var files []verb.File
	for _, m := range listed.FindAllStringSubmatch(string(out), -1) {
		size, _ := strconv.ParseInt(m[2], 10, 64) // the pattern admits only digits
		parts := components(m[4])
		files = append(files, verb.File{
			Path: m[4], Below: path.Join(parts[min(len(fixed), len(parts)):]...),
			Size: size, Modified: m[3], Folder: m[1] == "d", Remote: true,
		})
	}
	return files, err
}

// components cuts a path at its slashes, leaving out a URI's scheme and authority.
func components(name string) []string {
	if scheme := streamargs.Scheme(name); scheme != "" {
		if name = name[len(scheme)+1:]; strings.HasPrefix(name, "//") {
			_, name, _ = strings.Cut(name[2:], "/")
		}
	}
	return slices.DeleteFunc(strings.Split(path.Clean(name), "/"), func(part string) bool { return part == "" || part == "." })
}

func catArgs(name string) []string {
	if !codec.Of(name).Readable() {
		return []string{"-text", literal(name)}
	}
	return []string{"-cat", literal(name)}
}

// Open implements verb.Remote.
func (h *install) Open(ctx context.Context, name string) (io.ReadCloser, error) {
	return h.startFS(ctx, catArgs(name)...)
}

// Cat implements verb.Remote.
func (h *install) Cat(name string) string { return h.fsLine(catArgs(name)...) }
