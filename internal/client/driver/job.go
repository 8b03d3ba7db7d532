package driver

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"relstream/internal/base/command"
	"relstream/internal/base/report"
	"relstream/internal/base/scratch"
	"relstream/internal/base/streamargs"
	"relstream/internal/format/folder"
	"relstream/internal/format/tsv"
	"relstream/internal/query/catalog"
)

// A Job is a planned Streaming job.
type Job struct {
	Name                      string   // says what it does
	Properties                []string // name=value
	Shipped                   []catalog.Shipped
	Inputs                    []string // paths, not globs
	Mapper, Combiner, Reducer []string
	Partitioner               string
	Reducers                  int
	// Output is "" if the runner is to pick a scratch folder. The rows are then printed, unless they are Temporary.
	Output string
	// Temporary is set if the output is for a later job.
	Temporary bool

	folder.Description      // of the output
	PrintHeader        bool // its names go to stdout too
	// MapperShare, if not zero, is the percentage of a memory budget that is best given to the tasks.
	MapperShare int
	Broadcast   bool
	// Replans are the exit statuses of a task on which the job will be run again, in another way.
	Replans []int
	// AfterMaps, if set, may be called once the mappers have read their input. It returns at once.
	AfterMaps func()

	escapes tsv.Mode // how tasks write tabs and line breaks into the Output
}

// Programs returns the operators that the job runs.
func (j *Job) Programs() []string {
	var programs []string
	for _, argv := range [][]string{j.Mapper, j.Combiner, j.Reducer} {
		if argv != nil && !slices.Contains(programs, argv[0]) {
			programs = append(programs, argv[0])
		}
	}
	return programs
}

// Args returns the arguments that follow hadoop jar hadoop-streaming.jar. A
// runner supplies the output, the programs' files and properties of its own.
func (j *Job) Args(output string, programs []catalog.Shipped, properties ...string) []string {
	var args []string
	for _, property := range slices.Concat(properties, j.Properties) {
		args = append(args, "-D", property)
	}
	if files := slices.Concat(programs, j.Shipped); len(files) > 0 {
		args = append(args, "-files", FileList(files))
	}
	for _, input := range j.Inputs {
		args = append(args, "-input", streamargs.NotAnOption(streamargs.EscapeInput(input)))
	}
	args = append(args, "-output", streamargs.NotAnOption(output), "-mapper", command.ForHadoop(j.Mapper))
	if j.Combiner != nil {
		args = append(args, "-combiner", command.ForHadoop(j.Combiner))
	}
	if j.Reducer != nil {
		args = append(args, "-reducer", command.ForHadoop(j.Reducer))
	}
	if j.Partitioner != "" {
		args = append(args, "-partitioner", j.Partitioner)
	}
	return append(args, "-numReduceTasks", strconv.Itoa(j.Reducers))
}

// ForReading returns the job for an output that only we will read, and so is not compressed.
func (j *Job) ForReading() *Job { return j.With("mapreduce.output.fileoutputformat.compress=false") }

// With returns a copy of the job with one more property, which wins over any other of its name.
func (j *Job) With(property string) *Job {
	other := *j
	other.Properties = append(slices.Clip(j.Properties), property)
	return &other
}

func (j *Job) has(property string) bool { return slices.Contains(j.Properties, property) }

// PrintSteps are the shell commands that print the result, given the one that prints the parts.
func (j *Job) PrintSteps(printParts string) []string {
	if j.PrintHeader {
		return []string{scratch.PrintLines(tsv.HeaderLine(j.Names)), printParts}
	}
	return []string{printParts}
}

// FileList writes files as a value of -files, which is URIs between commas.
func FileList(files []catalog.Shipped) string {
	uris := make([]string, len(files))
	for i, file := range files {
		uris[i] = EscapeURI(file.Path)
		if !strings.HasSuffix(file.Path, "/"+file.Name) {
			uris[i] += "#" + file.Name
		}
	}
	return strings.Join(uris, ",")
}

// EscapeURI writes a path for a URI in a property.
func EscapeURI(path string) string {
	return strings.NewReplacer("%2F", "/", "$", "%24", ":", "%3A").Replace(url.PathEscape(path))
}

// Supervised is the property that a runner sets when it will call a job's check.
const Supervised = report.SupervisedProperty + "=true"

// keepLinesWhole stops Hadoop from adding a tab to each output line that has none.
func (j *Job) keepLinesWhole() {
	switch {
	case j.Reducer == nil:
		j.Properties = append(j.Properties, "stream.map.output=keyonlytext")
	case j.Combiner == nil: // a combiner cannot be used with it; every line of such a job has a tab
		j.Properties = append(j.Properties, "stream.reduce.output=keyonlytext")
	}
}
