package verb

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"relstream/internal/base/streamargs"
	"relstream/internal/format/sniff"
	"relstream/internal/task/operator"
)

const recursive = "mapreduce.input.fileinputformat.input.dir.recursive=true"

// placeInputs gives a job its inputs, each file once, and tells its mapper how to read them.
func (s *Session) placeInputs(ctx context.Context, p *plan) error {
	for i, t := range p.reads {
		if err := s.place(ctx, t, p.reads[:i]); err != nil {
			return err
		}
	}
	if err := s.spellAlike(ctx, p.reads); err != nil {
		return err
	}
	overlap, err := checkOverlap(p.reads)
	if err != nil {
		return err
	}
	listed := map[string]bool{}
	for _, t := range p.reads {
		inputs, beneath := t.placed, ""
		if folder, ok := t.placedFolder(); ok && !overlap {
			inputs, beneath = []string{folder}, "/*"
			if !slices.Contains(p.Properties, recursive) { // or even an empty subfolder fails the job
				p.Properties = append(p.Properties, recursive)
			}
		}
		p.Mapper = slices.Concat(p.Mapper, sniff.Args(&t.Layout, t.Name), s.fileFlags(t, t.placed))
		for _, input := range inputs {
			if !listed[input] {
				listed[input], p.Inputs = true, append(p.Inputs, input)
			}
			if len(p.reads) > 1 {
				p.Mapper = append(p.Mapper, operator.Pattern{Table: t.Name, Path: input + beneath}.Arg())
			}
		}
	}
	if len(p.reads) == 1 {
		p.Mapper = append(p.Mapper, "--table="+p.reads[0].Name)
	}
	return nil
}

func (s *Session) place(ctx context.Context, t *Table, earlier []*Table) (err error) {
	if i := slices.IndexFunc(earlier, t.hasPathOf); i >= 0 {
		t.placed, t.packs = earlier[i].placed, earlier[i].packs
	}
	if t.placed != nil {
		return nil
	}
	switch err := s.pack(ctx, t); {
	case err != nil:
		return err
	case t.packs != nil:
		t.placed, err = s.runner.Place(ctx, t.packs, true)
		return err
	case t.isRemote():
		t.placed = pathsOf(t.files)
		return nil
	}
	isStaged := slices.ContainsFunc(t.files, func(f File) bool { return f.Staged })
	t.placed, err = s.runner.Place(ctx, t.files, isStaged || t.saysIsLocal)
	for i, placed := range t.placed {
		if path.Base(placed) != path.Base(t.files[i].Path) { // an upload
			s.copies = append(s.copies, [2]string{placed, t.files[i].Path})
		}
	}
	return err
}

func pathsOf(files []File) []string {
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Path
	}
	return paths
}

// spellAlike writes remote paths in full if two tables may have one file under two
// names, such as t.csv and /user/ada/t.csv. Hadoop would read it twice, each time for both.
func (s *Session) spellAlike(ctx context.Context, tables []*Table) error {
	tables = slices.DeleteFunc(slices.Clone(tables), func(t *Table) bool { return !t.isRemote() || t.packs != nil })
	if !mayHaveAliases(tables) {
		return nil
	}
	home, err := s.runner.Remote().Home(ctx)
	if err != nil {
		return err
	}
	for _, t := range tables {
		for i, file := range t.placed {
			full := home.Resolve(file)
			if full.MayShareSystem(home) {
				full.Authority = home.Authority
			}
			t.placed[i] = full.String()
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
func checkOverlap(tables []*Table) (overlap bool, err error) {
	owners := map[string]*Table{}
	for _, t := range tables {
		for _, file := range t.placed {
			first := owners[file]
			if first == nil {
				owners[file] = t
				continue
			}
			isAlike := first.Dialect == t.Dialect && first.Width == t.Width && slices.Equal(first.Names, t.Names)
			if !isAlike && !t.void {
				return false, fmt.Errorf("%s is in both %s and %s, which are not read alike; "+
					"give --separator and --header", file, first.Name, t.Name)
			}
			overlap = overlap || !t.hasPathOf(first)
		}
	}
	return overlap, nil
}

// placedFolder returns the folder that can stand for all of a table's files.
func (t *Table) placedFolder() (string, bool) {
	folder, ok := strings.CutSuffix(t.placed[0], "/"+t.files[0].Below)
	return folder, ok && t.folder && t.packs == nil && folder != "" && !hidden(path.Base(folder))
}
