package verb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"relstream/internal/format/folder"
	"relstream/internal/format/sniff"
	"relstream/internal/streamargs"
	"relstream/internal/table"
)

// A Table is an argument of a verb.
type Table struct {
	Name string
	sniff.Findings
	content

	path    string
	listing *listing
	markers []File   // the hidden files and folders
	placed  []string // the files, as the job knows them
	renamed bool     // its own name was taken
	void    bool     // it has not even a header, so its columns are whatever the command speaks of
	options sniff.Options
	// wants is what the command says of this table, and shared what it says of it or another.
	wants, shared sniff.Wants
}

// content is what a look at a path has shown, which is the same for all tables with that path.
type content struct {
	looked    bool
	files     []File               // that hold the rows, in name order
	folder    bool                 // the path is a folder, and files are all that Hadoop would find beneath it
	stored    []folder.Description // if the files are a verb's output
	samples   []sniff.Sample
	unsampled bool // some files have no sample
	decoded   bool // the files are copies in UTF-8
}

func sizeOf(tables ...*Table) (size int64) {
	for _, t := range tables {
		for _, file := range t.files {
			size += file.Size
		}
	}
	return size
}

func namesOf(tables []*Table) []string {
	names := make([]string, len(tables))
	for i, t := range tables {
		names[i] = t.Name
	}
	return names
}

func (s *Session) findTables(ctx context.Context, args []string) ([]*Table, error) {
	var tables []*Table
	for _, arg := range args {
		t, err := s.findTable(ctx, arg)
		if err != nil {
			return nil, err
		}
		// In a mapper's flags these characters follow or separate names.
		t.Name = strings.NewReplacer("=", "_", ",", "_").Replace(t.Name)
		for base, n := t.Name, 2; slices.ContainsFunc(tables, func(other *Table) bool { return table.SameName(other.Name, t.Name) }); n++ {
			t.Name, t.renamed = base+"_"+strconv.Itoa(n), true
		}
		tables = append(tables, t)
	}
	return tables, nil
}

// findTable reads an argument as a path that exists, else as a glob, else as NAME=TABLE.
func (s *Session) findTable(ctx context.Context, arg string) (*Table, error) {
	t := &Table{path: arg}
	err := s.list(ctx, t)
	if name, rest, ok := strings.Cut(arg, "="); errors.Is(err, fs.ErrNotExist) && ok && name != "" && !strings.Contains(name, "/") {
		t = &Table{Name: name, path: rest}
		err = s.list(ctx, t)
	}
	if errors.Is(err, fs.ErrNotExist) && streamargs.IsGlob(t.path) {
		return nil, fmt.Errorf("%s: no such file or folder, and as a glob it matches no files", arg)
	} else if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: no such file or folder", arg)
	}
	t.Name = cmp.Or(t.Name, table.Stem(t.path))
	return t, err
}

// folderMarker ends the name of the file by which an object store marks a folder.
const folderMarker = "_$folder$"

// hidden reports whether Hadoop passes over a path, because a part of it starts with _ or a dot.
func hidden(below string) bool {
	return slices.ContainsFunc(strings.Split(below, "/"), streamargs.Hidden)
}

func (s *Session) list(ctx context.Context, t *Table) error {
	if t.path == "-" {
		t.files = []File{{Path: "-", stream: true}}
		return nil
	}
	found, err := s.listPath(ctx, t.path, false)
	t.folder = err == nil && (len(found) != 1 || found[0].Below != "")
	isGlob := errors.Is(err, fs.ErrNotExist) && streamargs.IsGlob(t.path)
	if isGlob {
		found, err = s.listPath(ctx, t.path, true)
		t.Name = cmp.Or(t.Name, globName(t.path))
	}
	for _, file := range found {
		switch dir, _ := path.Split(file.Below); {
		case hidden(dir):
		case strings.HasSuffix(file.Below, folderMarker):
			t.folder = false // or Hadoop would read it
		case hidden(file.Below):
			t.markers = append(t.markers, file)
		case !file.Folder:
			t.files = append(t.files, file)
		}
	}
	slices.SortFunc(t.files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	t.files = slices.Compact(t.files)
	if err == nil && isGlob && t.files == nil {
		return fs.ErrNotExist
	}
	t.listing = newListing(t.path, isGlob, t.files)
	return err
}

// globName names a glob's table by the fixed text before its first wildcard.
func globName(pattern string) string {
	fixed := pattern[:strings.IndexAny(pattern, streamargs.Wildcards)]
	fixed = strings.TrimRight(strings.TrimSuffix(fixed, "part-"), "/-_.")
	if fixed == "" {
		return "table"
	}
	return table.Stem(fixed)
}

// listPath asks the remote file system first. A dry run asks it last, so that local tables need no Hadoop.
func (s *Session) listPath(ctx context.Context, path string, isGlob bool) ([]File, error) {
	remote := s.runner.Remote()
	local, mayBeLocal := streamargs.LocalPath(path)
	switch {
	case path == "":
		return nil, fs.ErrNotExist
	case remote == nil && !mayBeLocal:
		return nil, fmt.Errorf("%s: localrun reads only local files; use hadooprun", path)
	case remote == nil:
		return listLocal(local, isGlob)
	case !mayBeLocal:
		return remote.List(ctx, path, isGlob)
	}
	files, err := listLocal(local, isGlob)
	if err == nil && (s.DryRun || local != path || slices.ContainsFunc(files, func(f File) bool { return f.stream })) {
		return files, nil
	}
	if s.DryRun && isLocalSomehow(local) {
		return nil, fs.ErrNotExist
	}
	if there, remoteErr := remote.List(ctx, path, isGlob); !errors.Is(remoteErr, fs.ErrNotExist) {
		return there, remoteErr
	}
	return files, err
}

// isLocalSomehow reports whether an argument will be found locally as a glob or as NAME=TABLE.
func isLocalSomehow(arg string) bool {
	_, rest, _ := strings.Cut(arg, "=")
	return rest == "-" || slices.ContainsFunc([]string{arg, rest}, func(path string) bool {
		matches, _ := doublestar.FilepathGlob(path) // a bad pattern matches nothing
		_, err := os.Stat(path)
		return err == nil || len(matches) > 0 && path != ""
	})
}

func listLocal(name string, isGlob bool) (files []File, err error) {
	if !isGlob {
		return walk(nil, path.Clean(name), "")
	}
	base, _ := doublestar.SplitPattern(path.Clean(name))
	matches, err := doublestar.FilepathGlob(name, doublestar.WithFailOnIOErrors())
	if failed, ok := errors.AsType[*fs.PathError](err); ok && !path.IsAbs(failed.Path) {
		failed.Path = path.Join(base, failed.Path)
	}
	switch {
	case errors.Is(err, doublestar.ErrBadPattern), err == nil && len(matches) == 0:
		return nil, fs.ErrNotExist
	case err != nil:
		return nil, fmt.Errorf("%s: a folder that may hold matches cannot be read: %w", name, err)
	}
	for _, match := range matches {
		if files, err = walk(files, match, strings.TrimPrefix(match, strings.TrimSuffix(base, "/")+"/")); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// walk appends the file at name, or what is beneath the folder there. It follows links, as Hadoop does.
func walk(files []File, name, below string) ([]File, error) {
	info, err := os.Stat(name)
	switch {
	case hidden(below):
		return append(files, File{Path: name, Below: below, Folder: err == nil && info.IsDir()}), nil
	case err != nil && below != "":
		return nil, errors.New(err.Error()) // the table itself does exist
	case err != nil:
		return nil, err
	case !info.IsDir():
		isStdin := name == "/dev/stdin" || strings.HasPrefix(name, "/dev/fd/")
		return append(files, File{Path: name, Below: below, Size: info.Size(), stream: !info.Mode().IsRegular() || isStdin}), nil
	}
	entries, err := os.ReadDir(name)
	for i := 0; i < len(entries) && err == nil; i++ {
		files, err = walk(files, path.Join(name, entries[i].Name()), path.Join(below, entries[i].Name()))
	}
	return files, err
}
