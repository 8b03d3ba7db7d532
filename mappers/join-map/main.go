// Join-map keys and tags the rows of several tables for join-reduce, or joins
// them itself against copies of the small ones.
package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"relstream/internal/base/command"
	"relstream/internal/core/batch"
	"relstream/internal/core/ident"
	"relstream/internal/task/expr"
	"relstream/internal/task/join"
	"relstream/internal/task/operator"
	"relstream/internal/task/wire"
)

type mapper struct {
	*operator.Mapper
	on         string
	keeps      []string
	broadcasts []string
	output     *join.Output

	keys    []expr.List
	kept    map[int]expr.List // for the tables that --keep names
	matches []expr.Match
}

func main() {
	m := &mapper{Mapper: operator.NewMapper()}
	m.output = join.NewOutput(&m.Operator)
	m.Main(command.Command{
		Name:    "join-map",
		Summary: "key and tag the rows of tables for join-reduce",
		Usage:   "[flags] [[NAME=]FILE…]",
		Details: `With no flags, a row that starts with a whole number is an address and one that
ends with one is a factory. With --on, any tables are joined; they are told apart
by file argument, by a task's input file, or by --table.

Examples:
  cat address.txt factory.txt | join-map | sort | join-reduce --header factory,city
  join-map --on carrier flights.csv airlines.csv | sort | join-reduce
  join-map --on carrier --broadcast airlines.csv flights.csv`,
		Flags: slices.Concat([]cli.Flag{
			command.String(&m.on, "on", "the `KEYS`: one list of columns for all tables, or one for each with = between"),
			command.Strings(&m.keeps, "keep", "besides its key a table keeps these columns, as `NAME=LIST` (default: all)"),
			command.Strings(&m.broadcasts, "broadcast", "hold the table `[NAME=]FILE` in memory and print joined rows, with no reducer"),
		}, m.TableFlags(), m.output.Flags()),
		Run: m.run,
	})
}

func (m *mapper) run(args []string) error {
	if m.on == "" {
		if len(m.Tables)+len(m.keeps)+len(m.broadcasts) > 0 {
			return errors.New("give --on to say which columns to join on")
		}
		return reference(m.Mapper, args)
	}
	if len(m.broadcasts) > 0 && len(m.Tables) == 0 && len(args) == 0 {
		args = []string{"-"}
	}
	sources, err := m.Sources(args)
	if err != nil {
		return err
	}
	var small []operator.Source
	for _, arg := range m.broadcasts {
		name, file := operator.NameAndPath(arg)
		small = m.AddSource(small, name, file)
	}
	if err := m.parseLists(); err != nil {
		return err
	}
	opened, err := m.openAll(slices.Concat(sources, small))
	if err != nil {
		return err
	}
	if small != nil {
		return m.broadcast(opened[:len(sources)], opened[len(sources):])
	}
	for _, t := range opened {
		if err := m.Read(t, m.shuffle); err != nil {
			return err
		}
	}
	return nil
}

// openAll settles the layouts of the tables in sight, and so how their keys meet.
func (m *mapper) openAll(sources []operator.Source) (opened []*operator.Opened, err error) {
	for _, source := range sources {
		t, err := m.Open(source, m.wants(source))
		if err != nil {
			return nil, err
		}
		opened = append(opened, t)
	}
	if err := m.CheckTypes(); err != nil {
		return nil, err
	}
	if m.matches, err = m.output.Type.Match(m.Compilers(), m.keys); err != nil {
		return nil, err
	}
	return opened, m.CheckMatchesAlone(m.matches)
}

func (m *mapper) parseLists() (err error) {
	if n := len(m.Tables); n < 2 || n > join.MaxTables {
		return fmt.Errorf("a join takes 2 to %d tables with different names, not %d; see --tables", join.MaxTables, n)
	}
	if m.keys, err = join.ParseKeys(m.on, m.Tables); err != nil {
		return err
	}
	m.kept = map[int]expr.List{}
	for _, keep := range m.keeps {
		name, text, _ := strings.Cut(keep, "=")
		i := slices.Index(m.Tables, name)
		if i < 0 {
			return fmt.Errorf("--keep %s: no table is named %q", keep, name)
		}
		list, err := expr.ParseList(text)
		if err != nil {
			return err
		}
		m.kept[i] = append(m.kept[i], list...)
	}
	return nil
}

func (m *mapper) wants(source operator.Source) ident.References {
	i := source.Tables[0]
	refs := m.kept[i].Refs()
	for r := range refs {
		refs[r].Table = m.Tables[i]
	}
	return join.Wants(m.Tables[i], m.keys[i], refs)
}

// A side writes the key and the kept columns of one table's rows.
type side struct {
	operator.Role
	key      *wire.Key
	kept     *expr.Projection
	spells   bool // its spelling of a key may be the one that is printed
	nullKeys int64
}

func (m *mapper) newSide(role operator.Role) (*side, error) {
	key, err := m.keys[role.Index].Bind(role.Schema)
	if err != nil {
		return nil, err
	}
	list, given := m.kept[role.Index]
	kept, err := list.Bind(role.Schema)
	if err != nil {
		return nil, err
	}
	columns := role.Schema.Default
	if !m.output.Type.Filters() {
		columns = join.Others(columns, key)
	} else if role.Index > 0 {
		columns = nil
	}
	for _, column := range columns {
		if !given {
			kept = append(kept, expr.Output{Column: column})
		}
	}
	s := &side{Role: role, spells: m.output.Keyed() && (role.Index == 0 || m.output.Type.MergesKeys())}
	if s.key, err = wire.NewKey(role.Compiler, key, m.matches); err != nil {
		return nil, err
	}
	s.key.KeepNulls = true
	s.kept, err = role.Project(kept)
	return s, err
}

// isSpelled reports whether the last key has a spelling that matters.
func (s *side) isSpelled() bool { return len(s.key.Spelling) > 0 && s.spells }

// appendKept appends each kept column after a tab.
func (s *side) appendKept(dst []byte, row *batch.Rows) []byte {
	if s.kept.Len() == 0 {
		return dst
	}
	return s.kept.Append(append(dst, '\t'), row)
}

// shuffle writes an input's rows for join-reduce.
func (m *mapper) shuffle(in *operator.Input) error {
	var sides []*side
	for _, role := range in.Roles {
		s, err := m.newSide(role)
		if err != nil {
			return err
		}
		sides = append(sides, s)
	}
	for in.Next() {
		for _, s := range sides {
			if err := m.shuffleBatch(in, s); err != nil {
				return err
			}
		}
	}
	for _, s := range sides {
		m.Counters[join.NullKeyCounter(s.Index)] += s.nullKeys
	}
	return nil
}

func (m *mapper) shuffleBatch(in *operator.Input, s *side) error {
	out, row := m.Out, &in.Rows
	// Without --type, only the reducer knows whether rows with a null key are wanted.
	keepsNulls := m.output.Type == "" || m.output.Type.Joins(1<<s.Index, len(m.Tables)) != 0
	letter := m.output.Type.Letter()
	for i := range row.Len() {
		row.Seek(i)
		line, isNull := s.key.Append(out.Buf, row)
		if s.isSpelled() {
			line = append(line, s.key.Spelling...)
		}
		tag := byte(join.Tag + s.Index)
		if isNull {
			tag = byte(join.NullTag + s.Index)
		}
		if line = append(line, '\t', tag); letter != "" {
			line = append(line, letter...)
		}
		if line = s.appendKept(line, row); s.Fault != nil {
			if err := in.Reject(i, s.TakeFault()); err != nil {
				return err
			}
			continue
		}
		if isNull {
			if s.nullKeys++; !keepsNulls {
				continue
			}
		}
		out.Buf = line
		out.EndLine()
	}
	return nil
}
