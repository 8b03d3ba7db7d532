// Package verb is the relational commands. Each turns its flags into a plan, for the driver to run.
package verb

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"relstream/internal/base/command"
	"relstream/internal/base/phrase"
	"relstream/internal/client/driver"
	"relstream/internal/query/catalog"
	"relstream/internal/query/plan"
	"relstream/internal/task/expr"
)

// A verb is one relational command.
type verb struct {
	name, summary, usage string
	details              string // PROGRAM stands for the runner
	minTables, maxTables int
	flags                []cli.Flag
	plan                 func(ctx context.Context, p *plan.Planner, tables []*catalog.Table) (*plan.Query, error)
}

// verbs are in the order that help lists them.
var verbs = []verb{
	projectVerb(), selectVerb(), joinVerb(), invertVerb(), aggregateVerb(),
	unionVerb(), intersectVerb(), exceptVerb(), orderVerb(),
}

// Names returns those of the verbs.
func Names() []string {
	names := make([]string, len(verbs))
	for i, v := range verbs {
		names[i] = v.name
	}
	return names
}

// Overview lists the verbs for a runner's help.
func Overview() string {
	var text strings.Builder
	for _, v := range verbs {
		fmt.Fprintf(&text, "  %-10s %s\n", v.name, v.summary)
	}
	return text.String()
}

// Command returns the verb that has one of the Names, to be run once by a runner.
func Command(ctx context.Context, program, name string, runner driver.Runner) command.Command {
	v := verbs[slices.Index(Names(), name)]
	settings := &driver.Settings{Program: program}
	return command.Command{
		Name: program + " " + name, Summary: v.summary, Usage: v.usage + " [flags]",
		Details: "A TABLE is a file, a folder, a glob or -, with NAME= before it to name it.\n" +
			strings.ReplaceAll(v.details, "PROGRAM", program),
		Flags: slices.Concat(v.flags, settings.Flags(), runner.Flags()),
		Run: func(args []string) error {
			if len(args) < v.minTables || len(args) > v.maxTables {
				return fmt.Errorf("%s given, but the form is: %s %s %s",
					phrase.Plural(int64(len(args)), "table"), program, name, v.usage)
			}
			return driver.Run(ctx, driver.Question{Title: name, Tables: args, Plan: v.plan}, settings, runner)
		},
	}
}

// An onlyTable is that of a verb which takes one.
type onlyTable struct {
	*plan.Scan
	schema *expr.Schema
}

// settleOne settles a verb's only table, of whose columns the command speaks in refs.
func settleOne(ctx context.Context, p *plan.Planner, tables []*catalog.Table, refs []expr.Ref) (onlyTable, error) {
	t := tables[0]
	if err := p.Catalog.Settle(ctx, tables, []catalog.Use{{Own: expr.References(t.Name, false, refs)}}); err != nil {
		return onlyTable{}, err
	}
	return onlyTable{&plan.Scan{Table: t}, t.Schema()}, nil
}

// where returns the rows that meet a condition, or all if it is nil.
func (t onlyTable) where(condition *expr.Node) (plan.Node, error) {
	bound, err := t.schema.BindCondition(condition)
	return plan.Where(bound, t.Scan), err
}

// query names the result of a plan by the outputs that it has, which were typed as text.
func (t onlyTable) query(root plan.Node, outputs expr.Outputs, text string) *plan.Query {
	return &plan.Query{
		Root: root, Names: outputs.Names(t.schema), Headed: t.Table.HasHeader() || outputs.Aliased(), Text: text,
	}
}
