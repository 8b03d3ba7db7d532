package op

import (
	"math"
	"slices"
	"strings"
	"testing"

	"relstream/hadoop/streaming"
	"relstream/internal/base/report"
	"relstream/internal/core/batch"
	"relstream/internal/core/value"
	"relstream/internal/format/lines"
	"relstream/internal/task/expr"
)

// given is an operator that makes some rows, each in a batch of its own. Tests part cells with |.
type given []string

func (g given) Run(_ *Task, out batch.Consumer) error {
	for _, row := range g {
		if err := out(&batch.Rows{Lines: []byte(strings.ReplaceAll(row, "|", "\t") + "\n")}); err != nil {
			return err
		}
	}
	return nil
}

func (given) Inputs() []Operator { return nil }

func (given) String() string { return "given" }

// columns are those of all given rows, as far as they go.
var columns = expr.NewSchema("t", []string{"a", "b", "c"}, make([]value.Type, 3))

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func bind(list string) []*expr.Node { return must(must(expr.ParseList(list)).Bind(columns)).Nodes() }

func newTask() Task { return Task{Report: report.New(), Memory: 4 << 20} }

func output(task Task, root Operator) ([]string, error) {
	var text strings.Builder
	task.Stdout = &text
	err := Run(task, &Write{Format: lines.Shuffle{}, Input: root})
	return slices.Collect(strings.Lines(text.String())), err
}

// afterShuffle returns the task of the only reducer of some mappers.
func afterShuffle(task Task, mappers ...Operator) Task {
	var all []string
	for _, mapper := range mappers {
		all = append(all, must(output(task, mapper))...)
	}
	return reducerOf(task, all)
}

// reducerOf sorts as Hadoop does, by key alone. Values come in the reverse of their order.
func reducerOf(task Task, lines []string) Task {
	key := func(line string) string { return line[:strings.IndexAny(line, "\t\n")] }
	slices.Reverse(lines)
	slices.SortStableFunc(lines, func(a, b string) int { return strings.Compare(key(a), key(b)) })
	task.Groups = streaming.NewGroups(streaming.NewReader(strings.NewReader(strings.Join(lines, "")), math.MaxInt32))
	return task
}

func rowsOf(t *testing.T, task Task, root Operator) []string {
	t.Helper()
	rows, err := output(task, root)
	if err != nil {
		t.Fatal(err)
	}
	for i, row := range rows {
		rows[i] = strings.ReplaceAll(strings.TrimSuffix(row, "\n"), "\t", "|")
	}
	return rows
}

func wantInOrder(t *testing.T, task Task, root Operator, want ...string) {
	t.Helper()
	if got := rowsOf(t, task, root); !slices.Equal(got, want) {
		t.Errorf("%v:\n got %.40q\nwant %.40q", root, got, want)
	}
}

func wantRows(t *testing.T, task Task, root Operator, want ...string) {
	t.Helper()
	got, want := slices.Sorted(slices.Values(rowsOf(t, task, root))), slices.Sorted(slices.Values(want))
	if !slices.Equal(got, want) {
		t.Errorf("%v: %d rows, want %d:\n got %.40q\nwant %.40q",
			root, len(got), len(want), got[:min(len(got), 20)], want[:min(len(want), 20)])
	}
}

func wantError(t *testing.T, task Task, root Operator, says string) {
	t.Helper()
	if _, err := output(task, root); err == nil || !strings.Contains(err.Error(), says) {
		t.Errorf("%v: got %v, want an error with %q", root, err, says)
	}
}
