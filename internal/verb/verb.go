package verb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"relstream/internal/command"
	"relstream/internal/operator"
	"relstream/internal/table"
)

// A verb is one relational command.
type verb struct {
	summary, usage, details string
	minTables, maxTables    int
	flags                   []cli.Flag
	plan                    func(ctx context.Context, s *Session, tables []*Table) (*plan, error)
}

var verbs = map[string]func() verb{
	"invert": invertVerb, "project": projectVerb, "select": selectVerb, "join": joinVerb, "aggregate": aggregateVerb, "order": orderVerb,
	"union":     func() verb { return setVerb("union", "print the rows that are in any of the tables") },
	"intersect": func() verb { return setVerb("intersect", "print the rows that are in all of the tables") },
	"except":    func() verb { return setVerb("except", "print the first table's rows that are in none of the others") },
}

// Names are the verbs, in the order that help lists them.
var Names = []string{"project", "select", "join", "invert", "aggregate", "union", "intersect", "except", "order"}

// Overview lists the verbs for a runner's help.
func Overview() string {
	var text strings.Builder
	for _, name := range Names {
		fmt.Fprintf(&text, "  %-10s %s\n", name, verbs[name]().summary)
	}
	return text.String()
}

// A Session is one use of a verb.
type Session struct {
	Program string // localrun or hadooprun
	DryRun  bool
	Output  string
	// Scratch is the absolute path of a private local folder that goes when the session ends.
	Scratch string
	// Properties are the user's -D settings.
	Properties []string
	// Before and After are the commands round the job in a dry run.
	Before, After []string

	runner     Runner
	reading    table.Flags
	reducers   int
	maxBadRows int
	folders    int
	copies     [][2]string // the path of each copy, and of its original
}

// Command returns the named verb, to be run by r.
func Command(ctx context.Context, program, name string, r Runner) command.Command {
	v, s := verbs[name](), &Session{Program: program, runner: r}
	return command.Command{
		Name: program + " " + name, Summary: v.summary, Usage: v.usage + " [flags]",
		Details: "A TABLE is a file, a folder, a glob or -, with NAME= before it to name it.\n" + strings.ReplaceAll(v.details, "PROGRAM", program),
		Flags: slices.Concat(v.flags, []cli.Flag{
			command.String(&s.Output, "output,o", "write part files and "+table.HeaderFile+" into the new folder `DIR` instead of printing the rows"),
			command.Int(&s.reducers, 1, "reducers", "use `N` reducers, and so write N parts"),
			command.Bool(&s.DryRun, "dry-run", "print the job's command line instead of running it"),
			command.Int(&s.maxBadRows, 0, "max-bad-rows", "skip up to `N` bad rows in the whole job instead of failing"),
			command.Func("D", "set a Hadoop property, as `NAME=VALUE`; may be repeated", s.setProperty),
		}, s.reading.Declare(), r.Flags()),
		Run: func(args []string) error {
			if len(args) < v.minTables || len(args) > v.maxTables {
				return fmt.Errorf("%s given, but the form is: %s %s %s", table.Plural(int64(len(args)), "table"), program, name, v.usage)
			}
			return s.run(ctx, v, args)
		},
	}
}

func (s *Session) setProperty(setting string) (err error) {
	name, value, ok := strings.Cut(setting, "=")
	switch {
	case !ok:
		return errors.New("want NAME=VALUE")
	case name == "mapreduce.job.reduces" || name == "mapred.reduce.tasks":
		if s.reducers, err = strconv.Atoi(value); err != nil || s.reducers < 1 {
			return errors.New("want a whole number, 1 or more")
		}
	default:
		s.Properties = append(s.Properties, setting)
	}
	return nil
}

// Property returns the value that the user gave one of some properties, or "".
func (s *Session) Property(names ...string) (value string) {
	for _, setting := range s.Properties {
		if name, given, _ := strings.Cut(setting, "="); slices.Contains(names, name) {
			value = given
		}
	}
	return value
}

// SplitsChosen reports whether the user has said how to split the input.
func (s *Session) SplitsChosen() bool {
	return s.Property("mapreduce.job.maps", "mapred.map.tasks", "fs.local.block.size") != ""
}

// Say writes a line to stderr.
func (s *Session) Say(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "%s: %s\n", s.Program, fmt.Sprintf(format, args...))
}

func (s *Session) run(ctx context.Context, v verb, args []string) (err error) {
	temp, err := filepath.Abs(os.TempDir())
	if err != nil {
		return err
	}
	if s.Scratch, err = os.MkdirTemp(temp, "relstream-"); err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, os.RemoveAll(s.Scratch)) }()
	if err := s.runner.Start(ctx, s); err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, s.runner.Close()) }()
	tables, err := s.findTables(ctx, args)
	if err != nil {
		return err
	}
	p, err := v.plan(ctx, s, tables)
	if err != nil {
		return err
	}
	return s.execute(ctx, p, tables)
}

// A plan is a job, and what its verb does about the outcome.
type plan struct {
	Job
	reads []*Table // the tables that are its input
	names []string // of the output's columns

	check  func(Outcome) error                  // may fail the job
	report func(context.Context, Outcome) error // takes the counters that it explains
	// fallback plans again if a broadcast table turns out too big.
	fallback func() (*plan, error)
}

// complete fills in what all jobs have in common.
func (s *Session) complete(ctx context.Context, p *plan) error {
	if err := s.placeInputs(ctx, p); err != nil {
		return err
	}
	capacity := s.runner.Capacity(sizeOf(p.reads...))
	if p.Reducer != nil && p.Reducers == 0 {
		p.Reducers = cmp.Or(s.reducers, capacity.Reducers)
	} else if s.reducers != 0 && s.reducers != p.Reducers {
		s.Say("--reducers does not apply: this job has %s", table.Plural(int64(p.Reducers), "reducer"))
	}
	if s.maxBadRows > 0 {
		flag := "--max-bad-rows=" + strconv.Itoa(s.maxBadRows)
		if p.Mapper = append(p.Mapper, flag); p.Reducer != nil {
			p.Reducer = append(p.Reducer, flag)
		}
	}
	p.keepLinesWhole()
	if !s.SplitsChosen() {
		p.Properties = append(p.Properties, capacity.Properties...)
	}
	p.Properties = append(p.Properties, s.Properties...)
	if slices.ContainsFunc(p.reads, func(t *Table) bool { return t.MultiLine }) {
		p.Properties = append(p.Properties, unsplit)
	}
	p.Output, p.Header = s.Output, table.HeaderLine(p.names)
	return nil
}

const unsplit = operator.UnsplitProperty + "=" + operator.UnsplitSize

func (s *Session) execute(ctx context.Context, p *plan, tables []*Table) error {
	if err := s.complete(ctx, p); err != nil {
		return err
	}
	if s.DryRun {
		return s.printScript(ctx, p)
	}
	check := func(o Outcome) error {
		if n := o.Counters[operator.BadRows]; n > int64(s.maxBadRows) {
			return fmt.Errorf("the job met %s, which is more than --max-bad-rows %d", table.Plural(n, "bad row"), s.maxBadRows)
		}
		if p.check != nil {
			return p.check(o)
		}
		return nil
	}
	run := func() (Outcome, error) {
		if p.Replans = nil; !slices.Contains(p.Properties, unsplit) {
			p.Replans = append(p.Replans, operator.StatusSplitInQuotes)
		}
		if p.fallback != nil {
			p.Replans = append(p.Replans, operator.StatusTooBig)
		}
		return s.runner.Run(ctx, &p.Job, check)
	}
	outcome, err := run()
	if statusOf(err) == operator.StatusSplitInQuotes && !slices.Contains(p.Properties, unsplit) {
		s.Say("a quoted field may lie across the edge of a split; running again with each file unsplit")
		p.Properties = append(p.Properties, unsplit)
		outcome, err = run()
	}
	if statusOf(err) == operator.StatusTooBig && p.fallback != nil {
		s.Say("the broadcast tables did not fit after all; running again with --strategy shuffle")
		if p, err = p.fallback(); err != nil {
			return err
		}
		return s.execute(ctx, p, tables)
	}
	if err != nil {
		return s.useOwnNames(err)
	}
	if s.Output == "" {
		void := !slices.ContainsFunc(tables, func(t *Table) bool { return !t.void })
		if err := printRows(ctx, outcome, p.Header, p.PrintHeader && (outcome.Rows > 0 || !void)); err != nil {
			return err
		}
	}
	return s.summarize(ctx, p, outcome)
}

func statusOf(err error) int {
	if task, ok := errors.AsType[*TaskError](err); ok {
		return task.Status
	}
	return 0
}

func (s *Session) summarize(ctx context.Context, p *plan, o Outcome) error {
	if p.report != nil {
		if err := p.report(ctx, o); err != nil {
			return err
		}
	}
	text := table.Plural(o.Rows, "row")
	if s.Output != "" {
		text += " in " + s.Output
	}
	if counters := operator.Summary(o.Counters); counters != "" {
		text += " (" + counters + ")"
	}
	s.Say("%s", text)
	return nil
}

func (s *Session) printScript(ctx context.Context, p *plan) error {
	job, err := s.runner.Script(ctx, &p.Job)
	if err != nil || job == "" {
		return err
	}
	if s.maxBadRows > 0 {
		s.Before = append(s.Before, fmt.Sprintf("# Each task may skip %d bad rows. The verb also fails if the counter %q is above that.", s.maxBadRows, operator.BadRows))
	}
	_, err = fmt.Println(strings.Join(slices.Concat(s.Before, []string{job}, s.After), "\n"))
	return err
}

// IfSucceeded is a line of shell that runs commands only if the line before it succeeded.
func IfSucceeded(commands ...string) string {
	return "[ $? -eq 0 ] && " + strings.Join(commands, " && ")
}

// PrintLine is a shell command that prints a line of TSV.
func PrintLine(line []byte) string {
	fields := strings.Split(strings.TrimSuffix(string(line), "\n"), "\t")
	return command.ForShell(append([]string{"printf", strings.Repeat(`%s\t`, len(fields)-1) + `%s\n`}, fields...)...)
}
