package plan

import (
	"context"

	"relstream/internal/query/catalog"
)

// A Planner rewrites plans for one runner.
type Planner struct {
	Catalog *catalog.Catalog
	// Room returns how much memory each mapper of so much input has for copies of tables.
	Room func(inputSize int64) int64
	// ReducersGiven is set if the user has asked for a number of reducers.
	ReducersGiven bool
	// Say tells the user of a choice.
	Say func(format string, args ...any)
}

// A rule returns what is to stand in a node's place, with the same columns. It may change the node.
type rule func(ctx context.Context, p *Planner, n Node) (Node, error)

// rules are applied in this order, each to all nodes from the leaves up.
var rules = []rule{
	local(mergeProjectIntoDistinct),
	local(mergeLimitIntoSort),
	local(pruneJoinColumns),
	local(dropNeedlessProject),
	chooseJoinStrategy,
}

// local makes a rule of one that goes by the tree alone.
func local(rewrite func(Node) Node) rule {
	return func(_ context.Context, _ *Planner, n Node) (Node, error) { return rewrite(n), nil }
}

// Rewrite applies all rules to a query.
func (p *Planner) Rewrite(ctx context.Context, q *Query) error {
	for _, r := range rules {
		if err := p.apply(ctx, r, &q.Root); err != nil {
			return err
		}
	}
	return nil
}

func (p *Planner) apply(ctx context.Context, r rule, place *Node) (err error) {
	for _, input := range (*place).inputs() {
		if err := p.apply(ctx, r, input); err != nil {
			return err
		}
	}
	*place, err = r(ctx, p, *place)
	return err
}

// mergeProjectIntoDistinct saves building rows that are only made into keys.
func mergeProjectIntoDistinct(n Node) Node {
	distinct, ok := n.(*Distinct)
	if !ok {
		return n
	}
	project, ok := distinct.Input.(*Project)
	if !ok {
		return n
	}
	merged := &Distinct{Input: project.Input}
	for _, v := range distinct.Values {
		if !v.IsColumn() {
			return n
		}
		merged.Values = append(merged.Values, project.Values[v.Column])
	}
	return merged
}

// mergeLimitIntoSort lets mappers drop the rows that cannot be among the first.
func mergeLimitIntoSort(n Node) Node {
	limit, ok := n.(*Limit)
	if !ok {
		return n
	}
	below := limit.Input
	if project, ok := below.(*Project); ok {
		below = project.Input
	}
	sort, ok := below.(*Sort)
	if !ok || len(sort.Order.Per) > 0 {
		return n
	}
	if !sort.Order.IsLimited() || limit.Count < sort.Order.Limit {
		sort.Order.Limit = limit.Count
	}
	return limit.Input
}

// pruneJoinColumns keeps the columns that nothing reads from crossing the shuffle, or being copied.
func pruneJoinColumns(n Node) Node {
	if project, ok := n.(*Project); ok {
		if join, ok := project.Input.(*Join); ok {
			project.Values = join.prune(project.Values)
		}
	}
	return n
}

// dropNeedlessProject removes one that would copy rows as they are. Those of a table it also respells.
func dropNeedlessProject(n Node) Node {
	if project, ok := n.(*Project); ok && project.keepsAll() && !isAsSpelled(project.Input) {
		return project.Input
	}
	return n
}
