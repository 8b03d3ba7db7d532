package jobconf

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Properties are a job's configuration, under current names and not yet expanded.
type Properties map[string]string

// oldNames are the deprecated names that Streaming jobs use.
var oldNames = map[string]string{
	"fs.default.name":                        "fs.defaultFS",
	"io.sort.mb":                             "mapreduce.task.io.sort.mb",
	"key.value.separator.in.input.line":      "mapreduce.input.keyvaluelinerecordreader.key.value.separator",
	"map.output.key.field.separator":         "mapreduce.map.output.key.field.separator",
	"mapred.cache.archives":                  "mapreduce.job.cache.archives",
	"mapred.cache.files":                     "mapreduce.job.cache.files",
	"mapred.compress.map.output":             "mapreduce.map.output.compress",
	"mapred.input.dir":                       "mapreduce.input.fileinputformat.inputdir",
	"mapred.input.dir.recursive":             "mapreduce.input.fileinputformat.input.dir.recursive",
	"mapred.input.pathFilter.class":          "mapreduce.input.pathFilter.class",
	"mapred.job.name":                        "mapreduce.job.name",
	"mapred.job.priority":                    "mapreduce.job.priority",
	"mapred.job.queue.name":                  "mapreduce.job.queuename",
	"mapred.line.input.format.linespermap":   "mapreduce.input.lineinputformat.linespermap",
	"mapred.linerecordreader.maxlength":      "mapreduce.input.linerecordreader.line.maxlength",
	"mapred.map.child.env":                   "mapreduce.map.env",
	"mapred.map.max.attempts":                "mapreduce.map.maxattempts",
	"mapred.map.output.compression.codec":    "mapreduce.map.output.compress.codec",
	"mapred.map.tasks":                       "mapreduce.job.maps",
	"mapred.mapoutput.key.class":             "mapreduce.map.output.key.class",
	"mapred.mapoutput.value.class":           "mapreduce.map.output.value.class",
	"mapred.max.map.failures.percent":        "mapreduce.map.failures.maxpercent",
	"mapred.max.reduce.failures.percent":     "mapreduce.reduce.failures.maxpercent",
	"mapred.max.split.size":                  "mapreduce.input.fileinputformat.split.maxsize",
	"mapred.min.split.size":                  "mapreduce.input.fileinputformat.split.minsize",
	"mapred.output.compress":                 "mapreduce.output.fileoutputformat.compress",
	"mapred.output.compression.codec":        "mapreduce.output.fileoutputformat.compress.codec",
	"mapred.output.compression.type":         "mapreduce.output.fileoutputformat.compress.type",
	"mapred.output.key.class":                "mapreduce.job.output.key.class",
	"mapred.output.key.comparator.class":     "mapreduce.job.output.key.comparator.class",
	"mapred.output.value.class":              "mapreduce.job.output.value.class",
	"mapred.output.value.groupfn.class":      "mapreduce.job.output.group.comparator.class",
	"mapred.reduce.child.env":                "mapreduce.reduce.env",
	"mapred.reduce.max.attempts":             "mapreduce.reduce.maxattempts",
	"mapred.reduce.tasks":                    "mapreduce.job.reduces",
	"mapred.skip.map.max.skip.records":       "mapreduce.map.skip.maxrecords",
	"mapred.skip.reduce.max.skip.groups":     "mapreduce.reduce.skip.maxgroups",
	"mapred.task.timeout":                    "mapreduce.task.timeout",
	"mapred.text.key.comparator.options":     "mapreduce.partition.keycomparator.options",
	"mapred.text.key.partitioner.options":    "mapreduce.partition.keypartitioner.options",
	"mapred.textoutputformat.separator":      "mapreduce.output.textoutputformat.separator",
	"mapreduce.job.counters.limit":           "mapreduce.job.counters.max",
	"min.num.spills.for.combine":             "mapreduce.map.combine.minspills",
	"mapred.map.tasks.speculative.execution": "mapreduce.map.speculative",
}

// defaults are those of Hadoop's defaults that matter here or that tasks are known to read.
func defaults() Properties {
	return Properties{
		"fs.defaultFS":                    "file:///",
		"fs.local.block.size":             "33554432",
		"mapreduce.job.counters.max":      "120",
		"mapreduce.job.name":              "streamjob.jar",
		"mapreduce.job.queuename":         "default",
		"mapreduce.job.user.name":         cmp.Or(os.Getenv("USER"), "user"),
		"mapreduce.task.io.sort.mb":       "100",
		"mapreduce.task.timeout":          "600000",
		"mapreduce.map.combine.minspills": "3",
	}
}

// setAll sets properties in order, except that a current name beats an old one.
func (p Properties) setAll(settings [][2]string) {
	for _, s := range settings {
		current, isOld := oldNames[s[0]]
		if !isOld {
			p[s[0]] = s[1]
		} else if !slices.ContainsFunc(settings, func(other [2]string) bool { return other[0] == current }) {
			p[current] = s[1]
		}
	}
}

func (p Properties) load(file string) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	var configuration struct {
		Properties []struct {
			Name  string `xml:"name"`
			Value string `xml:"value"`
		} `xml:"property"`
		Includes []struct{} `xml:"include"`
	}
	if err := xml.Unmarshal(text, &configuration); err != nil {
		return err
	}
	if len(configuration.Includes) > 0 {
		return notEmulated("XInclude")
	}
	var settings [][2]string
	for _, property := range configuration.Properties {
		settings = append(settings, [2]string{strings.TrimSpace(property.Name), property.Value})
	}
	p.setAll(settings)
	return nil
}

var reference = regexp.MustCompile(`\$\{([^}$ ]+)\}`)

// Lookup returns a property with its ${references} expanded. An empty one counts as unset.
func (p Properties) Lookup(name string) (string, bool) {
	return p.Expand(p[name]), p[name] != ""
}

// Get is Lookup for where unset and empty are alike.
func (p Properties) Get(name string) string { return p.Expand(p[name]) }

// Expand replaces references from the left, and stops at one that is not set, as Hadoop does.
func (p Properties) Expand(text string) string {
	const maxSubstitutions = 20
	for range maxSubstitutions {
		at := reference.FindStringSubmatchIndex(text)
		if at == nil {
			break
		}
		value, ok := p.resolve(text[at[2]:at[3]])
		if !ok || strings.Contains(value, text[at[0]:at[1]]) {
			break
		}
		text = text[:at[0]] + value + text[at[1]:]
	}
	return text
}

func (p Properties) resolve(name string) (string, bool) {
	if variable, ok := strings.CutPrefix(name, "env."); ok {
		variable, fallback, hasFallback := strings.Cut(variable, "-")
		variable, alsoIfEmpty := strings.CutSuffix(variable, ":")
		value, set := p.containerVariable(variable)
		if !set {
			value, set = os.LookupEnv(variable)
		}
		if set && (value != "" || !alsoIfEmpty) {
			return value, true
		}
		return fallback, hasFallback
	}
	name = cmp.Or(oldNames[name], name)
	switch name { // Java's system properties
	case "user.name":
		name = "mapreduce.job.user.name"
	case "user.home":
		return os.LookupEnv("HOME")
	case "java.io.tmpdir":
		return os.TempDir(), true
	}
	return p[name], p[name] != ""
}

// Container returns the name=value settings that YARN gives the JVM of a "map" or "reduce" task, not yet expanded.
func (p Properties) Container(kind string) []string {
	property := "mapreduce." + kind + ".env"
	settings := strings.Split(cmp.Or(p[property], p["mapred.child.env"]), ",")
	for _, name := range slices.Sorted(maps.Keys(p)) {
		if variable, ok := strings.CutPrefix(name, property+"."); ok {
			settings = append(settings, variable+"="+p[name])
		}
	}
	return settings
}

// containerVariable is where ${env.NAME} comes from on YARN, as a task reads its properties there.
func (p Properties) containerVariable(name string) (string, bool) {
	for _, setting := range slices.Backward(append(p.Container("reduce"), p.Container("map")...)) {
		if value, ok := strings.CutPrefix(strings.TrimSpace(setting), name+"="); ok {
			return value, true
		}
	}
	return "", false
}

func (b *builder) text(name, otherwise string) string {
	if value, ok := b.Properties.Lookup(name); ok {
		return value
	}
	return otherwise
}

func (b *builder) number(name string, otherwise int64) int64 {
	text := strings.TrimSpace(b.Properties.Get(name))
	if text == "" {
		return otherwise
	}
	digits, base := text, 10
	if hex, ok := strings.CutPrefix(strings.ToLower(text), "0x"); ok {
		digits, base = hex, 16
	}
	n, err := strconv.ParseInt(digits, base, 64)
	if err != nil && b.err == nil {
		b.err = fmt.Errorf("%s is %q, which is not a whole number", name, text)
	}
	return n
}

// truth gives the default for anything but true and false, as Hadoop does.
func (b *builder) truth(name string, otherwise bool) bool {
	switch text := strings.ToLower(strings.TrimSpace(b.Properties.Get(name))); text {
	case "true", "false":
		return text == "true"
	case "":
	default:
		b.note("%s=%s is neither true nor false, so it is ignored", name, text)
	}
	return otherwise
}
