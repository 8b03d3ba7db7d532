package plan

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"relstream/internal/base/scratch"
	"relstream/internal/core/ident"
	"relstream/internal/format/sniff"
	"relstream/internal/query/catalog"
	"relstream/internal/task/aggregate"
	"relstream/internal/task/expr"
	"relstream/internal/task/join"
	"relstream/internal/task/op"
	"relstream/internal/task/ordering"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// A fixture is a planner with a large table, sales, and a small one, shops.
type fixture struct {
	*Planner
	t            *testing.T
	sales, shops tree
	said         []string
}

func newFixture(t *testing.T) *fixture {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	var paths []string
	for _, file := range [][2]string{
		{"sales.csv", "shop,item,price\n" + strings.Repeat("1,tea,2.5\n", 100)},
		{"shops.csv", "shop,town,staff\n1,Lima,4\n"},
	} {
		paths = append(paths, filepath.Join(dir, file[0]))
		if err := os.WriteFile(paths[len(paths)-1], []byte(file[1]), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	f := &fixture{t: t}
	f.Planner = &Planner{
		Catalog: catalog.New(catalog.Options{Scratch: must(scratch.New()), Reading: &sniff.Flags{}, Say: t.Logf}),
		Room:    func(int64) int64 { return 1 << 20 },
		Say:     func(format string, args ...any) { f.said = append(f.said, fmt.Sprintf(format, args...)) },
	}
	tables, all := must(f.Catalog.Find(t.Context(), paths)), catalog.Use{Own: ident.References{All: true}}
	if err := f.Catalog.Settle(t.Context(), tables, []catalog.Use{all, all}); err != nil {
		t.Fatal(err)
	}
	f.sales, f.shops = tree{&Scan{tables[0]}, tables[0].Schema()}, tree{&Scan{tables[1]}, tables[1].Schema()}
	return f
}

func (f *fixture) rewrite(root tree) *Query {
	f.t.Helper()
	q := &Query{Root: root.Node}
	if err := f.Rewrite(f.t.Context(), q); err != nil {
		f.t.Fatal(err)
	}
	return q
}

// want compares a printed tree with one that starts after a line break.
func (f *fixture) want(got, want string) {
	f.t.Helper()
	if got != want[1:]+"\n" {
		f.t.Errorf("got:\n%swant:%s", got, want)
	}
}

// A tree is a node, with the names by which the next one speaks of its columns.
type tree struct {
	Node
	schema *expr.Schema
}

func (r tree) bind(list string) expr.Outputs { return must(must(expr.ParseOrder(list)).Bind(r.schema)) }

func (r tree) named(n Node, outputs expr.Outputs) tree {
	return tree{n, SchemaOf(n, "result", outputs.Names(r.schema))}
}

func (r tree) where(condition string) tree {
	return tree{Where(r.bind(condition)[0].Node, r.Node), r.schema}
}

func (r tree) project(list string) tree {
	return r.named(&Project{Values: r.bind(list).Nodes(), Input: r.Node}, r.bind(list))
}

func (r tree) distinct() tree { return tree{DistinctRows(r.Node), r.schema} }

func (r tree) limit(count int) tree { return tree{&Limit{Count: count, Input: r.Node}, r.schema} }

func (r tree) sort(by string) tree {
	return tree{&Sort{Order: op.Order{By: ordering.Terms(r.bind(by)), Limit: op.NoLimit}, Input: r.Node}, r.schema}
}

func (r tree) aggregate(compute, by string) tree {
	keys, outputs := r.bind(by), must(aggregate.Bind(must(aggregate.Parse(compute)), r.schema))
	return r.named(must(NewAggregate(keys.Nodes(), outputs.Nodes(), r.Node)), append(keys, outputs...))
}

// join joins on shop.
func (r tree) join(other tree, kind join.Type, strategy Strategy) tree {
	schemas, key := []*expr.Schema{r.schema, other.schema}, must(expr.ParseList("shop"))
	j, schema := NewJoin(kind, []Node{r.Node, other.Node}, schemas, must(kind.BindKeys(schemas, []expr.List{key, key})))
	j.Strategy = strategy
	return tree{j, schema}
}
