package endtoend

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"relstream/internal/format/codec"
)

var (
	root, _ = filepath.Abs("../../..")
	bin     = os.Getenv("RELSTREAM_BIN")
	inCI    = os.Getenv("CI") != "" // where everything is installed, so that what is missing is a failure
)

// builds is where the tests put the binaries that they build.
var builds string

// build compiles some packages into a new folder, and returns that.
func build(name, tags string, packages ...string) string {
	dir := filepath.Join(builds, name)
	flags := []string{"build", "-ldflags=-s -w", "-tags=urfave_cli_no_docs," + tags, "-o", dir + "/"}
	cmd := exec.Command("go", append(flags, packages...)...)
	cmd.Dir, cmd.Env = root, append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, out))
	}
	return dir
}

func TestMain(m *testing.M) {
	var err error
	if builds, err = os.MkdirTemp("", "relstream-bin-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(builds)
	if bin == "" {
		bin = build("bin", "", "./...")
	}
	if err := os.Setenv("PATH", bin+":"+os.Getenv("PATH")); err != nil {
		panic(err)
	}
	m.Run()
}

// tb is what testing.T and rapid.T have in common.
type tb interface {
	Helper()
	Fatalf(format string, args ...any)
	Errorf(format string, args ...any)
	Logf(format string, args ...any)
}

func must(t tb, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// A folder is where commands run.
type folder struct {
	t     tb
	path  string
	env   []string
	stdin string
}

func newFolder(t *testing.T) folder {
	return folder{t: t, path: t.TempDir()}
}

func (f folder) at(name string) string { return filepath.Join(f.path, name) }

func (f folder) write(name, text string) {
	f.t.Helper()
	must(f.t, os.MkdirAll(filepath.Dir(f.at(name)), 0o777))
	must(f.t, os.WriteFile(f.at(name), []byte(text), 0o777))
}

// read returns a file's text, decompressed.
func (f folder) read(name string) string {
	f.t.Helper()
	file, err := codec.Open(f.at(name))
	must(f.t, err)
	defer file.Close()
	text, err := io.ReadAll(file)
	must(f.t, err)
	return string(text)
}

func (f folder) exists(name string) bool {
	_, err := os.Lstat(f.at(name))
	return err == nil
}

// files returns the texts of a folder's files by name, less Hadoop's checksums.
func (f folder) files(name string) map[string]string {
	f.t.Helper()
	entries, err := os.ReadDir(f.at(name))
	must(f.t, err)
	files := map[string]string{}
	for _, entry := range entries {
		if entry.IsDir() {
			files[entry.Name()+"/"] = ""
		} else if !strings.HasSuffix(entry.Name(), ".crc") {
			files[entry.Name()] = f.read(filepath.Join(name, entry.Name()))
		}
	}
	return files
}

// parts returns the lines of an output folder's parts, in name order.
func (f folder) parts(name string) []string {
	f.t.Helper()
	entries, err := os.ReadDir(f.at(name))
	must(f.t, err)
	var all []string
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "part-") {
			all = append(all, lines(f.read(filepath.Join(name, entry.Name())))...)
		}
	}
	return all
}

func (f folder) with(env ...string) folder {
	f.env = slices.Concat(f.env, env)
	return f
}

func (f folder) feeding(stdin string) folder {
	f.stdin = stdin
	return f
}

type result struct {
	argv           []string
	stdout, stderr string
	status         int
}

func (r result) String() string {
	endOfStderr := r.stderr[max(len(r.stderr)-6000, 0):]
	return fmt.Sprintf("%q: status %d\nstdout: %.2000s\nstderr: %s", r.argv, r.status, r.stdout, endOfStderr)
}

func (f folder) command(ctx context.Context, argv ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdin = f.path, append(os.Environ(), f.env...), strings.NewReader(f.stdin)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 30 * time.Second
	return cmd
}

// try runs a command. The time limit is only there to end a deadlock.
func (f folder) try(argv ...string) result {
	f.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 8*time.Minute)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := f.command(ctx, argv...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		must(f.t, err)
	}
	must(f.t, ctx.Err())
	return result{argv, stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// run runs a command that must succeed.
func (f folder) run(argv ...string) result {
	f.t.Helper()
	r := f.try(argv...)
	if r.status != 0 {
		f.t.Fatalf("%v", r)
	}
	return r
}

// printed runs a command that must succeed, and returns the lines of its stdout.
func (f folder) printed(argv ...string) []string {
	f.t.Helper()
	return lines(f.run(argv...).stdout)
}

func shell(script string) []string { return []string{"bash", "-e", "-o", "pipefail", "-c", script} }

func (f folder) sh(script string) result {
	f.t.Helper()
	return f.run(shell(script)...)
}

// fails runs a command that must fail, saying each of the given things.
func (f folder) fails(argv []string, says ...string) result {
	f.t.Helper()
	r := f.try(argv...)
	if r.status == 0 || strings.Contains(r.stderr, "goroutine ") {
		f.t.Fatalf("want a clean failure: %v", r)
	}
	f.says(r, says...)
	return r
}

func (f folder) says(r result, things ...string) {
	f.t.Helper()
	for _, thing := range things {
		if !strings.Contains(r.stderr, thing) {
			f.t.Fatalf("stderr lacks %q: %v", thing, r)
		}
	}
}

// words splits a command line at blanks, and appends more arguments as they are.
func words(line string, more ...string) []string { return append(strings.Fields(line), more...) }

func lines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

func sorted(rows []string) []string { return slices.Sorted(slices.Values(rows)) }

func sameOrder(t tb, what string, got, want []string) {
	t.Helper()
	if slices.Equal(got, want) {
		return
	}
	i := 0
	for i < min(len(got), len(want)) && got[i] == want[i] {
		i++
	}
	nextFive := func(rows []string) []string { return rows[i:min(len(rows), i+5)] }
	t.Fatalf("%s: %d rows, want %d; from row %d:\n got %.200q\nwant %.200q",
		what, len(got), len(want), i+1, nextFive(got), nextFive(want))
}

func sameRows(t tb, what string, got, want []string) {
	t.Helper()
	sameOrder(t, what, sorted(got), sorted(want))
}

// copyOf returns a new folder with the files of one under testdata.
func copyOf(t *testing.T, name string) folder {
	f := newFolder(t)
	must(t, os.CopyFS(f.path, os.DirFS(filepath.Join(root, "testdata", name))))
	return f
}
