package driver

import (
	"context"
	"fmt"
	"sync"

	"relstream/internal/base/phrase"
	"relstream/internal/base/report"
	"relstream/internal/query/catalog"
	"relstream/internal/query/plan"
	"relstream/internal/task/ordering"
)

// checkCounters judges a stage by what all its tasks saw.
func (e *execution) checkCounters(s *plan.Stage, o Outcome) error {
	if n := o.Counters[report.Mappers]; n != int64(o.Splits) {
		return fmt.Errorf("the counters of only %d of the job's %s came back, so rows may be missing",
			n, phrase.Plural(int64(o.Splits), "mapper"))
	}
	delete(o.Counters, report.Mappers)
	if n := e.counters()[report.BadRows] + o.Counters[report.BadRows]; n > int64(e.MaxBadRows) {
		return fmt.Errorf("the job met %s, which is more than --max-bad-rows %d",
			phrase.Plural(n, "bad row"), e.MaxBadRows)
	}
	for i, ranked := range s.Ranked {
		if err := ordering.Check(ranked.Label, o.Counters, i); err != nil {
			return err
		}
	}
	return nil
}

// An inputWatch checks that no file of a stage's tables has been truncated or replaced since it was listed.
type inputWatch struct {
	tables      []*catalog.Table
	checkRemote func() error

	early    sync.WaitGroup
	isEarly  bool
	earlyErr error
}

func (e *execution) watchInputs(ctx context.Context, s *plan.Stage, job *Job) *inputWatch {
	w := &inputWatch{tables: s.AllTables()}
	w.checkRemote = func() error { return e.catalog.CheckRemote(ctx, s.Tables()) }
	// A second listing takes long beside a small job, so it starts as soon as the mappers are done.
	const small = 16 << 20
	job.AfterMaps = nil
	if s.Size <= small {
		job.AfterMaps = sync.OnceFunc(func() {
			w.isEarly = true
			w.early.Go(func() { w.earlyErr = w.checkRemote() })
		})
	}
	return w
}

func (w *inputWatch) check(o Outcome) error {
	if err := catalog.CheckLocal(w.tables); err != nil {
		return err
	}
	w.early.Wait()
	if w.isEarly && !o.Retried {
		return w.earlyErr
	}
	return w.checkRemote()
}
