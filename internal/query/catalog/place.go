package catalog

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"relstream/internal/base/streamargs"
	"relstream/internal/format/pack"
	"relstream/internal/task/op"
)

// A Placement is how one job reads some tables.
type Placement struct {
	// Inputs are the job's, with each file once.
	Inputs []string
	// Recursive is set if some of those are folders, with all that is beneath them.
	Recursive bool
	// Paths has, for each table, those of the patterns by which a mapper knows its files.
	Paths [][]string
	// Scans has, for each table, what reads a mapper's split of it.
	Scans []op.Scan
}

// Place makes some tables reachable for a job.
func (c *Catalog) Place(ctx context.Context, tables []*Table) (*Placement, error) {
	for _, t := range tables {
		if err := c.place(ctx, t); err != nil {
			return nil, err
		}
	}
	if err := c.spellAlike(ctx, tables); err != nil {
		return nil, err
	}
	overlap, err := c.checkOverlap(tables)
	if err != nil {
		return nil, err
	}
	p, listed := &Placement{}, map[string]bool{}
	for _, t := range tables {
		inputs, patterns := c.placed[t.Path], c.placed[t.Path]
		if folder, ok := c.placedFolder(t); ok && !overlap {
			inputs, patterns, p.Recursive = []string{folder}, []string{folder + "/*"}, true
		}
		for _, input := range inputs {
			if !listed[input] {
				listed[input] = true
				p.Inputs = append(p.Inputs, input)
			}
		}
		p.Paths, p.Scans = append(p.Paths, patterns), append(p.Scans, c.scan(t, c.placed[t.Path]))
	}
	return p, nil
}

// scan returns what reads a table whose files, unless they are packed, a task knows by some paths.
func (c *Catalog) scan(t *Table, paths []string) op.Scan {
	if c.packs[t.Path] == nil {
		return op.Scan{Table: t.Name, Format: t.reader(paths)}
	}
	return op.Scan{Table: t.Name, PackMarker: pack.Marker(c.store.scratch.Marker), Format: t.reader(pathsOf(t.files))}
}

func (c *Catalog) place(ctx context.Context, t *Table) error {
	if c.placed[t.Path] != nil {
		return nil
	}
	packs, err := c.pack(ctx, t)
	switch {
	case err != nil:
		return err
	case packs != nil:
		c.placed[t.Path], err = c.placeFiles(ctx, packs, true)
		return err
	case t.isRemote():
		c.placed[t.Path] = pathsOf(t.files)
		return nil
	}
	isStaged := slices.ContainsFunc(t.files, func(f File) bool { return f.Staged })
	c.placed[t.Path], err = c.placeFiles(ctx, t.files, isStaged || t.saysIsLocal)
	for i, placed := range c.placed[t.Path] {
		if path.Base(placed) != path.Base(t.files[i].Path) { // an upload
			c.store.noteCopy(placed, t.files[i].Path)
		}
	}
	return err
}

func (c *Catalog) isReadInPlace(t *Table) bool { return t.isRemote() && c.packs[t.Path] == nil }

func pathsOf(files []File) []string {
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Path
	}
	return paths
}

// spellAlike writes remote paths in full if two tables may have one file under two
// names, such as t.csv and /user/ada/t.csv. Hadoop would read it twice, each time for both.
func (c *Catalog) spellAlike(ctx context.Context, tables []*Table) error {
	tables = slices.DeleteFunc(slices.Clone(tables), func(t *Table) bool { return !c.isReadInPlace(t) })
	if !mayHaveAliases(tables) {
		return nil
	}
	home, err := c.lister.remote.Home(ctx)
	if err != nil {
		return err
	}
	for _, t := range tables {
		for i, file := range c.placed[t.Path] {
			full := home.Resolve(file)
			if full.MayShareSystem(home) {
				full.Authority = home.Authority
			}
			c.placed[t.Path][i] = full.String()
		}
	}
	return nil
}

// mayHaveAliases reports whether two files look the same, and have paths of different kinds.
func mayHaveAliases(tables []*Table) bool {
	kinds := map[string]string{} // by what a file looks like
	for _, t := range tables {
		for _, file := range t.files {
			at := streamargs.Locate(file.Path)
			start := at.Path[:len(at.Path)-len(strings.TrimLeft(at.Path, "./"))]
			kind := strings.TrimSuffix(file.Path, at.Path) + start
			look := fmt.Sprint(path.Base(file.Path), " ", file.Size, file.Modified)
			if other, seen := kinds[look]; seen && other != kind {
				return true
			}
			kinds[look] = kind
		}
	}
	return false
}

// checkOverlap reports whether tables of different paths have a file in common.
// A file is read once, so all its tables must read it alike.
func (c *Catalog) checkOverlap(tables []*Table) (overlap bool, err error) {
	owners := map[string]*Table{}
	for _, t := range tables {
		for _, file := range c.placed[t.Path] {
			first := owners[file]
			if first == nil {
				owners[file] = t
				continue
			}
			isAlike := first.Dialect == t.Dialect && first.Width == t.Width && slices.Equal(first.Names, t.Names)
			if !isAlike && !t.Void {
				return false, fmt.Errorf("%s is in both %s and %s, which are not read alike; "+
					"give --separator and --header", file, first.Name, t.Name)
			}
			overlap = overlap || !t.hasPathOf(first)
		}
	}
	return overlap, nil
}

// placedFolder returns the folder that can stand for all of a table's files.
func (c *Catalog) placedFolder(t *Table) (string, bool) {
	folder, ok := strings.CutSuffix(c.placed[t.Path][0], "/"+t.files[0].Below)
	return folder, ok && t.folder && c.packs[t.Path] == nil && folder != "" && !hidden(path.Base(folder))
}
