package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"relstream/internal/core/ident"
	"relstream/internal/format"
	"relstream/internal/task/expr"
	"relstream/internal/task/frame"
	"relstream/internal/task/join"
	"relstream/internal/task/op"
)

func (m *mapper) joinTables(args []string) error {
	if len(m.broadcasts) > 0 && len(m.Tables) == 0 && len(args) == 0 {
		args = []string{format.Stdin}
	}
	sources, err := m.Sources(args)
	if err != nil {
		return err
	}
	var small []frame.Source
	for _, arg := range m.broadcasts {
		name, file := frame.NameAndPath(arg)
		small = m.AddSource(small, name, file)
	}
	sides, err := m.openSides(slices.Concat(sources, small))
	if err != nil {
		return err
	}
	if small != nil {
		return m.broadcast(sides, len(small))
	}
	all := &op.Concatenate{}
	for _, side := range sides {
		all.Of = append(all.Of, &op.JoinKeys{Join: m.Join, Side: side})
	}
	return m.Shuffle(all)
}

// broadcast joins the first of some sides against the others, which are those of so many --broadcast tables.
func (m *mapper) broadcast(sides []op.JoinSide, small int) error {
	streamed, copied := sides[0], sides[1:]
	kind, n := cmp.Or(m.Join.Type, join.Inner), len(m.Tables)
	switch {
	case len(copied) != small || small != n-1:
		return errors.New("--broadcast must give all tables but the one that is the input")
	case !kind.Streams(streamed.Table, n):
		return fmt.Errorf("a %s join keeps rows of a broadcast table that match nothing, "+
			"which no single mapper can know", kind)
	case slices.ContainsFunc(copied, func(s op.JoinSide) bool { return s.Table == streamed.Table }):
		return errors.New("a broadcast table needs another name than the input's; write NAME=FILE")
	}
	return m.Print(m.Project(&op.HashJoin{Join: m.Join, Streamed: streamed, Copied: copied}))
}

// openSides settles the layouts of the tables in sight, and so how their keys meet.
func (m *mapper) openSides(sources []frame.Source) ([]op.JoinSide, error) {
	if n := len(m.Tables); n < 2 || n > join.MaxTables {
		return nil, fmt.Errorf("a join takes 2 to %d tables with different names, not %d; see --tables",
			join.MaxTables, n)
	}
	lists, err := join.ParseKeys(m.on, m.Tables)
	if err != nil {
		return nil, err
	}
	kept, err := m.parseKeeps()
	if err != nil {
		return nil, err
	}
	tables, err := m.Open(sources, func(i int) ident.References {
		refs := kept[i].Refs()
		for r := range refs {
			refs[r].Table = m.Tables[i]
		}
		return join.References(m.Tables[i], lists[i], refs)
	})
	if err != nil {
		return nil, err
	}
	keys, err := m.Join.Type.BindKeys(m.Schemas(), lists)
	if err != nil {
		return nil, err
	}
	if err := m.CheckMatchesAlone(keys.Matches); err != nil {
		return nil, err
	}
	m.Join.Tables, m.Join.Matches = len(m.Tables), keys.Matches
	sides := make([]op.JoinSide, len(tables))
	for i, t := range tables {
		sides[i] = op.JoinSide{Table: t.Index, Key: keys.Of[t.Index].Nodes(), Input: t.Scan}
		if sides[i].Kept, err = m.bindKept(t, sides[i].Key, kept); err != nil {
			return nil, t.Blame(err)
		}
	}
	return sides, nil
}

// parseKeeps returns the lists of the tables that --keep names.
func (m *mapper) parseKeeps() (map[int]expr.List, error) {
	kept := map[int]expr.List{}
	for _, keep := range m.keeps {
		name, text, _ := strings.Cut(keep, "=")
		i := slices.Index(m.Tables, name)
		if i < 0 {
			return nil, fmt.Errorf("--keep %s: no table is named %q", keep, name)
		}
		list, err := expr.ParseList(text)
		if err != nil {
			return nil, err
		}
		kept[i] = append(kept[i], list...)
	}
	return kept, nil
}

func (m *mapper) bindKept(t *frame.Table, key []*expr.Node, kept map[int]expr.List) ([]*expr.Node, error) {
	list, isGiven := kept[t.Index]
	switch {
	case t.Schema == nil:
		return nil, nil
	case isGiven:
		outputs, err := list.Bind(t.Schema)
		return outputs.Nodes(), err
	case !m.Join.Type.Filters():
		return t.Schema.Nodes(join.Others(t.Schema.Default, key)), nil
	case t.Index == 0:
		return t.Schema.All().Nodes(), nil
	}
	return nil, nil
}
