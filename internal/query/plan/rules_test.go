package plan

import (
	"strings"
	"testing"

	"relstream/internal/task/join"
)

func TestProjectMergesIntoDistinct(t *testing.T) {
	f := newFixture(t)
	f.want(Tree(f.rewrite(f.sales.where("price > 1").project("upper(item), shop").distinct()).Root), `
distinct upper(item), shop
  filter price > 1
    scan sales`)
}

func TestLimitMergesIntoSort(t *testing.T) {
	f := newFixture(t)
	f.want(Tree(f.rewrite(f.sales.sort("price desc").limit(3).project("item").limit(5)).Root), `
project item
  sort by price desc, first 3
    scan sales`)
	f.want(Tree(f.rewrite(f.sales.sort("price").where("shop = 1").limit(5)).Root), `
limit 5
  filter shop = 1
    sort by price
      scan sales`)
}

func TestAJoinKeepsOnlyTheColumnsThatAreRead(t *testing.T) {
	f := newFixture(t)
	f.want(Tree(f.rewrite(f.sales.join(f.shops, join.Inner, Shuffle).project("town, item")).Root), `
project shops.town, sales.item
  inner join on shop = shop giving sales.item, shops.town
    scan sales
    scan shops`)
}

func TestANeedlessProjectIsDropped(t *testing.T) {
	f := newFixture(t)
	f.want(Tree(f.rewrite(f.sales.join(f.shops, join.Inner, Shuffle).project("shop, item, town")).Root), `
inner join on shop = shop giving shop, sales.item, shops.town
  scan sales
  scan shops`)
	// This one writes the table's nulls and numbers plainly.
	f.want(Tree(f.rewrite(f.sales.project("shop, item, price")).Root), `
project shop, item, price
  scan sales`)
}

func TestTheChoiceOfAJoinsStrategy(t *testing.T) {
	inner := func(f *fixture) tree { return f.shops.join(f.sales, join.Inner, Auto) }
	for want, build := range map[string]func(f *fixture) tree{
		"broadcast: each mapper holds a copy of shops": inner,
		"broadcast: each mapper holds a copy of sales": func(f *fixture) tree {
			return f.shops.join(f.sales, join.Left, Auto)
		},
		"shuffle: a full join needs it": func(f *fixture) tree { return f.sales.join(f.shops, join.Full, Auto) },
		"shuffle: the smaller side has to be worked out first": func(f *fixture) tree {
			return f.sales.join(f.shops.distinct(), join.Inner, Auto)
		},
		"shuffle: --reducers is given": func(f *fixture) tree {
			f.ReducersGiven = true
			return inner(f)
		},
		"shuffle: a copy of the smaller side for each mapper would not fit in memory": func(f *fixture) tree {
			f.Room = func(int64) int64 { return 10 }
			return inner(f)
		},
	} {
		f := newFixture(t)
		stages := Cut(f.rewrite(build(f)).Root)
		isShuffled := stages[len(stages)-1].Reduce != nil
		if said := strings.Join(f.said, "\n"); said != "strategy "+want || isShuffled != (want[0] == 's') {
			t.Errorf("said %q, want %q:\n%s", said, want, Explain(stages))
		}
	}
}

func TestOnlyAChosenBroadcastFallsBack(t *testing.T) {
	f := newFixture(t)
	if f.rewrite(f.sales.join(f.shops, join.Inner, Broadcast)).CanFallBack() {
		t.Error("the user's choice can be overruled")
	}
	q := f.rewrite(f.sales.join(f.shops, join.Inner, Auto))
	couldFallBack := q.CanFallBack()
	q.FallBack()
	if !couldFallBack || q.CanFallBack() || Cut(q.Root)[0].Reduce == nil {
		t.Error(Explain(Cut(q.Root)))
	}
}
