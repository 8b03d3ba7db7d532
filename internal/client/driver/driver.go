// Package driver sees a question through: it has it planned, runs its stages in
// order on a Runner, checks each, plans again where a task asks for that, and cleans up.
package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"relstream/internal/base/report"
	"relstream/internal/base/scratch"
	"relstream/internal/query/catalog"
	"relstream/internal/query/plan"
)

// A Question is what a command asks.
type Question struct {
	// Title, such as the verb, goes into the names of its jobs.
	Title string
	// Tables are the arguments that name them.
	Tables []string
	// Plan settles the tables and returns a plan for them. It is called again if they must be read otherwise.
	Plan func(ctx context.Context, p *plan.Planner, tables []*catalog.Table) (*plan.Query, error)
}

// A driver has what stays the same while one question is answered.
type driver struct {
	*Settings
	runner  Runner
	scratch *scratch.Folder
	catalog *catalog.Catalog
}

// Run answers a question. However it ends, nothing is left of its scratch folders.
func Run(ctx context.Context, q Question, settings *Settings, runner Runner) (err error) {
	settings.DryRun = settings.DryRun || settings.Explain
	d := &driver{Settings: settings, runner: runner}
	if d.scratch, err = scratch.New(); err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, d.scratch.Remove()) }()
	if err := runner.Start(settings, d.scratch); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, runner.Close()) }()
	d.catalog = catalog.New(catalog.Options{
		Remote: runner.Remote(), Place: runner.Place, Scratch: d.scratch,
		DryRun: d.DryRun, Reading: &d.Reading, Say: d.Say,
	})
	tables, err := d.catalog.Find(ctx, q.Tables)
	if err != nil {
		return err
	}
	err = d.answer(ctx, q, tables)
	if statusOf(err) == report.StatusWiden {
		d.Say("a column that is empty in the first rows has a value later; running again with that column")
		d.catalog.KeepEmptyColumns()
		err = d.answer(ctx, q, tables)
	}
	return d.catalog.UseOwnNames(err)
}

func (d *driver) answer(ctx context.Context, q Question, tables []*catalog.Table) error {
	planner := &plan.Planner{
		Catalog: d.catalog, ReducersGiven: d.Reducers > 0, Say: d.Say,
		Room: func(inputSize int64) int64 { return d.runner.Capacity(inputSize).Broadcast },
	}
	query, err := q.Plan(ctx, planner, tables)
	if err != nil {
		return err
	}
	if err := planner.Rewrite(ctx, query); err != nil {
		return err
	}
	if d.Explain {
		_, err := fmt.Print(plan.Explain(plan.Cut(query.Root)))
		return err
	}
	err = d.newExecution(q.Title, query, tables).run(ctx)
	if statusOf(err) == report.StatusTooBig && query.CanFallBack() {
		d.Say("the broadcast tables did not fit after all; running again with --strategy shuffle")
		query.FallBack()
		err = d.newExecution(q.Title, query, tables).run(ctx)
	}
	return err
}

// statusOf returns the exit status of the task through which a job failed, or 0.
func statusOf(err error) int {
	if task, ok := errors.AsType[*TaskError](err); ok {
		return task.Status
	}
	return 0
}
