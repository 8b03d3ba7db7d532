package op

import (
	"fmt"
	"strings"
	"testing"

	"relstream/internal/task/expr"
	"relstream/internal/task/ordering"
)

func orderOf(by string, limit int, per string) Order {
	terms := ordering.Terms(must(must(expr.ParseOrder(by)).Bind(columns)))
	return Order{By: terms, Limit: limit, Per: bind(per)}
}

func TestSort(t *testing.T) {
	splits := []given{{"10|x", "|x", "b|y", "9|y"}, {"-1.5|x", "9|x", "B|y"}}
	for _, c := range []struct {
		order Order
		want  string
	}{
		{orderOf("a", NoLimit, ""), "-1.5|x 9|x 9|y 10|x B|y b|y |x"},
		{orderOf("b desc, a desc", NoLimit, ""), "b|y B|y 9|y 10|x 9|x -1.5|x |x"},
		{orderOf("a", 2, ""), "-1.5|x 9|x"},
		{orderOf("a", 0, ""), ""},
		{orderOf("a desc", 2, "b"), "10|x 9|x b|y B|y"},
	} {
		var mappers []Operator
		for _, rows := range splits {
			mappers = append(mappers, &SortKeys{Order: c.order, Columns: bind("a, b"), Input: rows})
		}
		wantInOrder(t, afterShuffle(newTask(), mappers...), &Sort{Limit: c.order.Limit}, strings.Fields(c.want)...)
	}
}

func numbers(n int) (rows given) {
	for i := range n {
		rows = append(rows, fmt.Sprint(i*7919%n))
	}
	return rows
}

func TestSortKeysPassesOnOnlyWhatCanBeFirst(t *testing.T) {
	keys := &SortKeys{Order: orderOf("a", 3, ""), Columns: bind("a"), Input: numbers(1000)}
	if n := len(rowsOf(t, newTask(), keys)); n != 3 {
		t.Errorf("%d rows", n)
	}
}

func TestSampledBoundsMakeEvenRanges(t *testing.T) {
	order, rows := orderOf("a", NoLimit, ""), numbers(8000)
	task := afterShuffle(newTask(), &SampleKeys{Order: order, Ranges: 4, Input: rows})
	keys := &SortKeys{Order: order, Columns: bind("a"), Bounds: rowsOf(t, task, &Bounds{Ranges: 4}), Input: rows}
	sizes := map[string]int{}
	for _, line := range rowsOf(t, newTask(), keys) {
		const tokenLength = 4
		sizes[line[:tokenLength]]++
	}
	for token, size := range sizes {
		if size < 1400 || size > 2600 {
			t.Fatalf("%d rows in the range %q of %d", size, token, len(sizes))
		}
	}
}
