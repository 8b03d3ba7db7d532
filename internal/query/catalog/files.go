package catalog

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"relstream/internal/base/streamargs"
)

// isFolderMarker reports whether a file is only how an object store marks a folder.
func isFolderMarker(f File) bool { return strings.HasSuffix(f.Below, "_$folder$") }

// hidden reports whether Hadoop passes over a path, because a part of it starts with _ or a dot.
func hidden(below string) bool {
	return slices.ContainsFunc(strings.Split(below, "/"), streamargs.Hidden)
}

// sortOut returns the files of a listing that hold rows, in name order, and the hidden ones beside them.
func sortOut(found []File) (files, markers []File) {
	for _, file := range found {
		switch dir, _ := path.Split(file.Below); {
		case hidden(dir), isFolderMarker(file):
		case hidden(file.Below):
			markers = append(markers, file)
		case !file.Folder:
			files = append(files, file)
		}
	}
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(files, func(a, b File) bool { return a.Path == b.Path }), markers
}

// isCopyOf reports whether remote files have the names and sizes of local ones, and are no older.
func isCopyOf(remote, local []File) bool {
	remote, _ = sortOut(remote)
	local, _ = sortOut(local)
	return slices.EqualFunc(remote, local, func(r, l File) bool {
		return r.Path == l.Path && r.Size == l.Size && !r.Modified.Before(l.Modified.Truncate(time.Minute))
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
		file := File{Path: name, Below: below, Size: info.Size(), Modified: info.ModTime()}
		file.stream = !info.Mode().IsRegular() || isStdin
		return append(files, file), nil
	}
	entries, err := os.ReadDir(name)
	for i := 0; i < len(entries) && err == nil; i++ {
		files, err = walk(files, path.Join(name, entries[i].Name()), path.Join(below, entries[i].Name()))
	}
	return files, err
}
