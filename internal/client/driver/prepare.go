package driver

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"relstream/internal/base/command"
	"relstream/internal/base/phrase"
	"relstream/internal/base/report"
	"relstream/internal/format"
	"relstream/internal/format/lines"
	"relstream/internal/format/sniff"
	"relstream/internal/format/tsv"
	"relstream/internal/query/catalog"
	"relstream/internal/query/plan"
	"relstream/internal/task/stage"
)

const (
	unsplit   = format.UnsplitProperty + "=" + format.UnsplitSize
	widen     = report.WidenProperty + "=true"
	recursive = "mapreduce.input.fileinputformat.input.dir.recursive=true"
)

// prepare makes the job that runs a stage.
func (e *execution) prepare(ctx context.Context, s *plan.Stage) (*Job, error) {
	job := &Job{Name: e.name, MapperShare: s.MapperShare, Broadcast: s.Copies != nil, Temporary: s != e.last()}
	if len(e.stages) > 1 {
		job.Name += " (" + e.position(s) + ")"
	}
	file := stage.Stage{Combine: s.Combine, Reduce: s.Reduce, Output: lines.Interim{}}
	var err error
	if file.Inputs, err = e.placeInputs(ctx, s, job); err != nil {
		return nil, err
	}
	if err := e.shipCopies(ctx, s, job); err != nil {
		return nil, err
	}
	capacity := e.runner.Capacity(s.Size)
	job.Reducers = e.countReducers(s, capacity)
	if !e.SplitsChosen() {
		job.Properties = append(job.Properties, capacity.Properties...)
	}
	if !job.Temporary {
		file.Output = tsv.Format{}
		e.describeResult(job)
	}
	job.Properties = append(job.Properties, e.Properties...)
	if slices.ContainsFunc(s.Tables(), func(t *catalog.Table) bool { return t.Unsplit }) {
		job.Properties = append(job.Properties, unsplit)
	}
	if s.Spread == plan.InRanges && job.Reducers > 1 {
		if err := e.planRanges(ctx, s, job, file); err != nil {
			return nil, err
		}
	}
	if !e.DryRun && slices.ContainsFunc(s.AllTables(), func(t *catalog.Table) bool { return t.MayWiden }) {
		job.Properties = append(job.Properties, widen)
	}
	return job, e.shipStage(job, file, layoutComments(s))
}

// placeInputs gives a job its inputs, and returns what tells its mappers which is which.
func (e *execution) placeInputs(ctx context.Context, s *plan.Stage, job *Job) ([]stage.Input, error) {
	placed, err := e.catalog.Place(ctx, s.Tables())
	if err != nil {
		return nil, err
	}
	job.Inputs = placed.Inputs
	if placed.Recursive { // or even an empty subfolder fails the job
		job.Properties = append(job.Properties, recursive)
	}
	inputs, table := make([]stage.Input, len(s.Inputs)), 0
	for i, input := range s.Inputs {
		inputs[i].Map = input.Map
		if input.From != nil {
			folder := e.outcomes[input.From].Folder
			job.Inputs, inputs[i].Paths = append(job.Inputs, folder), []string{folder + "/*"}
			continue
		}
		*input.Scan, inputs[i].Paths = placed.Scans[table], placed.Paths[table]
		table++
	}
	if len(inputs) == 1 {
		inputs[0].Paths = nil
	}
	return inputs, nil
}

func (e *execution) shipCopies(ctx context.Context, s *plan.Stage, job *Job) error {
	for _, input := range s.Copies {
		files, scan, err := e.catalog.Ship(ctx, input.Table)
		if err != nil {
			return err
		}
		job.Shipped, *input.Scan = append(job.Shipped, files...), scan
	}
	return nil
}

func (e *execution) countReducers(s *plan.Stage, capacity Capacity) int {
	n := cmp.Or(e.Reducers, capacity.Reducers)
	switch {
	case s.Reduce == nil:
		n = 0
	case s.Spread == plan.OneKey:
		n = cmp.Or(e.Reducers, 1)
	case s.Spread == plan.OneReducer:
		n = 1
	}
	if e.Reducers != 0 && e.Reducers != n && s == e.last() {
		e.Say("--reducers does not apply: this job has %s", phrase.Plural(int64(n), "reducer"))
	}
	return n
}

func (e *execution) describeResult(job *Job) {
	job.Output, job.PrintHeader = e.Output, e.query.Headed
	job.Names, job.Types = e.query.Names, e.query.Types()
	if job.Output != "" {
		job.predictEscapes(e.query.Text, e.tables, e.DryRun)
	}
}

// shipStage writes the file of a stage, and gives a job the commands that run it.
func (e *execution) shipStage(job *Job, file stage.Stage, comments []string) error {
	path, err := e.scratch.Write("stage", stage.Encode(file, append([]string{job.Name}, comments...)...))
	if err != nil {
		return err
	}
	name := e.scratch.NewName("stage")
	job.Shipped = append(job.Shipped, catalog.Shipped{Path: path, Name: name})
	flags := []string{"--" + stage.FileFlag + "=" + name}
	if e.MaxBadRows > 0 {
		flags = append(flags, "--max-bad-rows="+strconv.Itoa(e.MaxBadRows))
	}
	job.Mapper = append([]string{stage.MapProgram}, flags...)
	if file.Reduce != nil {
		job.Reducer = append([]string{stage.ReduceProgram}, flags...)
	}
	if file.Combine != nil {
		job.Combiner = append(slices.Clone(job.Reducer), "--"+stage.CombineFlag)
	}
	job.keepLinesWhole()
	return nil
}

// layoutComments show the flags that give a mapper which is called by hand the layout of each of a stage's tables.
func layoutComments(s *plan.Stage) []string {
	var comments []string
	for _, t := range s.AllTables() {
		argv := slices.Concat([]string{"By hand:"}, sniff.Args(&t.Layout, t.Name), []string{"--table=" + t.Name})
		comments = append(comments, command.ForHadoop(argv))
	}
	return comments
}
