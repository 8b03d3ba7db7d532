package catalog

import (
	"context"
	"fmt"
	"path"
	"runtime/debug"
	"slices"

	"relstream/internal/base/phrase"
	"relstream/internal/core/ident"
	"relstream/internal/core/value"
	"relstream/internal/format"
	"relstream/internal/format/delimited"
	"relstream/internal/format/folder"
	"relstream/internal/format/sniff"
	"relstream/internal/format/text"
)

// A Use is what a command says of a table's columns.
type Use struct {
	// Own can only be of this table, and Shared is of it or another.
	Own, Shared ident.References
}

// Settle finds the layouts of all a command's tables, given the use of each, and says what it found.
func (c *Catalog) Settle(ctx context.Context, tables []*Table, uses []Use) error {
	for i, t := range tables {
		settings, err := c.reading.For(t.Name, NamesOf(tables))
		if err != nil {
			return err
		}
		t.use, t.options = uses[i], settings.Options
		t.options.KeepEmpty = c.keepEmpty
		if t.Path != "-" {
			t.options.FileName = t.Path
		}
	}
	if err := c.prefetch(ctx, tables); err != nil {
		return err
	}
	for i, t := range tables {
		if at := slices.IndexFunc(tables[:i], t.hasPathOf); at >= 0 {
			t.content = tables[at].content
		} else if err := c.look(ctx, t); err != nil {
			return fmt.Errorf("%s: %w", label(t.Path), err)
		}
	}
	if err := sniffAll(tables); err != nil {
		return err
	}
	var declared []sniff.Declaration
	var layouts []*delimited.Layout
	for i, t := range tables {
		if !slices.ContainsFunc(tables[:i], t.hasPathOf) {
			c.sayFindings(t)
		}
		t.Void = t.Width == 0
		if t.Void {
			t.assumeColumns(tables)
		} else {
			declared = append(declared, t.options.Types...)
		}
		layouts = append(layouts, &t.Layout)
	}
	releaseSamples(tables)
	if slices.ContainsFunc(tables, func(t *Table) bool { return t.Void }) {
		return nil
	}
	return sniff.CheckDeclarations(declared, layouts)
}

// prefetch copies what settling and planning will read of some tables.
func (c *Catalog) prefetch(ctx context.Context, tables []*Table) error {
	var copies []Copy
	for _, t := range tables {
		if !slices.ContainsFunc(t.files, c.store.needsRemote) {
			continue
		}
		markers, err := c.lister.markersOf(ctx, t)
		if err != nil {
			return err
		}
		hasTypes := false
		for _, marker := range markers {
			if name := path.Base(marker.Path); name == folder.HeaderFile || name == folder.TypesFile {
				copies, hasTypes = append(copies, Copy{File: marker}), hasTypes || name == folder.TypesFile
			}
		}
		if !hasTypes || t.options.Types != nil || c.store.readsWhole(t) {
			copies = append(copies, c.store.toSample(t)...)
		}
	}
	return c.store.fetch(ctx, copies)
}

// look makes a table readable for a job, and reads its hidden files and its heads.
func (c *Catalog) look(ctx context.Context, t *Table) error {
	if t.looked { // for an earlier plan
		if t.decoded {
			t.options.Encoding = ""
		}
		_, err := c.store.sample(ctx, t)
		return err
	}
	t.looked = true
	folders, err := c.describeFolders(ctx, t)
	if err != nil {
		return err
	}
	t.takeStored(folders)
	if err := c.store.stageUnreachable(ctx, t); err != nil || !t.needsSamples() {
		return err
	}
	if t.decoded, err = c.store.sample(ctx, t); err != nil || !t.decoded {
		return err
	}
	if err := c.store.fetchWhole(ctx, t); err != nil {
		return err
	}
	for i, file := range t.files {
		if t.files[i], err = c.store.stagePlain(ctx, file, true, t.options.Encoding); err != nil {
			return err
		}
	}
	t.folder, t.options.Encoding = false, ""
	_, err = c.store.sample(ctx, t)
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
		more.Names = slices.DeleteFunc(slices.Clone(t.use.Shared.Names), isKnown)
		more.Guesses = slices.DeleteFunc(slices.Clone(t.use.Shared.Guesses), isKnown)
		if errs[i] != nil && len(tables) > 1 || len(more.Names)+len(more.Guesses) > 0 {
			errs[i] = t.sniff(tables, more)
		}
		if errs[i] != nil {
			return fmt.Errorf("%s: %w", label(t.Path), errs[i])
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

// sniff finds a table's layout. A file that is several tables is read once, so it must suit all their uses.
func (t *Table) sniff(tables []*Table, more ident.References) (err error) {
	if t.stored != nil {
		t.Findings = t.storedFindings(t.samples)
		return nil
	}
	refs := t.use.Own
	for _, other := range tables {
		if other == t || !t.hasPathOf(other) {
			continue
		}
		refs.Add(other.use.Own)
		if refs.Key != other.use.Own.Key || refs.KeyName != other.use.Own.KeyName {
			refs.Key, refs.KeyName = 0, ""
		}
	}
	refs.Add(more)
	refs.Headers = more.Headers
	options := t.options
	if t.decoded {
		options.Encoding = ""
	}
	t.Findings, err = sniff.Sniff(t.samples, options, refs)
	return err
}

func (c *Catalog) sayFindings(t *Table) {
	const shown = 3
	c.say("%s: %v", t.Name, &t.Layout)
	for _, title := range t.Titles[:min(len(t.Titles), shown)] {
		c.say("%s: skipping the line %s above the table", t.Name, phrase.Excerpt([]byte(title)))
	}
	for _, footer := range t.Footers[:min(len(t.Footers), shown)] {
		c.say("%s: skipping the line %s under the table (see --footer)", t.Name, phrase.Excerpt([]byte(footer)))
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
	for i, name := range slices.Concat(t.use.Own.Names, t.use.Shared.Names) {
		elsewhere := slices.ContainsFunc(tables, func(other *Table) bool {
			return other != t && ident.Has(other.Names, name)
		})
		if !ident.Has(t.Names, name) && (!elsewhere || i < len(t.use.Own.Names)) {
			t.Names = append(t.Names, name)
		}
	}
	t.Width = max(t.use.Own.Width, len(t.Names), 1)
	for t.Names != nil && len(t.Names) < t.Width {
		t.Names = append(t.Names, ident.Default(len(t.Names)))
	}
	t.AssumeWidth(t.Width)
}

// AssumeWidth gives a Void table so many columns, of which nothing is known.
func (t *Table) AssumeWidth(width int) {
	t.Width, t.Types = width, make([]value.Type, width)
	if t.Separator == "" {
		t.Dialect = delimited.Tab.Dialect()
	}
}

// reader returns the format in which tasks read a table. They know its files by the given paths.
func (t *Table) reader(paths []string) format.Reader {
	f := &text.Format{Layout: t.Layout}
	for i, file := range t.files {
		if file.escaped && !t.Escaped { // others have backslashes that are no escapes
			f.EscapedFiles = append(f.EscapedFiles, paths[i])
		}
	}
	return f
}

// sampleReader returns the format in which some lines from a table are read. Those end in no footer.
func (t *Table) sampleReader() format.Reader {
	f := &text.Format{Layout: t.Layout}
	f.Layout.Footer = 0
	return f
}
