package plan

import (
	"testing"

	"relstream/internal/task/join"
	"relstream/internal/task/op"
)

func (f *fixture) wantStages(root tree, want string) {
	f.t.Helper()
	f.want(Explain(Cut(f.rewrite(root).Root)), want)
}

func TestRowByRowWorkNeedsNoShuffle(t *testing.T) {
	f := newFixture(t)
	f.wantStages(f.shops.where("staff > 2"), `
stage 1
  inputs: shops
  estimated size: 25B
  map:
    project shop, town, staff
      filter staff > 2
        scan shops
  shuffle key: none, as there is no shuffle`)
}

func TestOperatorsShareTheTasksAroundAShuffle(t *testing.T) {
	f := newFixture(t)
	joined := f.sales.where("price > 1").join(f.shops.where("staff > 2"), join.Inner, Auto)
	f.wantStages(joined.aggregate("count(*) as n", "town").where("n > 9").project("town"), `
stage 1
  inputs: sales, shops (copied to each mapper)
  estimated size: 1.02kB
  map:
    partial aggregate count(*) by town
      hash join, inner, on shop = shop
        filter price > 1
          scan sales
        filter staff > 2
          scan shops
  shuffle key: town
  reduce:
    project town
      filter n > 9
        aggregate count(*)`)
}

func TestEachShuffleIsAStage(t *testing.T) {
	f := newFixture(t)
	totals := f.sales.aggregate("sum(price) as total", "shop")
	f.wantStages(totals.join(f.shops, join.Full, Auto).project("town, total").sort("total desc").limit(3), `
stage 1
  inputs: sales
  estimated size: 1.02kB
  map:
    partial aggregate sum(price) by shop
      scan sales
  shuffle key: shop
  combine:
    merge partial aggregates
  reduce:
    aggregate sum(price)
stage 2
  inputs: stage 1, shops
  estimated size: 1.04kB
  map:
    key for join by shop, keeping total
      scan stage 1
    key for join by shop, keeping town
      scan shops
  shuffle key: shop = shop
  reduce:
    project shops.town, result.total
      merge join, full
stage 3
  inputs: stage 2
  estimated size: 1.04kB
  map:
    key for sort by total desc, first 3
      scan stage 2
  shuffle key: one for all rows
  reduce:
    sort, first 3`)
}

func TestALimitSeesAllRowsInOneReducer(t *testing.T) {
	f := newFixture(t)
	f.wantStages(f.shops.sort("town").where("staff > 2").limit(1), `
stage 1
  inputs: shops
  estimated size: 25B
  map:
    key for sort by town
      scan shops
  shuffle key: town, to one reducer
  reduce:
    limit 1
      filter staff > 2
        sort`)
	f.wantStages(f.shops.limit(1), `
stage 1
  inputs: shops
  estimated size: 25B
  map:
    key for sort by the whole row, first 1
      scan shops
  shuffle key: one for all rows
  reduce:
    sort, first 1`)
}

func TestASetReadsAllItsInputsInOneStage(t *testing.T) {
	f := newFixture(t)
	set := &Set{Operation: op.Except, Of: []Node{f.shops.project("shop").Node, f.sales.project("shop").Node}}
	f.wantStages(tree{Node: set}, `
stage 1
  inputs: shops, sales
  estimated size: 1.04kB
  map:
    count rows of shop
      project shop
        scan shops
    count rows of shop
      project shop
        scan sales
  shuffle key: the whole row
  reduce:
    except`)
}
