package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"relstream/internal/base/streamargs"
	"relstream/internal/core/ident"
	"relstream/internal/format"
)

// A lister finds the files that arguments name, on this machine and on the remote file system.
type lister struct {
	remote Remote // or nil
	dryRun bool
	listed map[Query]Listing
}

// A reading is one thing that an argument can mean.
type reading struct {
	Query
	name string // before the =, if that is taken to name the table

	local       []File
	localErr    error
	asksRemote  bool
	saysIsLocal bool // by its spelling
}

// readingsOf reads an argument as a path, else as a glob, else as NAME=TABLE. It stops at the first that is here.
func (l *lister) readingsOf(arg string) []reading {
	meanings := []reading{{Query: Query{Path: arg}}}
	if name, rest, ok := strings.Cut(arg, "="); ok && name != "" && !strings.Contains(name, "/") {
		meanings = append(meanings, reading{Query: Query{Path: rest}, name: name})
	}
	var readings []reading
	for _, r := range meanings {
		readings = append(readings, r)
		if streamargs.IsGlob(r.Path) {
			r.Glob = true
			readings = append(readings, r)
		}
	}
	for i := range readings {
		l.lookHere(&readings[i])
		if readings[i].localErr != nil {
			continue
		}
		for j := range i + 1 { // so that a dry run on local tables needs no Hadoop
			readings[j].asksRemote = readings[j].asksRemote && !l.dryRun
		}
		return readings[:i+1]
	}
	return readings
}

// lookHere lists a reading on this machine, and decides whether the remote file system must be asked too.
func (l *lister) lookHere(r *reading) {
	hasRemote := l.remote != nil
	local, mayBeLocal := streamargs.LocalPath(r.Path)
	switch {
	case r.Path == "":
		r.localErr = fs.ErrNotExist
	case r.Path == "-":
		r.local = []File{{Path: "-", stream: true}}
	case !mayBeLocal && !hasRemote:
		r.localErr = fmt.Errorf("%s: localrun reads only local files; use hadooprun", r.Path)
	case !mayBeLocal:
		r.localErr, r.asksRemote = fs.ErrNotExist, true
	default:
		r.local, r.localErr = listLocal(local, r.Glob)
		first, _, _ := strings.Cut(r.Path, "/")
		r.saysIsLocal = local != r.Path || (first == "." || first == "..") && !errors.Is(r.localErr, fs.ErrNotExist)
		isStream := slices.ContainsFunc(r.local, func(f File) bool { return f.stream })
		// Hadoop takes no colon in a name.
		r.asksRemote = hasRemote && !r.saysIsLocal && !isStream && !strings.Contains(r.Path, ":")
	}
}

// findTables lists all arguments, with one question to the remote file system.
func (l *lister) findTables(ctx context.Context, args []string) ([]*Table, error) {
	readings := make([][]reading, len(args))
	var queries []Query
	for i, arg := range args {
		readings[i] = l.readingsOf(arg)
		for _, r := range readings[i] {
			if !r.asksRemote {
				continue
			}
			queries = append(queries, r.Query)
			if beside, ok := markersBeside(r.Query); ok {
				queries = append(queries, beside)
			}
		}
	}
	if err := l.listRemote(ctx, queries); err != nil {
		return nil, err
	}
	var tables []*Table
	for i, arg := range args {
		t, err := l.findTable(ctx, arg, readings[i])
		if err != nil {
			return nil, err
		}
		// In a mapper's flags these characters follow or separate names.
		t.Name = strings.NewReplacer("=", "_", ",", "_").Replace(t.Name)
		isTaken := func(other *Table) bool { return ident.Same(other.Name, t.Name) }
		for base, n := t.Name, 2; slices.ContainsFunc(tables, isTaken); n++ {
			t.Name, t.Renamed = base+"_"+strconv.Itoa(n), true
		}
		tables = append(tables, t)
	}
	return tables, nil
}

// listRemote adds to l.listed the answers that it lacks.
func (l *lister) listRemote(ctx context.Context, queries []Query) error {
	var open []Query
	for _, q := range queries {
		if _, known := l.listed[q]; !known {
			l.listed[q], open = Listing{}, append(open, q)
		}
	}
	if open == nil {
		return nil
	}
	answers, err := l.remote.List(ctx, open)
	for i, answer := range answers {
		l.listed[open[i]] = answer
	}
	return err
}

func (l *lister) findTable(ctx context.Context, arg string, readings []reading) (*Table, error) {
	for _, r := range readings {
		found, err := l.choosePlace(ctx, r)
		if errors.Is(err, fs.ErrNotExist) || err == nil && r.Glob && onlyHidden(found) {
			continue
		} else if err != nil {
			return nil, err
		}
		return newTable(r, found), nil
	}
	if readings[len(readings)-1].Glob {
		return nil, fmt.Errorf("%s: no such file or folder, and as a glob it matches no files", arg)
	}
	return nil, fmt.Errorf("%s: no such file or folder", arg)
}

// choosePlace returns a reading's files, from the one place that has them.
func (l *lister) choosePlace(ctx context.Context, r reading) ([]File, error) {
	there := l.listed[r.Query]
	switch {
	case !r.asksRemote || !there.Exists:
		return r.local, r.localErr
	case r.localErr != nil || r.Glob && onlyHidden(r.local):
		return there.Files, nil
	case path.IsAbs(r.Path) && isCopyOf(there.Files, r.local):
		return there.Files, nil
	}
	here, remote := "./"+r.Path, "its full URI"
	if path.IsAbs(r.Path) {
		here = "file://" + r.Path
	}
	if home, err := l.remote.Home(ctx); err == nil {
		remote = home.Resolve(r.Path).String()
	}
	return nil, fmt.Errorf("%s is in two places; write %s for the one on this machine, or %s for Hadoop's",
		r.Path, here, remote)
}

// onlyHidden reports whether a glob has matches, and all are hidden. An empty folder is a match, but is not listed.
func onlyHidden(found []File) bool {
	return len(found) > 0 && !slices.ContainsFunc(found, func(f File) bool {
		first, _, _ := strings.Cut(f.Below, "/")
		return !streamargs.Hidden(first)
	})
}

func newTable(r reading, found []File) *Table {
	t := &Table{Name: r.name, Path: r.Path, isGlob: r.Glob, saysIsLocal: r.saysIsLocal}
	if r.Glob {
		t.Name = cmp.Or(t.Name, globName(r.Path))
	}
	t.Name = cmp.Or(t.Name, format.Stem(r.Path))
	t.files, t.markers = sortOut(found)
	isOneFile := len(found) == 1 && found[0].Below == ""
	t.folder = !r.Glob && !isOneFile && !slices.ContainsFunc(found, isFolderMarker) // which Hadoop would read
	t.snapshots = takeSnapshots(t.files)
	return t
}

// globName names a glob's table by the fixed text before its first wildcard.
func globName(pattern string) string {
	fixed := pattern[:strings.IndexAny(pattern, streamargs.Wildcards)]
	fixed = strings.TrimRight(strings.TrimSuffix(fixed, "part-"), "/-_.")
	if fixed == "" {
		return "table"
	}
	return format.Stem(fixed)
}
