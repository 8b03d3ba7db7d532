package op

import (
	"fmt"
	"strings"
	"testing"

	"relstream/internal/task/expr"
	"relstream/internal/task/join"
)

func joinOf(kind join.Type, inputs ...Operator) (Join, []JoinSide) {
	var sides []JoinSide
	for i, input := range inputs {
		side := JoinSide{Table: i, Key: bind("a"), Kept: bind("b"), Input: input}
		if i > 0 && kind.Filters() {
			side.Kept = nil
		}
		sides = append(sides, side)
	}
	return Join{Type: kind, Tables: len(inputs), Matches: make([]expr.Match, 1), Counted: true}, sides
}

func mergeJoin(task Task, j Join, sides []JoinSide) (Task, Operator) {
	merge := &MergeJoin{Join: j}
	var mappers []Operator
	for _, side := range sides {
		mappers, merge.Widths = append(mappers, &JoinKeys{Join: j, Side: side}), append(merge.Widths, len(side.Kept))
	}
	return afterShuffle(task, mappers...), merge
}

// wantJoined checks the merge join, and the hash join with each side that it can stream.
func wantJoined(t *testing.T, j Join, sides []JoinSide, want ...string) {
	t.Helper()
	task, merge := mergeJoin(newTask(), j, sides)
	wantRows(t, task, merge, want...)
	for streamed := range sides {
		if !j.Type.Streams(streamed, len(sides)) {
			continue
		}
		hash := &HashJoin{Join: j, Streamed: sides[streamed]}
		hash.Copied = append(append(hash.Copied, sides[:streamed]...), sides[streamed+1:]...)
		wantRows(t, newTask(), hash, want...)
	}
}

func TestJoinsFollowSQL(t *testing.T) {
	left, right := given{"1|p", "1|q", "2|r", "|s"}, given{"1.0|x", "1|y", "3|z", "|w"}
	const inner = "1|p|x 1|p|y 1|q|x 1|q|y"
	for kind, want := range map[join.Type]string{
		join.Inner: inner,
		join.Left:  inner + " 2|r| |s|",
		join.Right: inner + " 3||z ||w",
		join.Full:  inner + " 2|r| |s| 3||z ||w",
		join.Semi:  "p q",
		join.Anti:  "r s",
	} {
		j, sides := joinOf(kind, left, right)
		wantJoined(t, j, sides, strings.Fields(want)...)
	}
}

func TestJoinOfThreeTables(t *testing.T) {
	j, sides := joinOf(join.Left, given{"1|p", "2|q"}, given{"1|x", "1|y"}, given{"1|m", "2|n"})
	wantJoined(t, j, sides, "1|p|x|m", "1|p|y|m", "2|q||n")
}

func TestAJoinThatKeepsNothingStillHasItsRows(t *testing.T) {
	j, sides := joinOf(join.Inner, given{"1|p", "1|q", "2|r"}, given{"1|x"})
	j.OmitsKey, sides[0].Kept, sides[1].Kept = true, nil, nil
	wantJoined(t, j, sides, "", "")
}

func TestMergeJoinSpillsALargeKey(t *testing.T) {
	var large given
	var want []string
	for i := range 5000 {
		large, want = append(large, fmt.Sprint("k|", i)), append(want, fmt.Sprint("k|p|", i), fmt.Sprint("k|q|", i))
	}
	small := newTask()
	small.Memory = 1 << 10
	j, sides := joinOf(join.Inner, given{"k|p", "k|q"}, large)
	task, merge := mergeJoin(small, j, sides)
	wantRows(t, task, merge, want...)
}

func TestHashJoinCountsWhatFoundNoMatch(t *testing.T) {
	j, sides := joinOf(join.Inner, given{"1|p", "2|q", "|r"}, given{"1|x", "3|y", "3|z"})
	task := newTask()
	wantRows(t, task, &HashJoin{Join: j, Streamed: sides[0], Copied: sides[1:]}, "1|p|x")
	for counter, want := range map[string]int64{
		join.UnmatchedCounter(0): 1, join.NullKeyCounter(0): 1, join.UnmatchedCounter(1): 2,
	} {
		if got := task.Report.Counters[counter]; got != want {
			t.Errorf("%s: %d, want %d", counter, got, want)
		}
	}
}

func TestOperatorsComposeInOneTask(t *testing.T) {
	j, sides := joinOf(join.Inner, Where(bind("b > 1")[0], given{"1|1", "1|2", "2|3", "3|4"}), given{"1|x", "2|x"})
	joined, outputs := &HashJoin{Join: j, Streamed: sides[0], Copied: sides[1:]}, aggregates("sum(b)")
	task := afterShuffle(newTask(), &PartialAggregate{By: bind("c"), Outputs: outputs, Input: joined})
	wantRows(t, task, &Project{Columns: bind("upper(a), b * 10"), Input: &Aggregate{Outputs: outputs}}, "X|50")
}
