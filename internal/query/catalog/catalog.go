// Package catalog knows which tables there are: it finds their files, on this
// machine or a remote file system, settles their layouts, and makes them reachable for jobs.
package catalog

import (
	"context"

	"relstream/internal/base/scratch"
	"relstream/internal/format/sniff"
)

// Options are what a Catalog needs of the command that it serves.
type Options struct {
	// Remote is a file system on which tables are sought too, or nil.
	Remote Remote
	// Place makes local files reachable for a job, and returns the paths by which it knows them.
	// Unless they are onlyHere, the remote file system may have them at the same paths.
	Place func(ctx context.Context, files []File, onlyHere bool) ([]string, error)
	// Scratch takes the copies, and in a DryRun the commands that would make them.
	Scratch *scratch.Folder
	DryRun  bool
	Reading *sniff.Flags
	// Say tells the user of a finding.
	Say func(format string, args ...any)
}

// A Catalog has the tables of one command.
type Catalog struct {
	lister     *lister
	store      *store
	placeFiles func(ctx context.Context, files []File, onlyHere bool) ([]string, error)
	say        func(format string, args ...any)

	reading   *sniff.Flags
	keepEmpty bool

	// These go by a table's Path, so that a path that is several tables is packed and uploaded once.
	packs  map[string][]File
	placed map[string][]string // the files or packs, as jobs know them
}

// New returns a Catalog that has looked at nothing yet.
func New(o Options) *Catalog {
	return &Catalog{
		lister:     &lister{remote: o.Remote, dryRun: o.DryRun, listed: map[Query]Listing{}},
		store:      &store{remote: o.Remote, scratch: o.Scratch, dryRun: o.DryRun, fetched: map[string]Copy{}},
		placeFiles: o.Place, say: o.Say, reading: o.Reading,
		packs: map[string][]File{}, placed: map[string][]string{},
	}
}

// Find lists the tables that some arguments name. Their layouts are unknown until Settle is called.
func (c *Catalog) Find(ctx context.Context, args []string) ([]*Table, error) {
	return c.lister.findTables(ctx, args)
}

// KeepEmptyColumns has Settle drop no column for being empty in the sample.
func (c *Catalog) KeepEmptyColumns() { c.keepEmpty = true }
