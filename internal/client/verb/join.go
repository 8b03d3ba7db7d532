package verb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"relstream/internal/base/command"
	"relstream/internal/core/ident"
	"relstream/internal/task/expr"
	"relstream/internal/task/join"
)

// A joinPlanner plans one join.
type joinPlanner struct {
	on, columns, strategy string
	kind                  join.Type

	*Session
	tables []*Table
	keys   [][]expr.Output // of each table, in its own schema
	row    *joinedRow
	copied map[*Table]bool // the tables that are broadcast
}

func joinVerb() verb {
	j := &joinPlanner{kind: join.Inner, strategy: "auto"}
	return verb{
		summary: "combine the rows of tables that have the same key", usage: "TABLE TABLE… --on KEYS [--type TYPE] [--columns LIST]",
		minTables: 2, maxTables: join.MaxTables,
		details: "\nExamples:\n  PROGRAM join flights.csv airlines.csv --on carrier --type left\n" +
			"  PROGRAM join factory.txt address.txt --on last=1 --columns 'factory.$1 as factory, address.$2 as city'",
		flags: []cli.Flag{
			command.String(&j.on, "on", "the `KEYS`: one list of columns for all tables, or one for each with = between"),
			j.kind.Flag(),
			command.String(&j.columns, "columns", "print this `LIST` instead of the key and then each table's other columns"),
			command.Choice(&j.strategy, "strategy", "`HOW` rows meet (default auto)", "auto", "shuffle", "broadcast"),
		},
		plan: j.plan,
	}
}

func (j *joinPlanner) plan(ctx context.Context, s *Session, tables []*Table) (*plan, error) {
	j.Session, j.tables = s, tables
	if j.on == "" {
		return nil, errors.New("give --on, as in --on id or --on last=1")
	}
	if i := slices.IndexFunc(tables, func(t *Table) bool { return t.renamed }); i >= 0 {
		return nil, fmt.Errorf("two tables have the same name; give each its own, as in a=%s b=%s", tables[0].path, tables[i].path)
	}
	keys, err1 := join.ParseKeys(j.on, namesOf(tables))
	list, err2 := expr.ParseList(j.columns)
	if err := cmp.Or(err1, err2); err != nil {
		return nil, err
	}
	for i, t := range tables {
		own := slices.DeleteFunc(list.Refs(), func(r expr.Ref) bool { return !ident.Same(r.Table, t.Name) })
		t.wants = join.Wants(t.Name, keys[i], own)
		t.shared = expr.WantsOf(t.Name, true, list.Refs())
	}
	j.expectCopies()
	if err := s.settle(ctx, tables); err != nil {
		return nil, err
	}
	matches, err := j.bindKeys(keys)
	if err != nil {
		return nil, err
	}
	if j.row, err = newJoinedRow(j.kind, tables, j.keys, matches, list); err != nil {
		return nil, err
	}
	return j.chooseStrategy(ctx)
}

func (j *joinPlanner) bindKeys(lists []expr.List) ([]expr.Match, error) {
	var compilers []*expr.Compiler
	j.keys = nil
	for i, t := range j.tables {
		c := t.compiler()
		key, err := lists[i].Bind(c.Schema)
		if err != nil {
			return nil, fmt.Errorf("--on: %w", err)
		}
		compilers, j.keys = append(compilers, c), append(j.keys, key)
	}
	return j.kind.Match(compilers, lists)
}

// newPlan starts what both strategies have in common.
func (j *joinPlanner) newPlan() *plan {
	j.copied = map[*Table]bool{}
	p := &plan{report: j.report}
	p.Names, p.Types, p.PrintHeader = j.row.names, j.row.types, j.row.headed
	p.Mapper = slices.Concat([]string{"join-map", "--on=" + j.on, "--type=" + string(j.kind)}, tablesFlags(j.tables), j.row.keepFlags())
	return p
}

func (j *joinPlanner) shuffle() (*plan, error) {
	p := j.newPlan()
	p.reads = j.tables
	p.Reducer = append([]string{"join-reduce", "--type=" + string(j.kind), "--widths=" + j.row.widths().String()}, j.row.outputFlags()...)
	return p, nil
}
