package verb

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"relstream/internal/format/folder"
	"relstream/internal/format/sniff"
	"relstream/internal/streamargs"
	"relstream/internal/table"
)

// describeFolders returns, by their paths, the output folders that a table consists of.
// For any other table it returns none.
func (s *Session) describeFolders(ctx context.Context, t *Table) (map[string]folder.Description, error) {
	markers, err := s.markersOf(ctx, t)
	if err != nil {
		return nil, err
	}
	byPath := map[string]File{}
	for _, marker := range markers {
		byPath[marker.Path] = marker
	}
	folders := map[string]folder.Description{}
	var names []string
	for _, marker := range markers {
		dir, name := path.Split(marker.Path)
		if _, finished := byPath[dir+folder.SuccessFile]; !finished && (name == "_temporary" || name == folder.HeaderFile) {
			return nil, fmt.Errorf("%s is the output of a job that has not finished: it has no _SUCCESS",
				strings.TrimSuffix(dir, "/"))
		}
		if _, seen := folders[dir]; seen || name != folder.HeaderFile {
			continue
		}
		d, err := s.describeFolder(ctx, marker, byPath[dir+folder.TypesFile])
		if err != nil {
			return nil, err
		}
		if names != nil && !slices.Equal(names, d.Names) {
			return nil, fmt.Errorf("its folders have different columns: %s and %s",
				table.Excerpt(table.HeaderLine(names)), table.Excerpt(table.HeaderLine(d.Names)))
		}
		folders[dir], names = d, d.Names
	}
	for _, file := range t.files {
		dir, _ := path.Split(file.Path)
		if _, ok := folders[dir]; !ok && names != nil {
			return nil, fmt.Errorf("it mixes a verb's output with other files, such as %s; "+
				"give them as two tables to union --all", file.Path)
		}
	}
	return folders, nil
}

// describeFolder reads a folder's hidden files. In version 1, types has no Path.
func (s *Session) describeFolder(ctx context.Context, header, types File) (folder.Description, error) {
	names, err := s.readAll(ctx, header)
	if err != nil {
		return folder.Description{}, err
	}
	var text []byte
	if types.Path != "" {
		if text, err = s.readAll(ctx, types); err != nil {
			return folder.Description{}, err
		}
	}
	return folder.Parse(names, text)
}

// markersOf also finds the markers beside parts that were named without their folder.
func (s *Session) markersOf(ctx context.Context, t *Table) ([]File, error) {
	markers := slices.Clone(t.markers)
	asked := map[string]bool{}
	for _, file := range t.files {
		dir, _ := path.Split(file.Path)
		if t.folder || !folder.IsPart(file.Path) || asked[dir] {
			continue
		}
		asked[dir] = true
		if file.Remote {
			found, err := s.runner.Remote().List(ctx, streamargs.EscapeGlob(dir)+"_{header,types,SUCCESS}", true)
			if markers = append(markers, found...); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
			continue
		}
		for _, name := range []string{folder.HeaderFile, folder.TypesFile, folder.SuccessFile} {
			if _, err := os.Stat(dir + name); err == nil {
				markers = append(markers, File{Path: dir + name})
			}
		}
	}
	return markers, nil
}

// takeStored notes what a table's output folders say, and which of its files have escapes.
func (t *Table) takeStored(folders map[string]folder.Description) {
	for _, dir := range slices.Sorted(maps.Keys(folders)) {
		t.stored = append(t.stored, folders[dir])
	}
	for i, file := range t.files {
		dir, _ := path.Split(file.Path)
		t.files[i].escaped = folders[dir].Escapes == folder.Escaped
	}
}

// needsSamples reports whether a table's rows must show what is not stored with it.
func (t *Table) needsSamples() bool {
	return t.stored == nil || t.options.Types != nil || slices.Contains(folder.StoredTypes(t.stored...), nil)
}

// storedFindings is the layout of a table of output folders.
func (t *Table) storedFindings(samples []sniff.Sample) sniff.Findings {
	has := func(e folder.Escapes) bool {
		return slices.ContainsFunc(t.stored, func(d folder.Description) bool { return d.Escapes == e })
	}
	f := sniff.Findings{Layout: t.stored[0].Layout(), Breaks: has(folder.Escaped), Backslashes: has(folder.Verbatim)}
	f.Escaped = f.Breaks && !f.Backslashes
	sniff.Retype(&f.Layout, folder.StoredTypes(t.stored...), samples, t.options)
	return f
}

// unescapeFlags names the files that have escapes, of a table where others have backslashes that are none.
// A task knows the table's files by the given paths.
func (t *Table) unescapeFlags(paths []string) []string {
	var flags []string
	for i, file := range t.files {
		if file.escaped && !t.Escaped {
			flags = append(flags, "--unescape-input="+asSeenByTask(paths[i]))
		}
	}
	return flags
}
