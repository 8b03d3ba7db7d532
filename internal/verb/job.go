package verb

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"relstream/internal/command"
	"relstream/internal/format/folder"
	"relstream/internal/operator"
	"relstream/internal/streamargs"
)

// A Job is a planned Streaming job.
type Job struct {
	Properties                []string // name=value
	Shipped                   []Shipped
	Inputs                    []string // paths, not globs
	Mapper, Combiner, Reducer []string
	Partitioner               string
	Reducers                  int
	Output                    string // "" to print the rows

	folder.Description      // of the output
	PrintHeader        bool // its names go to stdout too
	// MapperShare, if not zero, is the percentage of a memory budget that is best given to the tasks.
	MapperShare int
	Broadcast   bool
	// Replans are the exit statuses of a task on which the job will be run again, in another way.
	Replans []int
}

// Shipped is a local file that tasks find under a name.
type Shipped struct{ Path, Name string }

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
func (j *Job) Args(output string, programs []Shipped, properties ...string) []string {
	var args []string
	for _, property := range slices.Concat(properties, j.Properties) {
		args = append(args, "-D", property)
	}
	args = append(args, "-files", FileList(slices.Concat(programs, j.Shipped)))
	for _, input := range j.Inputs {
		args = append(args, "-input", streamargs.NotAnOption(streamargs.EscapeGlob(input)))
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

// FileList writes files as a value of -files, which is URIs between commas.
func FileList(files []Shipped) string {
	uris := make([]string, len(files))
	for i, file := range files {
		uris[i] = strings.NewReplacer("%2F", "/", "$", "%24", ":", "%3A").Replace(url.PathEscape(file.Path))
		if !strings.HasSuffix(file.Path, "/"+file.Name) {
			uris[i] += "#" + file.Name
		}
	}
	return strings.Join(uris, ",")
}

// Supervised is the property that a runner sets when it will call a job's check.
const Supervised = operator.SupervisedProperty + "=true"

// keepLinesWhole stops Hadoop from adding a tab to each output line that has none.
func (j *Job) keepLinesWhole() {
	switch {
	case j.Reducer == nil:
		j.Properties = append(j.Properties, "stream.map.output=keyonlytext")
	case j.Combiner == nil: // a combiner cannot be used with it; every line of such a job has a tab
		j.Properties = append(j.Properties, "stream.reduce.output=keyonlytext")
	}
}
