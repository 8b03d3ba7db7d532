package verb

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"relstream/internal/format/sniff"
	"relstream/internal/operator"
	"relstream/internal/streamargs"
)

// placeInputs gives a job its inputs, each file once, and tells its mapper how to read them.
func (s *Session) placeInputs(ctx context.Context, p *plan) error {
	owners := map[string][]string{} // the tables of each file
	shared := false
	for i, t := range p.reads {
		if err := s.place(ctx, t, p.reads[:i]); err != nil {
			return err
		}
		for _, file := range t.placed {
			if owners[file] != nil {
				first := p.reads[slices.Index(namesOf(p.reads), owners[file][0])]
				if !t.void && (first.Dialect != t.Dialect || first.Width != t.Width || !slices.Equal(first.Names, t.Names)) {
					return fmt.Errorf("%s is in both %s and %s, which are not read alike; give --separator and --header", file, first.Name, t.Name)
				}
				shared = true
			}
			owners[file] = append(owners[file], t.Name)
		}
	}
	listed := map[string]bool{}
	for _, t := range p.reads {
		inputs := t.placed
		if folder, ok := t.placedFolder(); ok && !shared {
			inputs = []string{folder}
			if slices.ContainsFunc(t.files, func(f File) bool { return strings.Contains(f.Below, "/") }) && !slices.Contains(p.Properties, recursive) {
				p.Properties = append(p.Properties, recursive)
			}
		}
		for _, input := range inputs {
			if !listed[input] {
				listed[input], p.Inputs = true, append(p.Inputs, input)
			}
		}
		p.Mapper = slices.Concat(p.Mapper, sniff.Args(&t.Layout, t.Name), t.unescapeFlags(t.placed))
	}
	if len(p.reads) == 1 {
		p.Mapper = append(p.Mapper, "--table="+p.reads[0].Name)
		return nil
	}
	for _, pattern := range patterns(p.reads, owners) {
		p.Mapper = append(p.Mapper, pattern.Arg())
	}
	return nil
}

const recursive = "mapreduce.input.fileinputformat.input.dir.recursive=true"

func (s *Session) place(ctx context.Context, t *Table, earlier []*Table) (err error) {
	if i := slices.IndexFunc(earlier, func(other *Table) bool { return other.path == t.path }); i >= 0 {
		t.placed = earlier[i].placed
	}
	switch {
	case t.placed != nil:
	case t.files[0].Remote:
		for _, file := range t.files {
			t.placed = append(t.placed, file.Path)
		}
	default:
		t.placed, err = s.runner.Place(ctx, t.files)
		for i, placed := range t.placed {
			if path.Base(placed) != path.Base(t.files[i].Path) { // an upload
				s.copies = append(s.copies, [2]string{placed, t.files[i].Path})
			}
		}
	}
	return err
}

// placedFolder returns the folder that can stand for all of a table's files.
func (t *Table) placedFolder() (string, bool) {
	folder, ok := strings.CutSuffix(t.placed[0], "/"+t.files[0].Below)
	return folder, ok && t.folder && folder != "" && !hidden(path.Base(folder))
}

// patterns tells the tables' files apart: by what the names of each table's files
// start with, so that the command stays short, or if that fails by whole names.
func patterns(tables []*Table, owners map[string][]string) []operator.Pattern {
	var short, whole []operator.Pattern
	for _, t := range tables {
		prefix := t.placed[0]
		for _, file := range t.placed {
			whole = append(whole, operator.Pattern{Table: t.Name, Path: asSeenByTask(file)})
			for !strings.HasPrefix(file, prefix) {
				prefix = prefix[:len(prefix)-1]
			}
		}
		if prefix = asSeenByTask(prefix); len(t.placed) > 1 {
			prefix += "*"
		}
		short = append(short, operator.Pattern{Table: t.Name, Path: prefix})
	}
	for file, want := range owners {
		uri := asSeenByTask(file)
		if !strings.HasPrefix(uri, "/") && streamargs.Scheme(uri) == "" {
			uri = "/" + uri
		}
		if !slices.Equal(operator.Match(short, uri), want) {
			return whole
		}
	}
	return short
}

// asSeenByTask trims a path to what must be at the end of its URI in a task, where it is qualified and normalised.
func asSeenByTask(file string) string {
	if scheme := streamargs.Scheme(file); scheme != "" {
		rest := file[len(scheme)+1:]
		if scheme == "file" || !strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "///") {
			return "/" + strings.TrimLeft(rest, "/")
		}
		if authority, below, _ := strings.Cut(rest[2:], "/"); scheme == "hdfs" && !strings.Contains(authority, ":") {
			return "/" + below // the default port may be filled in
		}
	}
	for strings.HasPrefix(file, "../") {
		file = file[len("../"):]
	}
	return file
}
