package frame

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"relstream/hadoop/streaming"
	"relstream/internal/base/command"
	"relstream/internal/core/ident"
	"relstream/internal/format"
)

// TableFlags returns the flags of a mapper that reads several tables.
func (m *Mapper) TableFlags() []cli.Flag {
	return []cli.Flag{
		command.Func("tables",
			"the tables' `NAMES` in order, between commas; in a task, each is its input file's or folder's stem",
			func(names string) error {
				m.Tables = append(m.Tables, ident.Split(names)...)
				return nil
			}),
		command.Func("input", "in a task, a table's input file, as `NAME=PATH`; PATH may end in *",
			func(text string) error {
				if !strings.Contains(text, "=") {
					return errors.New("want NAME=PATH")
				}
				m.inputs = append(m.inputs, text)
				return nil
			}),
	}
}

// A Source is some files, or stdin if there are none, that hold the rows of one table or more.
type Source struct {
	Files  []string
	Tables []int
}

// Sources says which tables the input holds: those of the file arguments, each
// FILE or NAME=FILE, or else those of stdin. It completes Tables.
func (m *Mapper) Sources(args []string) ([]Source, error) {
	var patterns []Pattern
	for _, input := range m.inputs {
		name, path, _ := strings.Cut(input, "=")
		patterns = append(patterns, Pattern{m.tableIndex(name), path})
	}
	if len(args) == 0 {
		tables, err := m.tablesOfStdin(patterns)
		return []Source{{Tables: tables}}, err
	}
	var sources []Source
	for _, arg := range args {
		name, file := NameAndPath(arg)
		if m.named != "" {
			name = m.named
		}
		sources = m.AddSource(sources, name, file)
	}
	return sources, nil
}

// AddSource adds a file of the named table to sources.
func (m *Mapper) AddSource(sources []Source, name, file string) []Source {
	index := m.tableIndex(name)
	for i, source := range sources {
		switch {
		case source.Tables[0] == index:
			sources[i].Files = append(sources[i].Files, file)
			return sources
		case file == "-" && source.Files[0] == "-":
			sources[i].Tables = append(sources[i].Tables, index)
			return sources
		}
	}
	return append(sources, Source{Files: []string{file}, Tables: []int{index}})
}

// NameAndPath reads FILE or NAME=FILE. A path that exists is a path.
func NameAndPath(arg string) (name, file string) {
	if _, err := os.Stat(arg); err != nil {
		if name, file, ok := strings.Cut(arg, "="); ok {
			return name, file
		}
	}
	return format.Stem(arg), arg
}

// tableIndex returns a table's place in Tables, adding it if it is new.
func (m *Mapper) tableIndex(name string) int {
	if i := slices.IndexFunc(m.Tables, func(t string) bool { return ident.Same(t, name) }); i >= 0 {
		return i
	}
	m.Tables = append(m.Tables, name)
	return len(m.Tables) - 1
}

func (m *Mapper) tablesOfStdin(patterns []Pattern) ([]int, error) {
	if m.named != "" {
		if len(m.Tables) > 0 && !slices.Contains(m.Tables, m.named) {
			return nil, fmt.Errorf("--table %s is not one of --tables %s", m.named, strings.Join(m.Tables, ","))
		}
		return []int{m.tableIndex(m.named)}, nil
	}
	uri := m.InputFile
	tables := Match(patterns, uri, m.WorkingDir)
	if patterns == nil {
		tables = byStem(m.Tables, uri, m.WorkingDir, streaming.Property("mapreduce.input.fileinputformat.inputdir"))
	}
	switch {
	case m.SeveralFiles:
		return nil, ErrSeveralFiles
	case uri == "" || len(m.Tables) == 0:
		return nil, errors.New("cannot tell which table the input is; " +
			"give the tables as file arguments, or --tables A,B and, in a pipe, --table A")
	case tables == nil:
		return nil, fmt.Errorf("%s is none of the tables %s; give --input NAME=PATH", uri, strings.Join(m.Tables, ", "))
	}
	return tables, nil
}

// ErrSeveralFiles is the error of a mapper of several tables whose task has SeveralFiles.
var ErrSeveralFiles = errors.New("cannot tell which table a row is from, as an input format like " +
	"CombineTextInputFormat gives a task several files but names only one; drop -inputformat, or use a verb")
