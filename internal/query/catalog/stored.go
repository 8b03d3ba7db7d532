package catalog

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"relstream/internal/base/phrase"
	"relstream/internal/base/streamargs"
	"relstream/internal/format/folder"
	"relstream/internal/format/sniff"
	"relstream/internal/format/tsv"
)

// describeFolders returns, by their paths, the output folders that a table consists of.
// For any other table it returns none.
func (c *Catalog) describeFolders(ctx context.Context, t *Table) (map[string]folder.Description, error) {
	markers, err := c.lister.markersOf(ctx, t)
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
		_, finished := byPath[dir+folder.SuccessFile]
		if !finished && (name == "_temporary" || name == folder.HeaderFile) {
			return nil, fmt.Errorf("%s is the output of a job that has not finished: it has no _SUCCESS",
				strings.TrimSuffix(dir, "/"))
		}
		if _, seen := folders[dir]; seen || name != folder.HeaderFile {
			continue
		}
		d, err := c.store.describeFolder(ctx, marker, byPath[dir+folder.TypesFile])
		if err != nil {
			return nil, err
		}
		if names != nil && !slices.Equal(names, d.Names) {
			return nil, fmt.Errorf("its folders have different columns: %s and %s",
				phrase.Excerpt(tsv.HeaderLine(names)), phrase.Excerpt(tsv.HeaderLine(d.Names)))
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
func (s *store) describeFolder(ctx context.Context, header, types File) (folder.Description, error) {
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
func (l *lister) markersOf(ctx context.Context, t *Table) ([]File, error) {
	dirs := map[string]bool{}
	for _, file := range t.files {
		if dir, _ := path.Split(file.Path); !t.folder && folder.IsPart(file.Path) {
			dirs[dir] = true
		}
	}
	markers := slices.Clone(t.markers)
	var queries []Query
	for _, dir := range slices.Sorted(maps.Keys(dirs)) {
		if t.isRemote() {
			queries = append(queries, Query{Path: streamargs.EscapeGlob(dir) + markerNames, Glob: true})
			continue
		}
		for _, name := range []string{folder.HeaderFile, folder.TypesFile, folder.SuccessFile} {
			if _, err := os.Stat(dir + name); err == nil {
				markers = append(markers, File{Path: dir + name})
			}
		}
	}
	if asked, ok := markersBeside(Query{t.Path, t.isGlob}); ok && queries != nil {
		queries = []Query{asked} // when the table was listed
	}
	err := l.listRemote(ctx, queries)
	for _, q := range queries {
		for _, marker := range l.listed[q].Files {
			if dir, _ := path.Split(marker.Path); dirs[dir] {
				markers = append(markers, marker)
			}
		}
	}
	return markers, err
}

const markerNames = "_{header,types,SUCCESS}"

// markersBeside returns the query for the markers beside what another finds, if that can be parts.
func markersBeside(q Query) (Query, bool) {
	dir, name := path.Split(q.Path)
	if !q.Glob {
		return Query{Path: streamargs.EscapeGlob(dir) + markerNames, Glob: true}, folder.IsPart(name)
	}
	return Query{Path: dir + markerNames, Glob: true}, doublestar.ValidatePattern(dir) // or the slash is within braces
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
