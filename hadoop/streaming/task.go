package streaming

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
)

// A Task is what Hadoop tells a mapper or reducer about itself.
type Task struct {
	ID        string // empty outside a task, as in a shell pipe
	Partition int    // the task's number among the mappers or the reducers

	// A mapper's split. InputFile is a URI that is not percent-encoded.
	InputFile     string
	Start, Length int64
	// SeveralFiles is set under an input format such as CombineTextInputFormat.
	// Hadoop then tells a mapper only of its first file, so the split is left empty.
	SeveralFiles bool

	// WorkingDir is the URI of the folder at which the job's relative paths start.
	WorkingDir string
}

// CurrentTask reads the task from the environment.
func CurrentTask() Task {
	get := func(name, oldName string) string {
		if value := Property(name); value != "" {
			return value
		}
		return Property(oldName)
	}
	number := func(name, oldName string) int64 {
		n, _ := strconv.ParseInt(get(name, oldName), 10, 64) // zero where unset
		return n
	}
	task := Task{
		ID:         get("mapreduce.task.id", "mapreduce.task.attempt.id"),
		Partition:  int(number("mapreduce.task.partition", "mapred.task.partition")),
		WorkingDir: get("mapreduce.job.working.dir", "mapred.working.dir"),
	}
	formats := Property("mapred.input.format.class")
	if strings.HasSuffix(formats, "DelegatingInputFormat") {
		formats = Property("mapreduce.input.multipleinputs.dir.formats")
	}
	task.SeveralFiles = strings.Contains(formats, "Combine") || strings.Contains(formats, "MultiFile")
	if !task.SeveralFiles {
		task.InputFile = get("mapreduce.map.input.file", "map.input.file")
		task.Start = number("mapreduce.map.input.start", "map.input.start")
		task.Length = number("mapreduce.map.input.length", "map.input.length")
	}
	return task
}

// LocalPath returns the input file's path if it is on this machine.
func (t Task) LocalPath() (string, bool) {
	return strings.CutPrefix(t.InputFile, "file:")
}

// Property returns a job property, or "" if the job does not set it.
func Property(name string) string { return os.Getenv(EnvName(name)) }

// EnvName is the variable in which a task finds a property.
func EnvName(property string) string {
	return strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' {
			return r
		}
		return '_'
	}, property)
}

// CounterPrefix starts the lines of a task's stderr that add to a counter.
const CounterPrefix = "reporter:counter:"

// Count adds amount to one of the job's counters through a task's stderr.
// Commas and line breaks, which the protocol cannot carry, become blanks.
func Count(stderr io.Writer, group, name string, amount int64) error {
	plain := strings.NewReplacer(",", " ", "\n", " ", "\r", " ")
	_, err := fmt.Fprintf(stderr, "%s%s,%s,%d\n", CounterPrefix, plain.Replace(group), plain.Replace(name), amount)
	return err
}

// Status sets the task's status line through its stderr, which also tells Hadoop that the task is alive.
func Status(stderr io.Writer, line string) error {
	_, err := fmt.Fprintf(stderr, "reporter:status:%s\n", line)
	return err
}
