package driver

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"relstream/internal/base/command"
	"relstream/internal/format/sniff"
	"relstream/internal/format/tsv"
)

// Settings are what the flags that all verbs share say.
type Settings struct {
	Program string // localrun or hadooprun
	Output  string
	// DryRun is set too if Explain is.
	DryRun, Explain bool
	// OneJob is set by a runner that takes the planned command line itself, so no other job may come first.
	OneJob bool
	// Reducers is zero if the user left that open.
	Reducers   int
	MaxBadRows int
	// Properties are the user's -D settings.
	Properties []string
	Reading    sniff.Flags
}

// Flags returns those that fill the settings in.
func (s *Settings) Flags() []cli.Flag {
	return append([]cli.Flag{
		command.String(&s.Output, "output,o",
			"write part files and their description into the new folder `DIR` instead of printing the rows"),
		command.Int(&s.Reducers, 1, "reducers", "use `N` reducers, and so write N parts"),
		command.Bool(&s.DryRun, "dry-run", "print the job's command line instead of running it"),
		command.Bool(&s.Explain, "explain", "print the plan's stages instead of running them"),
		command.Int(&s.MaxBadRows, 0, "max-bad-rows", "skip up to `N` bad rows in the whole job instead of failing"),
		command.Func("D", "set a Hadoop property, as `NAME=VALUE`; may be repeated", s.setProperty),
	}, s.Reading.Declare()...)
}

// ownProperties start the names of those that decide how a job's lines are cut, sorted and written, or may be lost.
var ownProperties = []string{
	"mapreduce.output.textoutputformat.separator", "mapred.textoutputformat.separator",
	"textinputformat.record.delimiter",
	"stream.map.input", "stream.map.output", "stream.reduce.input", "stream.reduce.output", "stream.num.",
	"stream.non.zero.exit.is.failure", "stream.stderr.reporter.prefix", "mapreduce.map.output.key.field.separator",
	"mapreduce.map.failures.maxpercent", "mapred.max.map.failures.percent",
	"mapreduce.reduce.failures.maxpercent", "mapred.max.reduce.failures.percent",
	"mapreduce.input.linerecordreader.line.maxlength", "mapred.linerecordreader.maxlength",
	"mapreduce.job.output.key.comparator.class", "mapred.output.key.comparator.class", "mapred.partitioner.class",
	"mapreduce.partition.keypartitioner.options", "mapred.text.key.partitioner.options", tsv.ModeProperty,
}

func (s *Settings) setProperty(setting string) (err error) {
	name, value, ok := strings.Cut(setting, "=")
	switch {
	case !ok:
		return errors.New("want NAME=VALUE")
	case name == "mapreduce.job.reduces" || name == "mapred.reduce.tasks":
		s.Reducers, err = strconv.Atoi(value)
		if err != nil || s.Reducers < 1 {
			return errors.New("want a whole number, 1 or more")
		}
	case slices.ContainsFunc(ownProperties, func(start string) bool { return strings.HasPrefix(name, start) }):
		return fmt.Errorf("a verb's rows would not survive another %s; "+
			"for that, change the job that --dry-run prints", name)
	default:
		s.Properties = append(s.Properties, setting)
	}
	return nil
}

// Property returns the value that the user gave one of some properties, or "".
func (s *Settings) Property(names ...string) (value string) {
	for _, setting := range s.Properties {
		if name, given, _ := strings.Cut(setting, "="); slices.Contains(names, name) {
			value = given
		}
	}
	return value
}

// SplitsChosen reports whether the user has said how to split the input.
func (s *Settings) SplitsChosen() bool {
	return s.Property("mapreduce.job.maps", "mapred.map.tasks", "fs.local.block.size") != ""
}

// Say writes a line to stderr.
func (s *Settings) Say(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "%s: %s\n", s.Program, fmt.Sprintf(format, args...))
}
