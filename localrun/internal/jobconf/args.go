// Package jobconf turns a Streaming command line into a Job, by Hadoop's own
// grammar and defaults, and refuses whatever localrun does not emulate.
package jobconf

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"relstream/internal/base/streamargs"
)

var errNoHDFS = errors.New("localrun reads and writes only local files; use hadooprun")

func notEmulated(what string) error {
	return fmt.Errorf("%s is not emulated; run this job on Hadoop, with hadooprun", what)
}

// ErrHelp is returned for -help and -info.
var ErrHelp = errors.New("help was asked for")

// Parse reads the arguments that would follow hadoop jar hadoop-streaming.jar.
func Parse(args []string) (*Job, error) {
	options, err := streamargs.Parse(args)
	switch {
	case err != nil:
		return nil, err
	case options.Has("help") || options.Has("info"):
		return nil, ErrHelp
	case !options.Has("input"):
		return nil, errors.New("-input is required; see localrun --help")
	case !options.Has("output"):
		return nil, errors.New("-output is required; see localrun --help")
	}
	for _, name := range []string{"libjars", "tokenCacheFile", "inputreader", "mapdebug", "reducedebug", "background"} {
		if options.Has(name) {
			return nil, notEmulated(strings.TrimSpace("-" + name + " " + options.First(name)))
		}
	}
	b := &builder{options: options, Job: &Job{Properties: Properties{}}}
	steps := []func() error{
		b.properties, b.refuseUnemulated, b.paths, b.shipped, b.stages, b.formats, b.shuffle, b.limits, b.checkTypes,
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return nil, err
		}
	}
	b.warn()
	delete(b.Properties, "mapred.input.format.class") // Streaming overwrites it, so no task sees what -D said
	return b.Job, b.err
}

// A builder fills a Job in from its options.
type builder struct {
	*Job
	options streamargs.Options
	err     error // the first property that could not be read
}

func (b *builder) properties() error {
	p := b.Properties
	for _, file := range slices.Concat(b.options["conf"], b.options["additionalconfspec"]) {
		if err := p.load(file); err != nil {
			return fmt.Errorf("-conf %s: %w", file, err)
		}
	}
	var settings [][2]string
	for _, setting := range slices.Concat(b.options["D"], b.options["jobconf"]) {
		name, value, ok := strings.Cut(setting, "=")
		if !ok && slices.Contains(b.options["jobconf"], setting) {
			return fmt.Errorf("-jobconf %s: want name=value", setting)
		} else if !ok {
			b.note("-D %s has no = and is ignored", setting)
			continue
		}
		settings = append(settings, [2]string{strings.TrimSpace(name), value})
	}
	p.setAll(settings)
	for option, property := range shorthands {
		if b.options.Has(option) {
			p[property] = b.options.First(option)
		}
	}
	if b.options.Has("io") {
		for _, direction := range directions {
			p[direction] = b.options.First("io")
		}
	}
	p["stream.addenvironment"] = strings.Join(append([]string{"HADOOP_ROOT_LOGGER="}, b.options["cmdenv"]...), " ")
	for name, value := range p {
		if i := strings.IndexFunc(value, isBannedInXML); i >= 0 {
			return fmt.Errorf("%s has the control byte %#02x, which Hadoop cannot write into job.xml; "+
				"pass it as ${env.NAME}", name, value[i])
		}
	}
	for name, value := range defaults() {
		if _, given := p[name]; !given {
			p[name] = value
		}
	}
	return nil
}

// shorthands are the options that only set a property.
var shorthands = map[string]string{
	"fs": "fs.defaultFS", "dfs": "fs.defaultFS", "numReduceTasks": "mapreduce.job.reduces",
}

func isBannedInXML(r rune) bool { return r < ' ' && r != '\t' && r != '\n' && r != '\r' }

var directions = []string{"stream.map.input", "stream.map.output", "stream.reduce.input", "stream.reduce.output"}

// unemulated are the properties that would change a job's result, with the values that do not.
var unemulated = map[string][]string{
	"mapred.mapper.class":                             nil,
	"mapred.reducer.class":                            nil,
	"mapred.combiner.class":                           nil,
	"mapred.map.runner.class":                         nil,
	"mapred.output.committer.class":                   {"org.apache.hadoop.mapred.FileOutputCommitter"},
	"mapreduce.job.output.group.comparator.class":     nil,
	"mapreduce.job.combiner.group.comparator.class":   nil,
	"mapreduce.input.pathFilter.class":                nil,
	"mapreduce.input.linerecordreader.line.maxlength": {"2147483647"},
	"mapreduce.map.failures.maxpercent":               {"0"},
	"mapreduce.reduce.failures.maxpercent":            {"0"},
	"mapreduce.map.skip.maxrecords":                   {"0"},
	"mapreduce.reduce.skip.maxgroups":                 {"0"},
	"stream.io.identifier.resolver.class":             nil,
	"stream.recordreader.class":                       nil,
	"tmpjars":                                         nil,
}

func (b *builder) refuseUnemulated() error {
	for name, harmless := range unemulated {
		if value := b.Properties.Get(name); value != "" && !slices.Contains(harmless, value) {
			return notEmulated(name + "=" + value)
		}
	}
	for _, direction := range directions {
		if format := strings.ToLower(b.Properties.Get(direction)); format == "typedbytes" || format == "rawbytes" {
			return notEmulated(format + " (" + direction + ")")
		}
	}
	if fs := b.Properties.Get("fs.defaultFS"); fs != "local" && !strings.HasPrefix(fs, "file:") {
		return fmt.Errorf("the file system %s: %w", fs, errNoHDFS)
	}
	if tracker := b.options.First("jt"); tracker != "" && !strings.EqualFold(tracker, "local") {
		return notEmulated("-jt " + tracker)
	}
	return nil
}
