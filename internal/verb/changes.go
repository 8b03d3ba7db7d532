package verb

import (
	"context"
	"errors"
	"io/fs"

	"relstream/internal/snapshot"
)

// A listing is a table's files as they were before they were first read.
type listing struct {
	path   string
	isGlob bool
	local  []*snapshot.Snapshot
	remote map[string]File
}

func newListing(path string, isGlob bool, files []File) *listing {
	l := &listing{path: path, isGlob: isGlob, remote: map[string]File{}}
	for _, file := range files {
		if file.Remote {
			l.remote[file.Path] = file
		} else if !file.stream {
			l.local = append(l.local, snapshot.Take(file.Path))
		}
	}
	return l
}

// checkInputs returns an error if a file of some table has been truncated or replaced since it was listed.
func (s *Session) checkInputs(ctx context.Context, tables []*Table) error {
	checked := map[string]bool{}
	for _, t := range tables {
		if t.listing == nil || checked[t.path] {
			continue
		}
		checked[t.path] = true
		if err := t.listing.check(ctx, s.runner.Remote()); err != nil {
			return err
		}
	}
	return nil
}

func (l *listing) check(ctx context.Context, remote Remote) error {
	for _, before := range l.local {
		if err := before.Check(); err != nil {
			return err
		}
	}
	if len(l.remote) == 0 {
		return nil
	}
	files, err := remote.List(ctx, l.path, l.isGlob)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, now := range files {
		switch before, listed := l.remote[now.Path]; {
		case listed && now.Size < before.Size:
			return snapshot.Changed(now.Path, "truncated")
		case listed && (now.Size > before.Size || now.Modified != before.Modified):
			return snapshot.Changed(now.Path, "replaced or added to")
		}
	}
	return nil
}
