package verb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"relstream/internal/base/command"
	"relstream/internal/base/phrase"
	"relstream/internal/base/scratch"
	"relstream/internal/format/sniff"
	"relstream/internal/format/tsv"
	"relstream/internal/task/operator"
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
	// OneJob is set by a runner that takes the planned command line itself, so no other job may come first.
	OneJob bool
	// Scratch goes when the session ends.
	Scratch *scratch.Folder
	// Properties are the user's -D settings.
	Properties []string

	verb       string
	runner     Runner
	reading    sniff.Flags
	reducers   int
	maxBadRows int
	keepEmpty  bool // no column is dropped for being empty in the sample

	listed  map[Query]Answer
	fetched map[string]Copy // by the remote path
	copies  [][2]string     // the path of each copy, and of its original
}

// Command returns the named verb, to be run by r.
func Command(ctx context.Context, program, name string, r Runner) command.Command {
	v := verbs[name]()
	s := &Session{Program: program, verb: name, runner: r, listed: map[Query]Answer{}, fetched: map[string]Copy{}}
	return command.Command{
		Name: program + " " + name, Summary: v.summary, Usage: v.usage + " [flags]",
		Details: "A TABLE is a file, a folder, a glob or -, with NAME= before it to name it.\n" + strings.ReplaceAll(v.details, "PROGRAM", program),
		Flags: slices.Concat(v.flags, []cli.Flag{
			command.String(&s.Output, "output,o",
				"write part files and their description into the new folder `DIR` instead of printing the rows"),
			command.Int(&s.reducers, 1, "reducers", "use `N` reducers, and so write N parts"),
			command.Bool(&s.DryRun, "dry-run", "print the job's command line instead of running it"),
			command.Int(&s.maxBadRows, 0, "max-bad-rows", "skip up to `N` bad rows in the whole job instead of failing"),
			command.Func("D", "set a Hadoop property, as `NAME=VALUE`; may be repeated", s.setProperty),
		}, s.reading.Declare(), r.Flags()),
		Run: func(args []string) error {
			if len(args) < v.minTables || len(args) > v.maxTables {
				return fmt.Errorf("%s given, but the form is: %s %s %s", phrase.Plural(int64(len(args)), "table"), program, name, v.usage)
			}
			return s.run(ctx, v, args)
		},
	}
}

// ownProperties start the names of those that decide how a job's lines are cut, sorted and written, or may be lost.
var ownProperties = []string{
	"mapreduce.output.textoutputformat.separator", "mapred.textoutputformat.separator", "textinputformat.record.delimiter",
	"stream.map.input", "stream.map.output", "stream.reduce.input", "stream.reduce.output", "stream.num.",
	"stream.non.zero.exit.is.failure", "stream.stderr.reporter.prefix", "mapreduce.map.output.key.field.separator",
	"mapreduce.map.failures.maxpercent", "mapred.max.map.failures.percent",
	"mapreduce.reduce.failures.maxpercent", "mapred.max.reduce.failures.percent",
	"mapreduce.input.linerecordreader.line.maxlength", "mapred.linerecordreader.maxlength",
	"mapreduce.job.output.key.comparator.class", "mapred.output.key.comparator.class", "mapred.partitioner.class",
	"mapreduce.partition.keypartitioner.options", "mapred.text.key.partitioner.options", tsv.ModeProperty,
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
	case slices.ContainsFunc(ownProperties, func(start string) bool { return strings.HasPrefix(name, start) }):
		return fmt.Errorf("a verb's rows would not survive another %s; for that, change the job that --dry-run prints", name)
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
	if s.Scratch, err = scratch.New(); err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, s.Scratch.Remove()) }()
	if err := s.runner.Start(ctx, s); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.runner.Close()) }()
	tables, err := s.findTables(ctx, args)
	if err != nil {
		return err
	}
	for {
		p, err := v.plan(ctx, s, tables)
		if err == nil {
			err = s.execute(ctx, p, tables)
		}
		if statusOf(err) != operator.StatusWiden || s.keepEmpty {
			return s.useOwnNames(err)
		}
		s.Say("a column that is empty in the first rows has a value later; running again with that column")
		s.keepEmpty = true
	}
}
