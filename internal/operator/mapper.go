package operator

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"relstream/hadoop/streaming"
	"relstream/internal/codec"
	"relstream/internal/command"
	"relstream/internal/expr"
	"relstream/internal/table"
)

// A Mapper is an Operator that reads tables.
type Mapper struct {
	Operator
	// Tables are the names of the tables, in order. Until Name is called, only those that flags gave.
	Tables []string

	reading  table.Flags
	patterns []Pattern
	named    string // --table
	marked   bool
}

// NewMapper returns the frame for a mapper.
func NewMapper() *Mapper { return &Mapper{Operator: newOperator()} }

// Main runs the command c, and exits.
func (m *Mapper) Main(c command.Command) {
	c.Flags = append(c.Flags, command.String(&m.named, "table", "the input is the table `NAME`"))
	c.Flags = slices.Concat(c.Flags, m.reading.Declare(), m.reading.DeclareLayout())
	m.main(c)
}

// An Input is one file or split being read, as one table or, in a self-join, several.
type Input struct {
	*table.Reader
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
	name := cmp.Or(m.named, table.Stem(cmp.Or(m.Task.InputFile, "-")))
	if len(files) > 0 {
		name = cmp.Or(m.named, table.Stem(files[0]))
	}
	m.Tables = []string{name}
	return m.Read(Source{Files: files, Tables: []int{0}}, expr.WantsOf(name, false, refs),
		func(in *Input) error { return read(in, in.Roles[0].Compiler) })
}

// A Source is some files, or stdin if there are none, that hold the rows of one table or more.
type Source struct {
	Files  []string
	Tables []int
}

// Read calls read for each file of a source. A table without lines is not read at all.
func (m *Mapper) Read(source Source, wants table.Wants, read func(*Input) error) error {
	var splits []*Split
	for _, name := range source.Files {
		splits = append(splits, &Split{mapper: m, path: name})
	}
	if splits == nil {
		splits = []*Split{{mapper: m, path: "-"}}
	}
	settings, err := m.reading.For(m.Tables[source.Tables[0]], m.Tables)
	if err != nil {
		return err
	}
	if err := m.markSplit(); err != nil {
		return err
	}
	layout := settings.Layout
	if layout == nil {
		if layout, err = m.sniff(splits, settings.Options, wants); err != nil {
			return err
		}
	}
	for _, split := range splits {
		if layout.Width > 0 {
			if err := m.readSplit(split, source.Tables, layout, read); err != nil {
				return err
			}
		}
	}
	return nil
}

func (m *Mapper) markSplit() error {
	if streaming.Property(MarkProperty) == "" || m.marked {
		return nil
	}
	m.marked = true
	_, err := fmt.Printf("%d %s\n", m.Task.Start, table.EscapeBreaks(m.Task.InputFile))
	return err
}

func (m *Mapper) readSplit(split *Split, tables []int, layout *table.Layout, read func(*Input) error) error {
	if err := split.open(layout.Encoding, layout.Exact); err != nil {
		return err
	}
	defer split.close()
	in := &Input{Reader: table.NewReader(split.source, layout, split.atTop()), split: split}
	in.BadRow = func(e *table.LineError) error { return split.Reject(e.Line, e.Err) }
	for _, index := range tables {
		settings, err := m.reading.For(m.Tables[index], m.Tables)
		if err != nil {
			return err
		}
		own := *layout
		own.Values = settings.Values
		in.Roles = append(in.Roles, Role{index, &expr.Compiler{Schema: expr.NewSchema(m.Tables[index], &own)}})
	}
	err := cmp.Or(read(in), in.Err())
	m.Counters[Headers] += in.Skipped.Headers
	m.Counters[Titles] += in.Skipped.Titles
	m.Counters[Empty] += in.Skipped.Empty
	return split.explain(err, in.Reader)
}

// sniff settles a layout for a mapper that was given none.
func (m *Mapper) sniff(splits []*Split, options table.Options, wants table.Wants) (*table.Layout, error) {
	first := splits[0]
	options.FileName, options.Lenient = first.Name(), true
	if path, ok := first.localPath(); ok {
		if header, err := os.ReadFile(table.HeaderPath(path)); err == nil && table.IsPart(path) {
			layout := table.ExactLayout(header, options.Values)
			return &layout, nil
		}
	}
	var samples []table.Sample
	for _, split := range splits {
		head, err := split.head(options.Encoding, len(splits) > 1)
		if err != nil {
			return nil, err
		}
		samples = append(samples, table.Sample{File: split.Name(), Head: head})
	}
	if len(samples[0].Lines) == 0 && first.isTaskInput() {
		return &table.Layout{}, nil
	}
	if head, ok := first.fileHead(samples[0].Head, options.Encoding); ok {
		samples[0].Head = head
	} else if first.isTaskInput() {
		if err := m.checkOwnRows(samples[0].Head, &options, wants); err != nil {
			return nil, fmt.Errorf("%s: %w", first.Name(), err)
		}
	}
	found, err := table.Sniff(samples, options, wants)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", first.Name(), err)
	}
	if !first.atTop() && !first.sawFileHead {
		found.Titles = nil // in the middle of a file they are bad rows
	}
	return &found.Layout, nil
}

// checkOwnRows decides whether a split whose file is out of reach shows enough by itself.
func (m *Mapper) checkOwnRows(head table.Head, options *table.Options, wants table.Wants) error {
	if m.Task.Start == 0 {
		onlySplit := streaming.Property("mapreduce.job.maps") == "1" || codec.Of(m.Task.InputFile) != codec.None
		partial := len(head.Lines) == 1 && !onlySplit
		if partial && options.Header == 0 && !slices.ContainsFunc(head.Lines[0], func(c byte) bool { return c-'0' <= 9 }) {
			return errors.New("this split is too short to tell whether its one line is a header; give --header or --no-header")
		}
		return nil
	}
	if names := wants.Names; len(names) > 0 {
		return fmt.Errorf("column %q cannot be found, as this split does not start its file; give positions, or --separator, --width and --names, or use hadooprun", names[0])
	}
	options.Header = table.No
	return nil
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
		if err != nil {
			return split.explain(err, nil)
		}
	}
	return nil
}
