package verb

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"relstream/internal/codec"
	"relstream/internal/streamargs"
	"relstream/internal/table"
)

// remoteSamples is how many files of a remote table are looked at: each costs the start of a JVM.
const remoteSamples = 4

// settle finds the layouts of tables whose wants are set, and says what it found.
func (s *Session) settle(ctx context.Context, tables []*Table) error {
	var own []*Table // of tables with one path, the first: the file is read once, so it has one layout
	firstOf := func(t *Table) *Table {
		return tables[slices.IndexFunc(tables, func(other *Table) bool { return other.path == t.path })]
	}
	for _, t := range tables {
		settings, err := s.reading.For(t.Name, namesOf(tables))
		if err != nil {
			return err
		}
		if t.options = settings.Options; firstOf(t) == t {
			own = append(own, t)
			continue
		}
		wants := &firstOf(t).wants
		if wants.Add(t.wants); wants.Key != t.wants.Key || wants.KeyName != t.wants.KeyName {
			wants.Key, wants.KeyName = 0, ""
		}
	}
	if err := s.sniffAll(ctx, own); err != nil {
		return err
	}
	for _, t := range tables {
		first := firstOf(t)
		t.Findings, t.files, t.folder, t.void = first.Findings, first.files, first.folder, first.void
		t.Values = t.options.Values
	}
	for _, t := range tables {
		if t.void {
			t.assumeColumns(tables)
		}
	}
	return nil
}

func (s *Session) sniffAll(ctx context.Context, tables []*Table) error {
	var names []string
	for _, t := range tables {
		err := s.look(ctx, t)
		if err == nil {
			err = t.sniff()
		}
		if names = append(names, t.Names...); err != nil && !errors.Is(err, table.ErrHeaderUnknown) {
			return fmt.Errorf("%s: %w", label(t.path), err)
		}
	}
	for _, t := range tables {
		if t.Width == 0 { // a first row that could be either is a header if it has another table's names
			t.wants.Guesses = append(t.wants.Guesses, slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" })...)
			if err := t.sniff(); err != nil {
				return fmt.Errorf("%s: %w", label(t.path), err)
			}
		}
		t.samples, t.void = nil, t.Width == 0
		s.Say("%s: %v", t.Name, &t.Layout)
		for _, title := range t.Titles[:min(len(t.Titles), 3)] {
			s.Say("%s: skipping the line %s above the table", t.Name, table.Excerpt([]byte(title)))
		}
	}
	return nil
}

func (t *Table) sniff() (err error) {
	if !t.Exact {
		t.Findings, err = table.Sniff(t.samples, t.options, t.wants)
	}
	return err
}

func label(path string) string {
	if path == "-" {
		return "stdin"
	}
	return path
}

// look makes a table readable for a job, and reads its header file or else its heads.
func (s *Session) look(ctx context.Context, t *Table) error {
	header, err := s.outputHeader(ctx, t)
	if err != nil {
		return err
	}
	t.options.Piped, t.options.FileName = t.path == "-", t.path
	if err := s.stageUnreachable(ctx, t); err != nil {
		return err
	}
	if header != nil {
		t.Layout = table.ExactLayout(header, t.options.Values)
		return nil
	}
	var mustDecode bool
	if t.samples, mustDecode, err = s.sample(ctx, t, t.options.Encoding); err != nil || !mustDecode {
		return err
	}
	for i, file := range t.files {
		if t.files[i], err = s.stagePlain(ctx, file, true, t.options.Encoding); err != nil {
			return err
		}
	}
	t.folder, t.options.Encoding = false, ""
	return nil
}

// outputHeader returns the header file of a table that is a verb's output, or nil.
func (s *Session) outputHeader(ctx context.Context, t *Table) (header []byte, err error) {
	markers, err := s.markersOf(ctx, t)
	if err != nil {
		return nil, err
	}
	folders := map[string]bool{}
	for _, marker := range markers {
		folder, name := path.Split(marker.Path)
		finished := func(f File) bool { return f.Path == folder+"_SUCCESS" }
		if (name == "_temporary" || name == table.HeaderFile) && !slices.ContainsFunc(markers, finished) {
			return nil, fmt.Errorf("%s is the output of a job that has not finished: it has no _SUCCESS", strings.TrimSuffix(folder, "/"))
		}
		if name != table.HeaderFile || folders[folder] {
			continue
		}
		text, err := s.readAll(ctx, marker)
		if err != nil {
			return nil, err
		}
		if header != nil && string(text) != string(header) {
			return nil, fmt.Errorf("its folders have different columns: %s and %s", table.Excerpt(header), table.Excerpt(text))
		}
		header, folders[folder] = text, true
	}
	for _, file := range t.files {
		if folder, _ := path.Split(file.Path); header != nil && !folders[folder] {
			return nil, fmt.Errorf("it mixes a verb's output with other files, such as %s; give them as two tables to union --all", file.Path)
		}
	}
	return header, nil
}

// markersOf also finds the markers beside parts that were named without their folder.
func (s *Session) markersOf(ctx context.Context, t *Table) ([]File, error) {
	markers := slices.Clone(t.markers)
	asked := map[string]bool{}
	for _, file := range t.files {
		folder, _ := path.Split(file.Path)
		if t.folder || !table.IsPart(file.Path) || asked[folder] {
			continue
		}
		asked[folder] = true
		if file.Remote {
			found, err := s.runner.Remote().List(ctx, streamargs.EscapeGlob(folder)+"_{header,SUCCESS}", true)
			if markers = append(markers, found...); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
			continue
		}
		for _, name := range []string{table.HeaderFile, "_SUCCESS"} {
			if _, err := os.Stat(folder + name); err == nil {
				markers = append(markers, File{Path: folder + name})
			}
		}
	}
	return markers, nil
}

// openRaw opens a file as it is stored.
func (s *Session) openRaw(ctx context.Context, file File) (io.ReadCloser, error) {
	switch {
	case file.Remote:
		return s.runner.Remote().Open(ctx, file.Path)
	case file.Path == "-":
		return io.NopCloser(os.Stdin), nil
	}
	return os.Open(file.Path)
}

// open opens a file decompressed.
func (s *Session) open(ctx context.Context, file File) (io.ReadCloser, error) {
	raw, err := s.openRaw(ctx, file)
	if c := codec.Of(file.Path); err == nil && (c.Readable() || !file.Remote) {
		return c.Decompress(raw)
	}
	return raw, err // a Remote undoes Hadoop's own codecs
}

func (s *Session) readAll(ctx context.Context, file File) ([]byte, error) {
	r, err := s.open(ctx, file)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r)
}

// sample reads the heads of a table's files, and reports whether mappers could not decode them.
func (s *Session) sample(ctx context.Context, t *Table, encoding string) (samples []table.Sample, mustDecode bool, err error) {
	for _, file := range t.files {
		if file.Size == 0 && codec.Of(file.Path) == codec.None || file.Remote && len(samples) == remoteSamples {
			continue
		}
		head, text, err := s.head(ctx, file, encoding)
		if err != nil && len(t.files) > 1 {
			err = fmt.Errorf("%s: %w", file.Path, err)
		}
		if err != nil {
			return nil, false, err
		}
		if len(samples) >= 16 {
			head = head.First(100)
		}
		samples = append(samples, table.Sample{File: file.Path, Head: head})
		mustDecode = mustDecode || text.Wide || text.Marked && encoding != ""
	}
	return samples, mustDecode, nil
}

func (s *Session) head(ctx context.Context, file File, encoding string) (table.Head, table.Text, error) {
	r, err := s.open(ctx, file)
	if err != nil {
		return table.Head{}, table.Text{}, err
	}
	defer r.Close()
	text, err := table.Decode(r, encoding, true)
	if err != nil {
		return table.Head{}, text, err
	}
	head, err := table.NewSource(text, false).Head()
	return head, text, err
}

// assumeColumns gives a table without lines the columns that the command speaks of and no other table has.
func (t *Table) assumeColumns(tables []*Table) {
	has := func(names []string, name string) bool {
		return slices.ContainsFunc(names, func(have string) bool { return table.SameName(have, name) })
	}
	t.Names = nil
	for i, name := range t.wants.Names {
		elsewhere := slices.ContainsFunc(tables, func(other *Table) bool { return other != t && has(other.Names, name) })
		if !has(t.Names, name) && (!elsewhere || i < t.ownNames) {
			t.Names = append(t.Names, name)
		}
	}
	t.Width = max(t.wants.Width, len(t.Names), 1)
	for t.Names != nil && len(t.Names) < t.Width {
		t.Names = append(t.Names, table.DefaultName(len(t.Names)))
	}
}

// named reports whether the table has a header.
func (t *Table) named() bool { return !t.void && t.Named() }
