package verb

import (
	"context"
	"slices"
	"sync"

	"relstream/internal/base/snapshot"
)

func takeSnapshots(files []File) (snapshots []*snapshot.Snapshot) {
	for _, file := range files {
		if !file.Remote && !file.stream {
			snapshots = append(snapshots, snapshot.Take(file.Path))
		}
	}
	return snapshots
}

// An inputWatch checks that no file of a job's tables has been truncated or replaced since it was listed.
type inputWatch struct {
	tables      []*Table
	checkRemote func() error

	early    sync.WaitGroup
	isEarly  bool
	earlyErr error
}

func (s *Session) watchInputs(ctx context.Context, p *plan, tables []*Table) *inputWatch {
	w := &inputWatch{tables: tables, checkRemote: func() error { return s.checkRemoteInputs(ctx, p) }}
	// A second listing takes long beside a small job, so it starts as soon as the mappers are done.
	const small = 16 << 20
	p.AfterMaps = nil
	if sizeOf(p.reads...) <= small {
		p.AfterMaps = sync.OnceFunc(func() {
			w.isEarly = true
			w.early.Go(func() { w.earlyErr = w.checkRemote() })
		})
	}
	return w
}

func (w *inputWatch) check(o Outcome) error {
	for _, t := range w.tables {
		for _, before := range t.snapshots {
			if err := before.Check(); err != nil {
				return err
			}
		}
	}
	w.early.Wait()
	if w.isEarly && !o.Retried {
		return w.earlyErr
	}
	return w.checkRemote()
}

// checkRemoteInputs lists again the tables that a job reads in place. Our copy of one cannot change.
func (s *Session) checkRemoteInputs(ctx context.Context, p *plan) error {
	var queries []Query
	for _, t := range p.reads {
		if q := (Query{t.path, t.isGlob}); t.isRemote() && t.packs == nil && !slices.Contains(queries, q) {
			queries = append(queries, q)
		}
	}
	if queries == nil {
		return nil
	}
	answers, err := s.runner.Remote().List(ctx, queries)
	if err != nil {
		return err
	}
	for i, now := range answers {
		if err := checkUnchanged(s.listed[queries[i]].Files, now.Files); err != nil {
			return err
		}
	}
	return nil
}

func checkUnchanged(earlier, later []File) error {
	files, _ := sortOut(earlier)
	byPath := map[string]File{}
	for _, file := range files {
		byPath[file.Path] = file
	}
	for _, now := range later {
		switch before, listed := byPath[now.Path]; {
		case listed && now.Size < before.Size:
			return snapshot.Changed(now.Path, "truncated")
		case listed && (now.Size > before.Size || !now.Modified.Equal(before.Modified)):
			return snapshot.Changed(now.Path, "replaced or added to")
		}
	}
	return nil
}
