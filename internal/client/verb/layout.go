package verb

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"

	"relstream/internal/base/phrase"
	"relstream/internal/core/ident"
	"relstream/internal/core/value"
	"relstream/internal/format/delimited"
	"relstream/internal/format/sniff"
)

// settle finds the layouts of tables whose wants are set, and says what it found.
func (s *Session) settle(ctx context.Context, tables []*Table) error {
	for _, t := range tables {
		settings, err := s.reading.For(t.Name, namesOf(tables))
		if err != nil {
			return err
		}
		t.options = settings.Options
		if t.options.KeepEmpty = s.keepEmpty; t.path != "-" {
			t.options.FileName = t.path
		}
	}
	if err := s.prefetch(ctx, tables); err != nil {
		return err
	}
	for i, t := range tables {
		if at := slices.IndexFunc(tables[:i], t.hasPathOf); at >= 0 {
			t.content = tables[at].content
		} else if err := s.look(ctx, t); err != nil {
			return fmt.Errorf("%s: %w", label(t.path), err)
		}
	}
	if err := sniffAll(tables); err != nil {
		return err
	}
	var declared []sniff.Declaration
	var layouts []*delimited.Layout
	for i, t := range tables {
		if !slices.ContainsFunc(tables[:i], t.hasPathOf) {
			s.sayFindings(t)
		}
		if t.void = t.Width == 0; t.void {
			t.assumeColumns(tables)
		} else {
			declared = append(declared, t.options.Types...)
		}
		layouts = append(layouts, &t.Layout)
	}
	releaseSamples(tables)
	if slices.ContainsFunc(tables, func(t *Table) bool { return t.void }) {
		return nil
	}
	return sniff.CheckDeclarations(declared, layouts)
}

func (t *Table) hasPathOf(other *Table) bool { return other.path == t.path }

// look makes a table readable for a job, and reads its hidden files and its heads.
func (s *Session) look(ctx context.Context, t *Table) error {
	if t.looked { // for an earlier plan
		if t.decoded {
			t.options.Encoding = ""
		}
		_, err := s.sample(ctx, t)
		return err
	}
	t.looked = true
	folders, err := s.describeFolders(ctx, t)
	if err != nil {
		return err
	}
	t.takeStored(folders)
	if err := s.stageUnreachable(ctx, t); err != nil || !t.needsSamples() {
		return err
	}
	if t.decoded, err = s.sample(ctx, t); err != nil || !t.decoded {
		return err
	}
	if err := s.fetchWhole(ctx, t); err != nil {
		return err
	}
	for i, file := range t.files {
		if t.files[i], err = s.stagePlain(ctx, file, true, t.options.Encoding); err != nil {
			return err
		}
	}
	t.folder, t.options.Encoding = false, ""
	_, err = s.sample(ctx, t)
	return err
}

// sniffAll first goes by the names that can only be each table's own. A name
// that no table turns out to have may then make a first row a header.
func sniffAll(tables []*Table) error {
	errs := make([]error, len(tables))
	var more ident.References
	for i, t := range tables {
		errs[i] = t.sniff(tables, more)
	}
	var known []string
	for i, t := range tables {
		if errs[i] == nil && t.Names != nil {
			known, more.Headers = append(known, t.Names...), append(more.Headers, t.Names)
		}
	}
	isKnown := func(name string) bool { return ident.Has(known, name) }
	for i, t := range tables {
		more.Names = slices.DeleteFunc(slices.Clone(t.shared.Names), isKnown)
		more.Guesses = slices.DeleteFunc(slices.Clone(t.shared.Guesses), isKnown)
		if errs[i] != nil && len(tables) > 1 || len(more.Names)+len(more.Guesses) > 0 {
			errs[i] = t.sniff(tables, more)
		}
		if errs[i] != nil {
			return fmt.Errorf("%s: %w", label(t.path), errs[i])
		}
		if err := t.ReadEnds(); err != nil {
			return err
		}
		t.Unsampled = t.unsampled && t.stored == nil
		if t.Unsampled && t.options.Footer == nil {
			t.Footer = delimited.UnseenFooter
		}
	}
	return nil
}

// sniff finds a table's layout. A file that is several tables is read once, so it must suit the wants of all.
func (t *Table) sniff(tables []*Table, more ident.References) (err error) {
	if t.stored != nil {
		t.Findings = t.storedFindings(t.samples)
		return nil
	}
	wants := t.wants
	for _, other := range tables {
		if other == t || !t.hasPathOf(other) {
			continue
		}
		if wants.Add(other.wants); wants.Key != other.wants.Key || wants.KeyName != other.wants.KeyName {
			wants.Key, wants.KeyName = 0, ""
		}
	}
	wants.Add(more)
	wants.Headers = more.Headers
	options := t.options
	if t.decoded {
		options.Encoding = ""
	}
	t.Findings, err = sniff.Sniff(t.samples, options, wants)
	return err
}

func (s *Session) sayFindings(t *Table) {
	const shown = 3
	s.Say("%s: %v", t.Name, &t.Layout)
	for _, title := range t.Titles[:min(len(t.Titles), shown)] {
		s.Say("%s: skipping the line %s above the table", t.Name, phrase.Excerpt([]byte(title)))
	}
	for _, footer := range t.Footers[:min(len(t.Footers), shown)] {
		s.Say("%s: skipping the line %s under the table (see --footer)", t.Name, phrase.Excerpt([]byte(footer)))
	}
}

// releaseSamples gives their memory back before the job needs it. They are read again if the job is planned again.
func releaseSamples(tables []*Table) {
	hadLongLine := false
	for _, t := range tables {
		for _, sample := range t.samples {
			hadLongLine = hadLongLine || slices.ContainsFunc(sample.Lines, isLong)
		}
		t.samples = nil
	}
	if hadLongLine {
		debug.FreeOSMemory()
	}
}

func label(path string) string {
	if path == "-" {
		return "stdin"
	}
	return path
}

// assumeColumns gives a table without lines the columns that the command speaks of and no other table has.
func (t *Table) assumeColumns(tables []*Table) {
	t.Names = nil
	for i, name := range slices.Concat(t.wants.Names, t.shared.Names) {
		elsewhere := slices.ContainsFunc(tables, func(other *Table) bool {
			return other != t && ident.Has(other.Names, name)
		})
		if !ident.Has(t.Names, name) && (!elsewhere || i < len(t.wants.Names)) {
			t.Names = append(t.Names, name)
		}
	}
	t.Width = max(t.wants.Width, len(t.Names), 1)
	for t.Names != nil && len(t.Names) < t.Width {
		t.Names = append(t.Names, ident.Default(len(t.Names)))
	}
	t.Types = make([]value.Type, t.Width)
}

// named reports whether the table has a header.
func (t *Table) named() bool { return !t.void && t.Named() }
