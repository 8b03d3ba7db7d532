package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"relstream/internal/command"
	"relstream/internal/format/folder"
	"relstream/internal/operator"
	"relstream/internal/streamargs"
	"relstream/internal/table"
	"relstream/internal/verb"
)

// A runner runs verbs on Hadoop.
type runner struct {
	install
	session *verb.Session
	temp    string // a private folder in the user's home there, once it is made
	made    int    // how many things are in it
}

// Flags implements verb.Runner.
func (r *runner) Flags() []cli.Flag { return r.flags() }

// expandable matches a reference that Hadoop might replace; the names of its properties all have dots.
var expandable = regexp.MustCompile(`\$\{[^}]*\.[^}]*\}`)

// Start implements verb.Runner.
func (r *runner) Start(_ context.Context, s *verb.Session) error {
	r.session, r.properties = s, s.Properties
	if reference := expandable.FindString(s.Output); reference != "" {
		return fmt.Errorf("-o %s: Hadoop would read %s as a property; choose another name", s.Output, reference)
	}
	if s.DryRun {
		return nil
	}
	if _, err := r.hadoop(); err != nil {
		return err
	}
	_, err := r.jar()
	return err
}

// Close implements verb.Runner.
func (r *runner) Close() error {
	if r.temp == "" || r.session.DryRun {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	_, err := r.fs(ctx, r.removeTemp()...)
	return err
}

func (r *runner) removeTemp() []string { return []string{"-rm", "-r", "-f", "-skipTrash", r.temp} }

// Remote implements verb.Runner.
func (r *runner) Remote() verb.Remote { return &r.install }

// step runs hadoop fs before the job or, in a dry run, says so.
func (r *runner) step(ctx context.Context, args ...string) (err error) {
	if r.session.DryRun {
		r.session.Before = append(r.session.Before, r.fsLine(args...))
	} else {
		_, err = r.fs(ctx, args...)
	}
	return err
}

// newTemp returns a path that is free, and is removed at the end.
func (r *runner) newTemp(ctx context.Context, what string) (string, error) {
	if r.made++; r.temp == "" {
		r.temp = fmt.Sprintf("%s-%d", filepath.Base(r.session.Scratch), time.Now().UnixNano())
		r.session.After = append(r.session.After, r.fsLine(r.removeTemp()...)+" >&2")
		if err := r.step(ctx, "-D", "fs.permissions.umask-mode=077", "-mkdir", "-p", r.temp); err != nil {
			return "", err
		}
	}
	return path.Join(r.temp, what+"-"+strconv.Itoa(r.made)), nil
}

// Place implements verb.Runner by uploading, with one command for all the files.
func (r *runner) Place(ctx context.Context, files []verb.File) (paths []string, err error) {
	if r.session.DryRun && !slices.ContainsFunc(files, func(f verb.File) bool { return f.Staged }) {
		for _, file := range files {
			paths = append(paths, file.Path)
		}
		r.session.Say("%s is a local file; the command expects it at the same path on Hadoop's file system", paths[0])
		return paths, nil
	}
	dir, err := r.newTemp(ctx, "input")
	if err != nil {
		return nil, err
	}
	links := make([]verb.Shipped, len(files))
	for i, file := range files {
		links[i] = verb.Shipped{Path: file.Path, Name: fmt.Sprintf("%05d-%s", i, plainName(file.Path))}
		paths = append(paths, path.Join(dir, links[i].Name))
	}
	local, err := r.session.Link(links)
	if err != nil {
		return nil, err
	}
	if !r.session.DryRun {
		r.session.Say("uploading %s", table.Plural(int64(len(files)), "local file"))
	}
	return paths, r.step(ctx, "-put", local, dir)
}

var unplain = regexp.MustCompile(`[^A-Za-z0-9._-]`)

// plainName keeps what is safe everywhere of a file's name, and so its suffix.
func plainName(file string) string { return unplain.ReplaceAllString(path.Base(file), "_") }

// bytesPerReducer is how much input one reducer is given by default.
const bytesPerReducer = 1 << 30

// Capacity implements verb.Runner.
func (r *runner) Capacity(inputSize int64) verb.Capacity {
	return verb.Capacity{Reducers: int(min(inputSize/bytesPerReducer+1, 999)), Broadcast: operator.DefaultMemory}
}

func (r *runner) args(planned *verb.Job, output string, properties ...string) ([]string, error) {
	job := *planned
	calls, shipped := map[string]string{}, slices.Clone(job.Shipped)
	for _, program := range job.Programs() {
		files, call, err := r.ship(program)
		if err != nil {
			return nil, err
		}
		calls[program], shipped = call, append(shipped, files...)
	}
	for _, argv := range []*[]string{&job.Mapper, &job.Combiner, &job.Reducer} {
		if *argv != nil {
			*argv = append([]string{calls[(*argv)[0]]}, (*argv)[1:]...)
		}
	}
	// Hadoop decodes and encodes the URIs of -files unevenly, so odd paths go by plain links.
	if slices.ContainsFunc(shipped, func(f verb.Shipped) bool { return unplain.MatchString(strings.ReplaceAll(f.Path, "/", "")) }) {
		dir, err := r.session.Link(shipped)
		if err != nil {
			return nil, err
		}
		for i, file := range shipped {
			shipped[i].Path = filepath.Join(dir, file.Name)
		}
	}
	if r.queue != "" {
		properties = append(properties, queueProperty+r.queue)
	}
	inputs := strings.Join(job.Inputs, ",")
	if strings.ContainsFunc(inputs, func(c rune) bool { return c > '~' }) { // or the task's JVM mangles the name of its file
		properties = append(properties, "mapreduce.map.env.LC_ALL=C.UTF-8")
	}
	if len(inputs)+len(strings.Join(slices.Concat(job.Mapper, job.Reducer), " ")) > 16<<10 { // each is exported, and Linux limits a variable
		properties = append(properties, "stream.jobconf.truncate.limit=20000")
	}
	job.Shipped = nil
	return job.Args(output, shipped, properties...), nil
}

// Run implements verb.Runner.
func (r *runner) Run(ctx context.Context, job *verb.Job, check func(verb.Outcome) error) (outcome verb.Outcome, err error) {
	// _SUCCESS follows the checks and the description. Under the first commit algorithm, a job that fails leaves no parts.
	properties := []string{verb.Supervised, "mapreduce.fileoutputcommitter.marksuccessfuljobs=false", "mapreduce.fileoutputcommitter.algorithm.version=1"}
	output := job.Output
	if output == "" {
		if output, err = r.newTemp(ctx, "output"); err != nil {
			return outcome, err
		}
		if outcome.Marked = job.Reducers == 0; outcome.Marked {
			properties = append(properties, operator.MarkProperty+"=true")
		}
	}
	args, err := r.args(job, output, properties...)
	if err != nil {
		return outcome, err
	}
	s := &submission{install: &r.install, reduces: job.Reducers > 0, replans: job.Replans}
	if err := s.run(ctx, args); err != nil {
		if s.id != "" && job.Output != "" { // so the folder is the job's own; rmdir takes it only if it is empty
			_, _ = r.fs(context.WithoutCancel(ctx), "-rmdir", literal(output))
		}
		return outcome, &verb.TaskError{Status: s.replanStatus(), Err: err}
	}
	for _, message := range s.messages {
		fmt.Fprintln(os.Stderr, message)
	}
	err = s.fill(&outcome)
	if err == nil {
		err = check(outcome)
	}
	if job.Output != "" {
		return outcome, r.finish(ctx, job, err)
	} else if err == nil {
		outcome.Parts, err = r.download(ctx, output)
	}
	return outcome, err
}

func (s *submission) fill(o *verb.Outcome) error {
	framework := s.counters["Map-Reduce Framework"]
	if framework == nil {
		return fmt.Errorf("%s ended, but Hadoop gave no counters, so its result cannot be checked; is the job history server running?", s.id)
	}
	o.Counters, o.Splits, o.Rows = s.counters[operator.CounterGroup], s.splits, framework["Reduce output records"]
	if !s.reduces {
		o.Rows = framework["Map output records"]
	}
	if o.Marked {
		o.Rows -= int64(s.splits)
	}
	return nil
}

// finish completes the output folder. One that failed its check is described but
// gets no _SUCCESS, so that no verb reads it.
func (r *runner) finish(ctx context.Context, job *verb.Job, failed error) error {
	if errors.Is(failed, verb.ErrRunAgain) { // the folder is the job's own, since Hadoop refuses one that exists
		_, err := r.fs(ctx, "-rm", "-r", "-skipTrash", literal(job.Output))
		return cmp.Or(err, failed)
	}
	files := job.Files()
	if failed == nil {
		files = append(files, folder.File{Name: folder.SuccessFile})
	} else {
		failed = fmt.Errorf("%w\n%s is left without _SUCCESS", failed, job.Output)
	}
	args := []string{"-put"}
	for _, file := range files {
		local := filepath.Join(r.session.Scratch, file.Name)
		if err := os.WriteFile(local, file.Content, 0o666); err != nil {
			return errors.Join(failed, err)
		}
		args = append(args, local)
	}
	_, err := r.fs(ctx, append(args, literal(job.Output))...)
	return errors.Join(failed, err)
}

func (r *runner) download(ctx context.Context, output string) (parts []string, err error) {
	local := filepath.Join(r.session.Scratch, path.Base(output))
	if _, err := r.fs(ctx, "-get", output, local); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(local)
	for _, entry := range entries {
		if folder.IsPart(entry.Name()) {
			parts = append(parts, filepath.Join(local, entry.Name()))
		}
	}
	return parts, err
}

// Script implements verb.Runner.
func (r *runner) Script(ctx context.Context, job *verb.Job) (string, error) {
	output := job.Output
	var steps []string
	for _, file := range job.Files() {
		put := r.fsLine("-put", "-", streamargs.NotAnOption(output)+"/"+file.Name)
		steps = append(steps, verb.PrintLines(file.Content)+" | "+put)
	}
	if output == "" {
		var err error
		if output, err = r.newTemp(ctx, "output"); err != nil {
			return "", err
		}
		if steps = []string{r.fsLine("-cat", output+"/part-*")}; job.PrintHeader {
			steps = append([]string{verb.PrintLines(table.HeaderLine(job.Names))}, steps...)
		}
	}
	args, err := r.args(job, output)
	return r.jarCommand() + " " + command.ForShell(args...) + "\n" + verb.IfSucceeded(steps...), err
}
