package operator

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"relstream/internal/command"
	"relstream/internal/streamargs"
	"relstream/internal/table"
)

// A Pattern says that some input files belong to a table. Its Path is the end
// of a file's URI or, with a * after it, the start of its path.
type Pattern struct{ Table, Path string }

// Arg returns the flag that gives a mapper the pattern.
func (p Pattern) Arg() string { return "--input=" + p.Table + "=" + p.Path }

// Matches reports whether a file's URI fits. A relative path fits beneath any folder.
func (p Pattern) Matches(uri string) bool {
	text, open := strings.CutSuffix(p.Path, "*")
	if !strings.HasPrefix(text, "/") && streamargs.Scheme(text) == "" {
		text = "/" + text
	}
	return strings.HasSuffix(uri, text) || open && strings.Contains(uri, text)
}

// Match returns the tables of the longest patterns that fit a file's URI.
func Match(patterns []Pattern, uri string) []string {
	var tables []string
	longest := 0
	for _, p := range patterns {
		if len(p.Path) >= longest && p.Matches(uri) {
			if len(p.Path) > longest {
				tables, longest = nil, len(p.Path)
			}
			tables = append(tables, p.Table)
		}
	}
	return tables
}

// TableFlags returns the flags of a mapper that reads several tables.
func (m *Mapper) TableFlags() []cli.Flag {
	return []cli.Flag{
		command.Func("tables", "the tables' `NAMES` in order, between commas; in a task, each is its input file's or folder's stem", func(names string) error {
			m.Tables = append(m.Tables, table.SplitNames(names)...)
			return nil
		}),
		command.Func("input", "in a task, a table's input file, as `NAME=PATH`; PATH may end in *", func(text string) error {
			name, path, ok := strings.Cut(text, "=")
			if m.patterns = append(m.patterns, Pattern{name, path}); !ok {
				return errors.New("want NAME=PATH")
			}
			return nil
		}),
	}
}

// Sources says which tables the input holds: those of the file arguments, each
// FILE or NAME=FILE, or else those of stdin. It completes Tables.
func (m *Mapper) Sources(args []string) ([]Source, error) {
	for _, p := range m.patterns {
		m.TableIndex(p.Table)
	}
	if len(args) == 0 {
		tables, err := m.tablesOfStdin()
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
	index := m.TableIndex(name)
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
	return table.Stem(arg), arg
}

// TableIndex returns a table's place in Tables, adding it if it is new.
func (m *Mapper) TableIndex(name string) int {
	if i := slices.IndexFunc(m.Tables, func(t string) bool { return table.SameName(t, name) }); i >= 0 {
		return i
	}
	m.Tables = append(m.Tables, name)
	return len(m.Tables) - 1
}

func (m *Mapper) tablesOfStdin() ([]int, error) {
	if m.named != "" {
		if len(m.Tables) > 0 && !slices.Contains(m.Tables, m.named) {
			return nil, fmt.Errorf("--table %s is not one of --tables %s", m.named, strings.Join(m.Tables, ","))
		}
		return []int{m.TableIndex(m.named)}, nil
	}
	uri := m.Task.InputFile
	var tables []int
	for _, name := range Match(m.patterns, uri) {
		tables = append(tables, m.TableIndex(name))
	}
	for rest := uri; tables == nil && len(rest) > 1; rest = path.Dir(rest) {
		if i := slices.IndexFunc(m.Tables, func(t string) bool { return table.SameName(t, table.Stem(rest)) }); i >= 0 && m.patterns == nil {
			tables = []int{i}
		}
	}
	switch {
	case tables != nil:
		return tables, nil
	case uri == "" || len(m.Tables) == 0:
		return nil, errors.New("cannot tell which table the input is; give the tables as file arguments, or --tables A,B and, in a pipe, --table A")
	}
	return nil, fmt.Errorf("%s is none of the tables %s; give --input NAME=PATH", uri, strings.Join(m.Tables, ", "))
}
