package op

import (
	"fmt"
	"strings"
	"testing"

	"relstream/internal/task/aggregate"
	"relstream/internal/task/expr"
)

func aggregates(list string) []*expr.Node {
	return must(aggregate.Bind(must(aggregate.Parse(list)), columns)).Nodes()
}

func TestAggregateIsTheSameAfterAnyNumberOfCombiners(t *testing.T) {
	outputs := aggregates("count(*), count(b), sum(b), min(b), max(b), avg(b)")
	partial := func(rows ...string) Operator {
		return &PartialAggregate{By: bind("a"), Outputs: outputs, Input: given(rows)}
	}
	for combiners := range 3 {
		task := afterShuffle(newTask(), partial("1|10", "x|", "1|9"), partial(), partial("1.0|2", "|0.5"))
		for range combiners {
			task = reducerOf(task, must(output(task, &Aggregate{Outputs: outputs, Combines: true})))
		}
		wantRows(t, task, &Aggregate{Outputs: outputs}, "1|3|3|21|2|10|7", "x|1|0||||", "|1|1|0.5|0.5|0.5|0.5")
	}
}

func TestAggregatesThatNeedEveryValue(t *testing.T) {
	outputs := aggregates("count(distinct a), median(a), list(a)")
	task := afterShuffle(newTask(), &PartialAggregate{Outputs: outputs, Input: given{"3", "1", "", "3", "2", "9"}})
	wantRows(t, task, &Aggregate{Outputs: outputs}, "4|3|1,2,3,3,9")
}

func TestAggregateOfNoRowsIsOneRow(t *testing.T) {
	outputs := aggregates("count(*), sum(a)")
	task := afterShuffle(newTask(), &PartialAggregate{Outputs: outputs, Input: given{}})
	wantRows(t, task, &Aggregate{Outputs: outputs}, "0|")
}

func TestPartialAggregateFlushesWhenItsMemoryIsFull(t *testing.T) {
	var want []string
	var rows given
	for i := range 30_000 {
		rows, want = append(rows, fmt.Sprint(i)), append(want, fmt.Sprint(i, "|2"))
	}
	small, outputs := newTask(), aggregates("count(*)")
	small.Memory = 256 << 10
	partials := must(output(small, &PartialAggregate{By: bind("a"), Outputs: outputs, Input: append(rows, rows...)}))
	if len(partials) == len(want) {
		t.Fatal("all groups fitted")
	}
	wantRows(t, reducerOf(newTask(), partials), &Aggregate{Outputs: outputs}, want...)
}

func TestSetOperationsFollowSQL(t *testing.T) {
	tables := []given{{"1", "1", "1", "2", "x"}, {"1.0", "1", "3", "x"}}
	for distinct, want := range map[Distinct]string{
		{Operation: Union}:                "1 2 3 x",
		{Operation: Intersect}:            "1 x",
		{Operation: Intersect, All: true}: "1 1 x",
		{Operation: Except}:               "2",
		{Operation: Except, All: true}:    "1 2",
	} {
		var mappers []Operator
		for i, rows := range tables {
			mappers = append(mappers, &CountRows{Table: i, Tables: 2, Columns: bind("a"), Input: rows})
		}
		distinct.Tables = 2
		wantRows(t, afterShuffle(newTask(), mappers...), &distinct, strings.Fields(want)...)
	}
}

func TestInvertListsValuesInByteOrder(t *testing.T) {
	keys := &InvertKeys{Key: bind("b")[0], Value: bind("a")[0], Input: given{"9|k", "10|k", "|k", "x|", "9|k"}}
	wantRows(t, afterShuffle(newTask(), keys), &Invert{}, "k|10,9,9", "|x")
}

func TestAReducerRefusesAnotherMappersLines(t *testing.T) {
	for _, reducer := range []Operator{
		&Aggregate{Outputs: aggregates("count(*)")},
		&Distinct{Operation: Union, Tables: 1},
		&MergeJoin{Widths: []int{1, 1}},
		&Sort{Limit: NoLimit},
		&Bounds{Ranges: 2},
	} {
		wantError(t, afterShuffle(newTask(), given{"key|?"}), reducer, "-map")
	}
}
