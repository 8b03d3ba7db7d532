package catalog

import (
	"context"
	"slices"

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

// CheckLocal returns an error if a local file of some tables has been truncated or replaced since it was listed.
func CheckLocal(tables []*Table) error {
	for _, t := range tables {
		for _, before := range t.snapshots {
			if err := before.Check(); err != nil {
				return err
			}
		}
	}
	return nil
}

// CheckRemote is CheckLocal for the remote tables that a job reads in place. Our copy of one cannot change.
func (c *Catalog) CheckRemote(ctx context.Context, tables []*Table) error {
	var queries []Query
	for _, t := range tables {
		if q := (Query{t.Path, t.isGlob}); c.isReadInPlace(t) && !slices.Contains(queries, q) {
			queries = append(queries, q)
		}
	}
	if queries == nil {
		return nil
	}
	listings, err := c.lister.remote.List(ctx, queries)
	if err != nil {
		return err
	}
	for i, now := range listings {
		if err := checkUnchanged(c.lister.listed[queries[i]].Files, now.Files); err != nil {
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
