package verb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"relstream/internal/base/phrase"
	"relstream/internal/format/folder"
	"relstream/internal/format/tsv"
	"relstream/internal/task/operator"
)

// A plan is a job, and what its verb does about the outcome.
type plan struct {
	Job
	reads []*Table // the tables that are its input
	// escapes is how tasks write tabs and line breaks into an output folder.
	escapes tsv.Mode

	needsBounds bool // from a job that samples its input

	check  func(Outcome) error                  // may fail the job
	report func(context.Context, Outcome) error // takes the counters that it explains
	// fallback plans again if a broadcast table turns out too big.
	fallback func() (*plan, error)
}

// complete fills in what all jobs have in common.
func (s *Session) complete(ctx context.Context, p *plan, tables []*Table) error {
	if err := s.placeInputs(ctx, p); err != nil {
		return err
	}
	capacity := s.runner.Capacity(sizeOf(p.reads...))
	if p.Reducer != nil && p.Reducers == 0 {
		p.Reducers = cmp.Or(s.reducers, capacity.Reducers)
	} else if s.reducers != 0 && s.reducers != p.Reducers {
		s.Say("--reducers does not apply: this job has %s", phrase.Plural(int64(p.Reducers), "reducer"))
	}
	if s.maxBadRows > 0 {
		flag := "--max-bad-rows=" + strconv.Itoa(s.maxBadRows)
		if p.Mapper = append(p.Mapper, flag); p.Reducer != nil {
			p.Reducer = append(p.Reducer, flag)
		}
	}
	p.keepLinesWhole()
	if !s.SplitsChosen() {
		p.Properties = append(p.Properties, capacity.Properties...)
	}
	if p.Output = s.Output; p.Output != "" {
		p.predictEscapes(tables, s.DryRun)
	}
	p.Properties = append(p.Properties, s.Properties...)
	if slices.ContainsFunc(p.reads, func(t *Table) bool { return t.Unsplit }) {
		p.Properties = append(p.Properties, unsplit)
	}
	p.Name = s.jobName(tables)
	if p.needsBounds {
		if err := s.findBounds(ctx, p); err != nil {
			return err
		}
	}
	return s.shipLongCommands(&p.Job)
}

func (s *Session) jobName(tables []*Table) string {
	name := "relstream " + s.verb + " " + strings.Join(namesOf(tables), ", ")
	if s.Output != "" {
		name += " into " + s.Output
	}
	return name
}

const (
	unsplit = operator.UnsplitProperty + "=" + operator.UnsplitSize
	widen   = operator.WidenProperty + "=true"
)

// predictEscapes picks the way of writing that the output will most likely turn
// out to need. A dry run cannot wait and see, so it picks one that is never wrong.
func (p *plan) predictEscapes(tables []*Table, dryRun bool) {
	commandLine := strings.Join(slices.Concat(p.Mapper, p.Reducer), " ")
	breaks, backslashes := strings.ContainsAny(commandLine, "\t\n\r"), strings.Contains(commandLine, `\`)
	for _, t := range tables {
		breaks, backslashes = breaks || t.Breaks, backslashes || t.Backslashes
	}
	switch {
	case dryRun && backslashes && !breaks:
		p.setEscapes(tsv.None)
		p.Escapes = folder.Verbatim
	case dryRun, breaks && backslashes:
		p.setEscapes(tsv.All)
		p.Escapes = folder.Escaped
	default:
		p.setEscapes(tsv.Breaks)
	}
}

func (p *plan) setEscapes(mode tsv.Mode) {
	const setting = tsv.ModeProperty + "="
	isEarlier := func(property string) bool { return strings.HasPrefix(property, setting) }
	p.Properties = slices.DeleteFunc(p.Properties, isEarlier)
	p.Properties, p.escapes = append(p.Properties, setting+string(mode)), mode
}

// settleEscapes takes the counters that say what the output's backslashes mean.
// It returns ErrRunAgain, having changed the plan, if they could not be read back.
func (p *plan) settleEscapes(counters map[string]int64) error {
	counts := tsv.Counts{Breaks: counters[operator.Breaks], Lookalikes: counters[operator.Lookalikes]}
	delete(counters, operator.Breaks)
	delete(counters, operator.Lookalikes)
	var modes []tsv.Mode
	if p.Escapes, modes = folder.EscapesFor(counts); p.Output != "" && !slices.Contains(modes, p.escapes) {
		p.setEscapes(modes[0])
		return ErrRunAgain
	}
	return nil
}

// runOnce runs a job, and checks its counters and its inputs before its output is completed.
func (s *Session) runOnce(ctx context.Context, p *plan, tables []*Table) (Outcome, error) {
	job := &p.Job
	if job.Replans = nil; !slices.Contains(job.Properties, unsplit) {
		job.Replans = append(job.Replans, operator.StatusUnsplit)
	}
	if p.fallback != nil {
		job.Replans = append(job.Replans, operator.StatusTooBig)
	}
	if slices.Contains(job.Properties, widen) {
		job.Replans = append(job.Replans, operator.StatusWiden)
	}
	inputs := s.watchInputs(ctx, p, tables)
	defer inputs.early.Wait()
	return s.runner.Run(ctx, job, func(o Outcome) error {
		if err := inputs.check(o); err != nil {
			return err
		}
		if n := o.Counters[operator.Mappers]; n != int64(o.Splits) {
			return fmt.Errorf("the counters of only %d of the job's %s came back, so rows may be missing",
				n, phrase.Plural(int64(o.Splits), "mapper"))
		}
		delete(o.Counters, operator.Mappers)
		if n := o.Counters[operator.BadRows]; n > int64(s.maxBadRows) {
			return fmt.Errorf("the job met %s, which is more than --max-bad-rows %d", phrase.Plural(n, "bad row"), s.maxBadRows)
		}
		if p.check != nil {
			if err := p.check(o); err != nil {
				return err
			}
		}
		return p.settleEscapes(o.Counters)
	})
}

func (s *Session) execute(ctx context.Context, p *plan, tables []*Table) error {
	if err := s.complete(ctx, p, tables); err != nil {
		return err
	}
	if s.DryRun {
		return s.printScript(ctx, p)
	}
	if slices.ContainsFunc(tables, func(t *Table) bool { return t.MayWiden }) {
		p.Properties = append(p.Properties, widen)
	}
	outcome, err := s.runOnce(ctx, p, tables)
	if statusOf(err) == operator.StatusUnsplit && !slices.Contains(p.Properties, unsplit) {
		s.Say("a quoted field or a footer may lie at the edge of a split; running again with each file unsplit")
		p.Properties = append(p.Properties, unsplit)
		outcome, err = s.runOnce(ctx, p, tables)
	}
	if statusOf(err) == operator.StatusTooBig && p.fallback != nil {
		s.Say("the broadcast tables did not fit after all; running again with --strategy shuffle")
		if p, err = p.fallback(); err != nil {
			return err
		}
		return s.execute(ctx, p, tables)
	}
	if errors.Is(err, ErrRunAgain) {
		s.Say("the result has backslashes that need other escapes than the first rows suggested; running again")
		outcome, err = s.runOnce(ctx, p, tables)
	}
	if err != nil {
		return err
	}
	if s.Output == "" {
		void := !slices.ContainsFunc(tables, func(t *Table) bool { return !t.void })
		if err := printRows(ctx, outcome, tsv.HeaderLine(p.Names), p.PrintHeader && (outcome.Rows > 0 || !void)); err != nil {
			return err
		}
	}
	return s.summarize(ctx, p, outcome)
}

func statusOf(err error) int {
	if task, ok := errors.AsType[*TaskError](err); ok {
		return task.Status
	}
	return 0
}

func (s *Session) summarize(ctx context.Context, p *plan, o Outcome) error {
	if p.report != nil {
		if err := p.report(ctx, o); err != nil {
			return err
		}
	}
	text := phrase.Plural(o.Rows, "row")
	if s.Output != "" {
		text += " in " + s.Output
	}
	if counters := operator.Summary(o.Counters); counters != "" {
		text += " (" + counters + ")"
	}
	s.Say("%s", text)
	return nil
}

func (s *Session) printScript(ctx context.Context, p *plan) error {
	if s.maxBadRows > 0 {
		const note = "Each task may skip %d bad rows. The verb also fails if the counter %q is above that."
		s.Scratch.Comment(fmt.Sprintf(note, s.maxBadRows, operator.BadRows))
	}
	if err := s.runner.Script(ctx, &p.Job); err != nil || s.OneJob {
		return err
	}
	_, err := fmt.Print(s.Scratch.Text())
	return err
}
