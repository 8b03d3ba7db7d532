package driver

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"relstream/internal/base/phrase"
	"relstream/internal/base/report"
	"relstream/internal/format/tsv"
	"relstream/internal/query/catalog"
	"relstream/internal/query/plan"
)

// An execution is one run through the stages of a query.
type execution struct {
	*driver
	name   string // of its jobs
	query  *plan.Query
	tables []*catalog.Table
	stages []*plan.Stage
	// outcomes are those of the stages that have ended. In a dry run they have only their Folder.
	outcomes map[*plan.Stage]Outcome
}

func (d *driver) newExecution(title string, query *plan.Query, tables []*catalog.Table) *execution {
	name := "relstream " + title + " " + strings.Join(catalog.NamesOf(tables), ", ")
	if d.Output != "" {
		name += " into " + d.Output
	}
	return &execution{
		driver: d, name: name, query: query, tables: tables,
		stages: plan.Cut(query.Root), outcomes: map[*plan.Stage]Outcome{},
	}
}

func (e *execution) run(ctx context.Context) error {
	if e.OneJob && len(e.stages) > 1 {
		return fmt.Errorf("this takes %d jobs, and only a single one can be checked", len(e.stages))
	}
	if e.DryRun && e.MaxBadRows > 0 {
		const note = "Each task may skip %d bad rows. The verb also fails if the counter %q is above that."
		e.scratch.Comment(fmt.Sprintf(note, e.MaxBadRows, report.BadRows))
	}
	for _, s := range e.stages {
		if err := e.runStage(ctx, s); err != nil {
			return err
		}
	}
	switch {
	case e.OneJob:
		return nil
	case e.DryRun:
		_, err := fmt.Print(e.scratch.Text())
		return err
	}
	return e.finish(ctx)
}

func (e *execution) runStage(ctx context.Context, s *plan.Stage) (err error) {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	switch {
	case len(e.stages) == 1:
	case e.DryRun:
		e.scratch.Comment(e.position(s))
	default:
		e.Say("%s", e.position(s))
	}
	job, err := e.prepare(ctx, s)
	if err != nil {
		return err
	}
	e.outcomes[s], err = e.submit(ctx, s, job)
	if statusOf(err) == report.StatusUnsplit && !job.has(unsplit) {
		e.Say("a quoted field or a footer may lie at the edge of a split; running again with each file unsplit")
		job.Properties = append(job.Properties, unsplit)
		e.outcomes[s], err = e.submit(ctx, s, job)
	}
	if errors.Is(err, ErrRunAgain) {
		e.Say("the result has backslashes that need other escapes than the first rows suggested; running again")
		e.outcomes[s], err = e.submit(ctx, s, job)
	}
	return err
}

func (e *execution) position(s *plan.Stage) string {
	return fmt.Sprintf("%s of %d", s.Name(), len(e.stages))
}

func (e *execution) last() *plan.Stage { return e.stages[len(e.stages)-1] }

// submit runs a stage's job and checks it, or in a dry run adds it to the script.
func (e *execution) submit(ctx context.Context, s *plan.Stage, job *Job) (Outcome, error) {
	if e.DryRun {
		folder, err := e.runner.Script(ctx, job)
		return Outcome{Folder: folder}, err
	}
	job.Replans = nil
	if !job.has(unsplit) {
		job.Replans = append(job.Replans, report.StatusUnsplit)
	}
	if s.Copies != nil && e.query.CanFallBack() {
		job.Replans = append(job.Replans, report.StatusTooBig)
	}
	if job.has(widen) {
		job.Replans = append(job.Replans, report.StatusWiden)
	}
	delete(e.outcomes, s) // of an earlier try
	inputs := e.watchInputs(ctx, s, job)
	defer inputs.early.Wait()
	return e.runner.Run(ctx, job, func(o Outcome) error {
		if err := inputs.check(o); err != nil {
			return err
		}
		if err := e.checkCounters(s, o); err != nil {
			return err
		}
		return job.settleEscapes(o.Counters)
	})
}

// finish prints the rows, if they are not to be stored, and says how it all went.
func (e *execution) finish(ctx context.Context) error {
	result := e.outcomes[e.last()]
	if e.Output == "" {
		var header []byte
		hasLines := slices.ContainsFunc(e.tables, func(t *catalog.Table) bool { return !t.Void })
		if e.query.Headed && (result.Rows > 0 || hasLines) {
			header = tsv.HeaderLine(e.query.Names)
		}
		if err := printRows(ctx, result, header); err != nil {
			return err
		}
	}
	for _, s := range e.stages {
		if s.Reported == nil {
			continue
		}
		if err := e.reportJoin(ctx, s.Reported, e.outcomes[s]); err != nil {
			return err
		}
	}
	text := phrase.Plural(result.Rows, "row")
	if e.Output != "" {
		text += " in " + e.Output
	}
	if summary := report.Summary(e.counters()); summary != "" {
		text += " (" + summary + ")"
	}
	e.Say("%s", text)
	return nil
}

// counters adds up those of the stages that have ended.
func (e *execution) counters() map[string]int64 {
	sums := map[string]int64{}
	for _, o := range e.outcomes {
		for name, n := range o.Counters {
			sums[name] += n
		}
	}
	return sums
}
