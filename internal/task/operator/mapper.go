package operator

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"relstream/hadoop/streaming"
	"relstream/internal/base/command"
	"relstream/internal/base/streamargs"
	"relstream/internal/core/ident"
	"relstream/internal/core/value"
	"relstream/internal/format"
	"relstream/internal/format/delimited"
	"relstream/internal/format/sniff"
	"relstream/internal/task/expr"
)

// A Mapper is an Operator that reads tables.
type Mapper struct {
	Operator
	// Tables are the names of the tables, in order. Until Name is called, only those that flags gave.
	Tables []string

	reading    sniff.Flags
	layouts    map[int]*delimited.Layout // of the tables that Open has seen
	escaped    map[string]bool           // the files of a table that are escaped, where only some are
	patterns   []Pattern
	named      string // --table
	packMarker string
	marked     bool
}

// NewMapper returns the frame for a mapper.
func NewMapper() *Mapper {
	return &Mapper{Operator: newOperator(), layouts: map[int]*delimited.Layout{}, escaped: map[string]bool{}}
}

// Main runs the command c, and exits.
func (m *Mapper) Main(c command.Command) {
	c.Flags = append(c.Flags, command.String(&m.named, "table", "the input is the table `NAME`"))
	c.Flags = slices.Concat(c.Flags, m.reading.Declare(), m.reading.DeclareLayout())
	c.Flags = append(c.Flags,
		command.Func("unescape-input", "--unescape, but only for the file at `PATH`", func(path string) error {
			m.escaped[m.absolute(path)] = true
			return nil
		}),
		command.String(&m.packMarker, "pack-marker", "the `TEXT` that starts each file in a verb's packs"))
	if m.Supervised() {
		m.Counters[Mappers] = 1
	}
	m.main(c)
}

// absolute returns a file's path on its file system.
func (m *Mapper) absolute(file string) string {
	return streamargs.Locate(m.Task.WorkingDir).Resolve(file).Path
}

// An Input is one file or split being read, as one table or, in a self-join, several.
type Input struct {
	*delimited.Reader
	Roles []Role

	split *Split
}

// A Role is an Input as one table.
type Role struct {
	Index int // in the mapper's Tables
	*expr.Compiler
}

// Reject reports row i of the batch as bad. It returns an error unless bad rows are tolerated.
func (in *Input) Reject(i int, cause error) error { return in.split.Reject(in.Line(i), cause) }

// Next is the Reader's, but also stops once the output has failed.
func (in *Input) Next() bool { return in.split.mapper.Out.Err() == nil && in.Reader.Next() }

// ReadOne reads files, or stdin if there are none, as one table of whose columns the command speaks in refs.
func (m *Mapper) ReadOne(files []string, refs []expr.Ref, read func(*Input, *expr.Compiler) error) error {
	name := cmp.Or(m.named, format.Stem(cmp.Or(m.Task.InputFile, "-")))
	if len(files) > 0 {
		name = cmp.Or(m.named, format.Stem(files[0]))
	}
	m.Tables = []string{name}
	t, err := m.Open(Source{Files: files, Tables: []int{0}}, expr.WantsOf(name, false, refs))
	if err != nil {
		return err
	}
	if err := m.CheckTypes(); err != nil {
		return err
	}
	return m.Read(t, func(in *Input) error { return read(in, in.Roles[0].Compiler) })
}

// A Source is some files, or stdin if there are none, that hold the rows of one table or more.
type Source struct {
	Files  []string
	Tables []int
}

// An Opened is a Source whose layout is settled.
type Opened struct {
	Source
	splits []*Split
}

// Open settles the layout of a source: by the flags, or else by its first rows.
func (m *Mapper) Open(source Source, wants ident.References) (*Opened, error) {
	t := &Opened{Source: source}
	for _, name := range source.Files {
		t.splits = append(t.splits, &Split{mapper: m, path: name})
	}
	if t.splits == nil {
		t.splits = []*Split{{mapper: m, path: "-"}}
	}
	for _, index := range source.Tables {
		settings, err := m.reading.For(m.Tables[index], m.Tables)
		if err == nil && settings.Layout == nil {
			settings.Layout, err = m.findLayout(t.splits, settings.Options, wants)
		}
		if err != nil {
			return nil, err
		}
		m.layouts[index] = settings.Layout
	}
	return t, nil
}

// Compiler returns one for a table that has been opened or whose layout the
// flags give. It returns nil for one that is out of sight, or has no lines.
func (m *Mapper) Compiler(index int) *expr.Compiler {
	l := m.layouts[index]
	if l == nil {
		settings, _ := m.reading.For(m.Tables[index], m.Tables) // Open has reported any error
		l = settings.Layout
	}
	if l == nil || l.Width == 0 {
		return nil
	}
	return &expr.Compiler{Schema: expr.NewSchema(m.Tables[index], l)}
}

// Compilers returns the Compiler of each table.
func (m *Mapper) Compilers() []*expr.Compiler {
	compilers := make([]*expr.Compiler, len(m.Tables))
	for i := range compilers {
		compilers[i] = m.Compiler(i)
	}
	return compilers
}

// CheckMatchesAlone returns an error if dates of no one meaning are to meet
// those of a table that is out of sight, where the same spelling may have one.
func (m *Mapper) CheckMatchesAlone(matches []expr.Match) error {
	for _, match := range matches {
		if match.Type.Kind.IsTime() && match.Type.Unsure && slices.Contains(m.Compilers(), nil) {
			return errors.New("dates that are to be matched can be read in two ways; " + value.DateAdvice)
		}
	}
	return nil
}

// CheckTypes returns an error if --types speaks of a column that no table has, provided that all are in sight.
func (m *Mapper) CheckTypes() error {
	var declared []sniff.Declaration
	var layouts []*delimited.Layout
	for index, name := range m.Tables {
		settings, err := m.reading.For(name, m.Tables)
		if l := m.layouts[index]; err != nil || l == nil || l.Width == 0 {
			return err
		}
		declared, layouts = append(declared, settings.Types...), append(layouts, m.layouts[index])
	}
	return sniff.CheckDeclarations(declared, layouts)
}

// Read calls read for each file of a source. A table without lines is not read at all.
func (m *Mapper) Read(t *Opened, read func(*Input) error) error {
	if err := m.markSplit(); err != nil {
		return err
	}
	if m.layouts[t.Tables[0]].Width == 0 {
		return nil
	}
	for _, split := range t.splits {
		if err := split.eachFile(func(file *Split) error { return m.readSplit(file, t.Tables, read) }); err != nil {
			return err
		}
	}
	return nil
}

func (m *Mapper) markSplit() error {
	if streaming.Property(MarkProperty) == "" || m.marked {
		return nil
	}
	m.marked = true
	_, err := fmt.Printf("%d %s\n", m.Task.Start, ident.EscapeBreaks(m.Task.InputFile))
	return err
}

func (m *Mapper) readSplit(split *Split, tables []int, read func(*Input) error) error {
	layout := *m.layouts[tables[0]]
	if err := split.open(layout.Encoding, layout.Exact); err != nil {
		return err
	}
	defer split.close()
	layout.Escaped = layout.Escaped || split.escaped || m.escaped[m.absolute(split.Name())]
	if err := split.watchEnd(&layout); err != nil {
		return split.explain(err, nil)
	}
	in := &Input{Reader: delimited.NewReader(split.source, &layout, split.atTop()), split: split}
	in.BadRow = func(e *delimited.LineError) error {
		if errors.Is(e.Err, delimited.ErrSpareField) && streaming.Property(WidenProperty) != "" {
			return command.WithStatus(StatusWiden, split.Fail(e.Line, e.Err))
		}
		return split.Reject(e.Line, e.Err)
	}
	for _, index := range tables {
		in.Roles = append(in.Roles, Role{index, m.Compiler(index)})
	}
	err := cmp.Or(read(in), in.Err())
	m.Counters[Headers] += in.Tidied.Headers
	m.Counters[Titles] += in.Tidied.Titles
	m.Counters[Comments] += in.Tidied.Comments
	m.Counters[Footers] += in.Tidied.Footers
	m.Counters[Empty] += in.Tidied.Empty
	m.Counters[Short] += in.Tidied.Short
	return cmp.Or(split.before.Check(), split.explain(err, in.Reader))
}

// Lines reads files, or stdin if there are none, as plain lines.
func (m *Mapper) Lines(files []string, read func(split *Split, number int64, line []byte) error) error {
	settings, err := m.reading.For("", nil)
	if err != nil {
		return err
	}
	if len(files) == 0 {
		files = []string{"-"}
	}
	for _, name := range files {
		split := &Split{mapper: m, path: name}
		if err := split.open(settings.Encoding, false); err != nil {
			return err
		}
		err := split.source.Lines(func(number int64, line []byte) error { return cmp.Or(read(split, number, line), m.Out.Err()) })
		split.close()
		if err := cmp.Or(split.before.Check(), split.explain(err, nil)); err != nil {
			return err
		}
	}
	return nil
}
