package frame

import (
	"cmp"
	"errors"
	"slices"

	"relstream/internal/base/command"
	"relstream/internal/core/ident"
	"relstream/internal/core/value"
	"relstream/internal/format"
	"relstream/internal/format/delimited"
	"relstream/internal/format/sniff"
	"relstream/internal/format/text"
	"relstream/internal/task/expr"
	"relstream/internal/task/op"
)

// A Mapper is a Process that is called by hand, and so finds the layouts of its tables itself.
type Mapper struct {
	*Process
	// Tables are the names of the tables, in order. Until Sources is called, only those that flags gave.
	Tables []string

	reading sniff.Flags
	layouts map[int]*delimited.Layout // of the tables that Open has seen
	escaped []string                  // the files of a table that are escaped, where only some are
	inputs  []string                  // --input
	named   string                    // --table
}

// NewMapper returns the frame for a mapper.
func NewMapper() *Mapper {
	return &Mapper{Process: NewProcess(), layouts: map[int]*delimited.Layout{}}
}

// Main runs the command c, and exits.
func (m *Mapper) Main(c command.Command) {
	c.Flags = append(c.Flags, command.String(&m.named, "table", "the input is the table `NAME`"))
	c.Flags = slices.Concat(c.Flags, m.reading.Declare(), m.reading.DeclareLayout())
	c.Flags = append(c.Flags,
		command.Strings(&m.escaped, "unescape-input", "--unescape, but only for the file at `PATH`"))
	m.Process.Main(c)
}

// A Table is one whose layout is settled.
type Table struct {
	Index int // in the mapper's Tables
	Scan  *op.Scan
	// Schema is nil if the table has no lines.
	Schema *expr.Schema

	first *format.Split
}

// Blame puts the table's first file into an error about its columns.
func (t *Table) Blame(err error) error { return t.first.Blame(err) }

// OpenOne opens files, or stdin if there are none, as the one table of whose columns the command speaks in refs.
func (m *Mapper) OpenOne(files []string, refs []expr.Ref) (*Table, error) {
	path := cmp.Or(m.InputFile, format.Stdin)
	if len(files) > 0 {
		path = files[0]
	}
	m.Tables = []string{cmp.Or(m.named, format.Stem(path))}
	tables, err := m.Open([]Source{{Files: files, Tables: []int{0}}}, func(int) ident.References {
		return expr.References(m.Tables[0], false, refs)
	})
	if err != nil {
		return nil, err
	}
	return tables[0], nil
}

// RunOne opens the one table, and gives run the operators that build makes for it. One without lines needs none.
func (m *Mapper) RunOne(
	files []string, refs []expr.Ref, run func(op.Operator) error, build func(*Table) (op.Operator, error),
) error {
	t, err := m.OpenOne(files, refs)
	if err != nil || t.Schema == nil {
		return err
	}
	root, err := build(t)
	if err != nil {
		return t.Blame(err)
	}
	return run(root)
}

// Open settles the layouts of some sources' tables: by the flags, or else by their first rows.
// refs returns what the command says of a table.
func (m *Mapper) Open(sources []Source, refs func(table int) ident.References) ([]*Table, error) {
	var tables []*Table
	for _, source := range sources {
		more, err := m.openSource(source, refs(source.Tables[0]))
		if err != nil {
			return nil, err
		}
		tables = append(tables, more...)
	}
	return tables, m.checkTypes()
}

func (m *Mapper) openSource(source Source, refs ident.References) ([]*Table, error) {
	splits := m.Splits(source.Files)
	sampler := text.NewSampler(splits)
	var tables []*Table
	for _, index := range source.Tables {
		settings, err := m.reading.For(m.Tables[index], m.Tables)
		if err != nil {
			return nil, err
		}
		m.layouts[index] = settings.Layout
		if settings.Layout == nil {
			found, err := sampler.FindLayout(settings.Options, refs)
			if err != nil {
				return nil, err
			}
			m.layouts[index] = &found
		}
		scan := &op.Scan{Table: m.Tables[index], Files: source.Files}
		scan.Format = sampler.Format(*m.layouts[index], m.escaped)
		tables = append(tables, &Table{Index: index, Scan: scan, Schema: m.schema(index), first: splits[0]})
	}
	return tables, nil
}

// Splits returns some files, or stdin if there are none.
func (m *Mapper) Splits(files []string) []*format.Split {
	if len(files) == 0 {
		files = []string{format.Stdin}
	}
	splits := make([]*format.Split, len(files))
	for i, path := range files {
		splits[i] = &format.Split{Path: path, Task: m.Task.Task, Report: m.Report}
	}
	return splits
}

// Encoding returns that of --encoding, for input that is read as plain lines.
func (m *Mapper) Encoding() (string, error) {
	settings, err := m.reading.For("", nil)
	return settings.Encoding, err
}

// Schemas has that of each table which has been opened, or whose layout the
// flags give. It has nil for one that is out of sight, or has no lines.
func (m *Mapper) Schemas() []*expr.Schema {
	schemas := make([]*expr.Schema, len(m.Tables))
	for i := range schemas {
		schemas[i] = m.schema(i)
	}
	return schemas
}

func (m *Mapper) schema(index int) *expr.Schema {
	l := m.layouts[index]
	if l == nil {
		settings, _ := m.reading.For(m.Tables[index], m.Tables) // Open has reported any error
		l = settings.Layout
	}
	if l == nil || l.Width == 0 {
		return nil
	}
	return expr.NewSchema(m.Tables[index], l.Names, l.ColumnTypes())
}

// CheckMatchesAlone returns an error if dates of no one meaning are to meet
// those of a table that is out of sight, where the same spelling may have one.
func (m *Mapper) CheckMatchesAlone(matches []expr.Match) error {
	for _, match := range matches {
		if match.Type.Kind.IsTime() && match.Type.Unsure && slices.Contains(m.Schemas(), nil) {
			return errors.New("dates that are to be matched can be read in two ways; " + value.DateAdvice)
		}
	}
	return nil
}

// checkTypes returns an error if --types speaks of a column that no table has, provided that all are in sight.
func (m *Mapper) checkTypes() error {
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
