// Package local runs jobs on the engine for a user: raw Streaming jobs, and those that verbs plan.
package local

import (
	"context"
	"fmt"
	"os"

	"relstream/internal/client/progress"
	"relstream/localrun/internal/engine"
	"relstream/localrun/internal/jobconf"
)

// RunRaw runs a Streaming command line and prints its counters.
func RunRaw(ctx context.Context, args []string) error {
	job, err := jobconf.Parse(args)
	if err != nil {
		return err
	}
	for _, note := range job.Notes {
		fmt.Fprintln(os.Stderr, "localrun: note:", note)
	}
	result, err := runWatched(ctx, job, engine.Options{})
	if err == nil {
		fmt.Fprintf(os.Stderr, "%vOutput directory: %s\n", result.Counters, job.Output.Dir)
	}
	return err
}

// runWatched runs a job, with a progress bar if there is a terminal to show it on.
func runWatched(ctx context.Context, job *jobconf.Job, options engine.Options) (engine.Result, error) {
	p := &engine.Progress{}
	share := func(done, total int64) float64 { return float64(done) / float64(max(total, 1)) }
	bar := progress.Start(func() (mapped, reduced float64) {
		mapped = share(p.MappedBytes.Load(), p.InputBytes.Load())
		reduced = share(p.ReducedRecords.Load(), p.ShuffledRecords.Load())
		return mapped, reduced
	}, job.Reducers > 0)
	defer bar.Stop()
	options.Progress, options.Stderr = p, bar
	return engine.Run(ctx, job, options)
}
