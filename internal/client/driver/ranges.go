package driver

import (
	"context"
	"fmt"
	"path"
	"slices"

	"relstream/internal/core/batch"
	"relstream/internal/format/lines"
	"relstream/internal/query/catalog"
	"relstream/internal/query/plan"
	"relstream/internal/task/expr"
	"relstream/internal/task/op"
	"relstream/internal/task/ordering"
	"relstream/internal/task/stage"
)

const maxRanges = 1000

// planRanges gives each reducer of a sort a range of keys, so that the parts are in order.
// The bounds come from a sample. A poor one costs balance, never the order.
func (e *execution) planRanges(ctx context.Context, s *plan.Stage, job *Job, file stage.Stage) error {
	if job.Reducers > maxRanges {
		return fmt.Errorf("order can use at most %d reducers", maxRanges)
	}
	keys, err := e.sampleHere(ctx, s, job.Reducers)
	if err != nil {
		return err
	}
	var bounds []string
	var boundsFile string
	if keys != nil {
		slices.Sort(keys)
		for i := 1; i < job.Reducers; i++ {
			bounds = append(bounds, keys[i*len(keys)/job.Reducers])
		}
	} else if boundsFile, err = e.sampleInJob(ctx, s, job, file); err != nil {
		return err
	}
	for _, sort := range s.Sorts() {
		sort.Bounds, sort.BoundsFile = bounds, boundsFile
	}
	job.Partitioner = "org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner"
	job.Properties = append(job.Properties, "mapreduce.partition.keypartitioner.options="+ordering.TokenOptions)
	return nil
}

// sampleHere returns some keys of a stage that sorts a table as it is, or nil if it takes a job to sample them.
func (e *execution) sampleHere(ctx context.Context, s *plan.Stage, ranges int) ([]string, error) {
	t, sort := s.Inputs[0].Table, s.Sorts()[0]
	keys := []string{ordering.AnyBound}
	switch isTableAsItIs := len(s.Inputs) == 1 && t != nil && sort.Input == s.Inputs[0].Scan; {
	case !isTableAsItIs && e.OneJob:
		return keys, nil
	case !isTableAsItIs:
		return nil, nil
	}
	key, err := ordering.NewKey(new(expr.Compiler), sort.Order.By, sort.Order.Per)
	if err != nil {
		return nil, err
	}
	takeKey := func(row *batch.Rows) {
		keys = append(keys, string(key.AppendRouting(nil, row, sort.Order.IsLimited())))
	}
	const leastSpots = 4096
	wanted := ordering.KeysPerRange * ranges
	whole, ok := e.catalog.VisitSpots(t, max(wanted, leastSpots), takeKey)
	// Where localrun chose the number itself, balance is not worth reading the table twice.
	mustBeEven := e.runner.Remote() != nil || e.Reducers != 0
	switch {
	case ok && (whole || len(keys) >= wanted):
	case mustBeEven && !e.OneJob:
		return nil, nil
	case !ok:
		err = e.catalog.VisitHeads(ctx, t, takeKey)
	}
	return keys, err
}

// sampleInJob runs a job that samples all the input of another, and ships that one the bounds. It returns their name.
func (e *execution) sampleInJob(ctx context.Context, s *plan.Stage, job *Job, file stage.Stage) (string, error) {
	sample := &Job{
		Name: job.Name + " (sample)", Inputs: job.Inputs, Reducers: 1, Temporary: true, MapperShare: job.MapperShare,
		Properties: slices.Clone(job.Properties), Shipped: slices.Clone(job.Shipped),
	}
	file = stage.Stage{
		Inputs: slices.Clone(file.Inputs), Reduce: &op.Bounds{Ranges: job.Reducers}, Output: lines.Shuffle{},
	}
	for i, sort := range s.Sorts() {
		file.Inputs[i].Map = &op.SampleKeys{
			Order: sort.Order, Ranges: job.Reducers, InputSize: s.Size, Input: sort.Input,
		}
	}
	if err := e.shipStage(sample, file, nil); err != nil {
		return "", err
	}
	var outcome Outcome
	var err error
	if e.DryRun {
		outcome.Folder, err = e.runner.Script(ctx, sample)
	} else {
		e.Say("sampling the keys, to share them evenly among the reducers")
		// Whatever is wrong with the rows, the job that follows will meet it too.
		outcome, err = e.runner.Run(ctx, sample, func(Outcome) error { return nil })
	}
	const onlyPart = "part-00000"
	bounds := catalog.Shipped{
		Path: path.Join(outcome.Folder, onlyPart), Name: e.scratch.NewName("bounds"), Remote: e.runner.Remote() != nil,
	}
	job.Shipped = append(job.Shipped, bounds)
	return bounds.Name, err
}
