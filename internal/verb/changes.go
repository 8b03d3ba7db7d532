package verb

import (
	"context"
	"slices"

	"relstream/internal/snapshot"
)

func takeSnapshots(files []File) (snapshots []*snapshot.Snapshot) {
	for _, file := range files {
		if !file.Remote && !file.stream {
			snapshots = append(snapshots, snapshot.Take(file.Path))
		}
	}
	return snapshots
}

// checkInputs returns an error if a file of some table has been truncated or replaced since it was listed.
// A remote table of which the job read our copy needs no check.
func (s *Session) checkInputs(ctx context.Context, p *plan, tables []*Table) error {
	var queries []Query
	for _, t := range tables {
		for _, before := range t.snapshots {
			if err := before.Check(); err != nil {
				return err
			}
		}
		readInPlace := t.isRemote() && t.packs == nil && slices.Contains(p.reads, t)
		if q := (Query{t.path, t.isGlob}); readInPlace && !slices.Contains(queries, q) {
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
