package engine

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"relstream/hadoop/streaming"
	"relstream/internal/task/frame"
)

// inherited are the caller's variables that a task sees. On YARN it sees none,
// but has the node's own for finding programs and libraries and for the locale.
var inherited = strings.Fields("PATH HOME USER LOGNAME SHELL LANG LC_ALL LC_CTYPE LC_COLLATE TZ " +
	"JAVA_HOME LD_LIBRARY_PATH PYENV_ROOT PYENV_VERSION")

// maxVariable is the longest variable that Linux passes to a program.
const maxVariable = 128<<10 - 1

// perTaskOldNames are the only old names that Hadoop exports.
var perTaskOldNames = map[string]string{
	"map.input.file":         "mapreduce.map.input.file",
	"map.input.start":        "mapreduce.map.input.start",
	"map.input.length":       "mapreduce.map.input.length",
	"mapred.task.partition":  "mapreduce.task.partition",
	"mapred.task.is.map":     "mapreduce.task.ismap",
	"mapred.job.id":          "mapreduce.job.id",
	"mapred.tip.id":          "mapreduce.task.id",
	"mapred.task.id":         "mapreduce.task.attempt.id",
	"mapred.work.output.dir": "mapreduce.task.output.dir",
}

// ownProperties are those that are worked out as the job runs.
func (t *task) ownProperties() map[string]string {
	memory := cmp.Or(t.Properties.Get(frame.MemoryProperty), strconv.Itoa(t.budget.Task))
	own := map[string]string{
		"mapreduce.job.id":                            "job_" + t.id,
		"mapreduce.job.maps":                          strconv.Itoa(len(t.splits)),
		"mapreduce.job.reduces":                       strconv.Itoa(t.Reducers),
		"mapreduce.task.id":                           "task_" + t.name(),
		"mapreduce.task.attempt.id":                   t.attemptID(),
		"mapreduce.task.partition":                    strconv.Itoa(t.index),
		"mapreduce.task.ismap":                        strconv.FormatBool(t.kind == mapTask),
		"mapreduce.task.output.dir":                   "file:" + t.outputDir,
		"mapreduce.output.fileoutputformat.outputdir": "file:" + t.Output.Dir,
		frame.MemoryProperty:                          memory,
	}
	if cwd, err := os.Getwd(); err == nil {
		own["mapreduce.job.working.dir"] = "file:" + cwd
	}
	if t.kind == mapTask {
		split := t.splits[t.index]
		own["mapreduce.map.input.file"] = "file:" + split.Path
		own["mapreduce.map.input.start"] = strconv.FormatInt(split.Start, 10)
		own["mapreduce.map.input.length"] = strconv.FormatInt(split.Length, 10)
	}
	for old, current := range perTaskOldNames {
		if value, ok := own[current]; ok {
			own[old] = value
		}
	}
	return own
}

// environment layers, from the bottom: what is inherited, mapreduce.map.env or
// mapreduce.reduce.env, the properties, -cmdenv, and TMPDIR.
func (t *task) environment() []string {
	env := map[string]string{"PWD": t.dir}
	for _, name := range inherited {
		if value, ok := os.LookupEnv(name); ok {
			env[name] = value
		}
	}
	own, properties := t.ownProperties(), maps.Clone(t.Properties)
	maps.Copy(properties, own)
	set := func(settings []string, expand func(string) string) {
		for _, setting := range settings {
			if name, value, ok := strings.Cut(setting, "="); ok && name != "" {
				env[strings.TrimSpace(name)] = expand(value)
			}
		}
	}
	set(properties.Container(string(t.kind)), func(value string) string { // YARN has a shell set these
		return os.Expand(properties.Expand(value), func(name string) string { return env[name] })
	})
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if value, isSet := properties.Lookup(name); isSet {
			env[streaming.EnvName(name)] = cmp.Or(own[name], value)
		}
	}
	set(strings.Split(properties.Get("stream.addenvironment"), " "), strings.Clone)
	env["TMPDIR"] = filepath.Join(t.dir, "tmp")

	var list []string
	for _, name := range slices.Sorted(maps.Keys(env)) {
		variable := name + "=" + env[name]
		list = append(list, variable[:min(len(variable), maxVariable)])
	}
	return list
}
