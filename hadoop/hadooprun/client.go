package main

import (
	"cmp"
	"context"
	_ "embed"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"relstream/internal/base/scratch"
	"relstream/internal/client/driver"
	"relstream/internal/format/pack"
)

// A client runs the user's hadoop command, so that what it prints can be relied on.
type client struct {
	install
	generic []string // the user's generic options, which every command needs
	dryRun  bool
	local   *scratch.Folder
	remote  remoteScratch
	// leftovers are what failed jobs may have left on Hadoop's file system. They are removed together.
	leftovers []string

	// Local files: the logging configuration, and one line that shows where a command's output for an argument starts.
	logging, marker string
	// isLocalFS is set once a listing has shown that the default file system is this machine's.
	isLocalFS bool
}

//go:embed log4j.properties
var logConfiguration []byte

// start checks that Hadoop is there, unless this is a dry run, and writes the files that its commands need.
func (c *client) start(local *scratch.Folder, dryRun bool) error {
	c.local, c.dryRun = local, dryRun
	c.logging = filepath.Join(local.Path, "log4j.properties")
	c.marker = filepath.Join(local.Path, local.NewName("marker"))
	if err := os.WriteFile(c.logging, logConfiguration, 0o600); err != nil {
		return err
	}
	if err := os.WriteFile(c.marker, []byte(pack.Marker(local.Marker).Line("")), 0o600); err != nil || dryRun {
		return err
	}
	if _, err := c.hadoop(); err != nil {
		return err
	}
	_, err := c.jar()
	return err
}

// withGeneric is one of hadoop's commands with the user's generic options, and then args.
func (c *client) withGeneric(subcommand string, args ...string) []string {
	return slices.Concat([]string{subcommand}, c.generic, args)
}

// command prepares one of Hadoop's programs, in a process group of its own so
// that Ctrl-C reaches us alone and we can end it in good order.
func (c *client) command(ctx context.Context, program string, args ...string) (*exec.Cmd, error) {
	path, err := c.hadoop()
	if err != nil {
		return nil, err
	}
	if program != "hadoop" { // beside it, or else on PATH
		beside, _ := exec.LookPath(filepath.Join(filepath.Dir(path), program))
		path = cmp.Or(beside, program)
	}
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Env, cmd.SysProcAttr, cmd.WaitDelay = c.environment(args[0]), ownGroup(), lastWords
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	return cmd, nil
}

// lastWords is how long a command that was told to stop may take.
const lastWords = 10 * time.Second

// javaOptions is the variable whose options a JVM takes last, whatever a site's scripts give it.
const javaOptions = "_JAVA_OPTIONS"

// environment pins the locale and the logging, since figures are read from what Hadoop prints for people.
func (c *client) environment(subcommand string) []string {
	options := []string{
		os.Getenv(javaOptions),
		"-Dlog4j.configuration=file:" + driver.EscapeURI(c.logging), "-Dhadoop.root.logger=INFO,console",
		"-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8", "-Dstderr.encoding=UTF-8",
	}
	for _, use := range []string{"", ".format"} {
		for _, part := range []string{"language%=en", "country%=US", "script%=", "variant%=", "extensions%="} {
			options = append(options, "-Duser."+strings.Replace(part, "%", use, 1))
		}
	}
	if subcommand == "fs" {
		options = append(options, "-Duser.timezone=UTC")
	}
	env := append(os.Environ(), "HADOOP_ROOT_LOGGER=INFO,console", javaOptions+"="+strings.Join(options, " "))
	if runtime.GOOS == "linux" && !localeIsUTF8() { // Java would mangle paths that are not ASCII
		env = append(env, "LC_ALL=C.UTF-8")
	}
	return env
}

// localeIsUTF8 asks the system, as the locale that the variables name may not be installed.
var localeIsUTF8 = sync.OnceValue(func() bool {
	charset, err := exec.Command("locale", "charmap").Output()
	return err == nil && string(charset) == "UTF-8\n"
})

// isPinning reports whether a line of the log is there only because of the pinned environment.
func isPinning(line string) bool {
	return strings.HasPrefix(line, "Picked up "+javaOptions) ||
		strings.Contains(line, " DEBUG mapreduce.JobSubmitter: ")
}

// forCleanup returns a context for what must be done even after Ctrl-C.
func forCleanup(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), 2*time.Minute)
}

// lastLines returns the end of what a command printed, without stack traces and other noise.
func lastLines(text string, n int) string {
	lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool {
		return strings.TrimSpace(line) == "" || strings.HasPrefix(line, "\tat ") || isPinning(line)
	})
	return strings.Join(lines[max(len(lines)-n, 0):], "\n")
}
