package op

import (
	"os"
	"path/filepath"
	"testing"

	"relstream/internal/base/report"
	"relstream/internal/format/lines"
	"relstream/internal/format/tsv"
)

func TestFilterKeepsOnlyWhatIsTrue(t *testing.T) {
	rows := given{"1|x\n|null\n3|y\n10|z"}
	wantInOrder(t, newTask(), Where(bind("a > 2")[0], rows), "3|y", "10|z")
	wantInOrder(t, newTask(), Where(bind("b <> 'y'")[0], Where(bind("not a < 2")[0], rows)), "10|z")
	wantInOrder(t, newTask(), Where(bind("a > 10")[0], rows))
}

func TestProjectComputesAndReorders(t *testing.T) {
	root := &Project{Columns: bind("b, a * 2, 'k'"), Input: given{"1.5|x", "|y"}}
	wantInOrder(t, newTask(), root, "x|3.0|k", "y||k")
}

func TestValuesPassUnchangedBetweenOperators(t *testing.T) {
	first := &Project{Columns: bind("concat(a, '\t\n\v\r'), concat(b), b"), Input: given{"x|"}}
	second := &Project{Columns: bind("length(a), b is null, c is null"), Input: &Limit{Count: 1, Input: first}}
	wantInOrder(t, newTask(), second, "5|false|true")
}

func TestABadRowFailsOrIsCounted(t *testing.T) {
	rows := given{"1|x\nmany|y\n3|z"}
	for _, root := range []Operator{
		&Project{Columns: bind("a + 0, b"), Input: rows},
		Where(bind("a + 0 > 0")[0], rows),
	} {
		wantError(t, newTask(), root, `the row "many\ty": a is "many", which is not a number`)
		tolerant := newTask()
		tolerant.Report.TolerateBadRows()
		wantInOrder(t, tolerant, root, "1|x", "3|z")
		if n := tolerant.Report.Counters[report.BadRows]; n != 1 {
			t.Errorf("%v counted %d bad rows", root, n)
		}
	}
}

func TestLimitCountsAcrossBatches(t *testing.T) {
	all := []string{"1", "2", "3", "4", "5"}
	for count := range 7 {
		wantInOrder(t, newTask(), &Limit{Count: count, Input: given{"1\n2", "3\n4\n5"}}, all[:min(count, 5)]...)
	}
	wantInOrder(t, newTask(), &Limit{Count: 1, Input: Where(bind("a > 1")[0], given{"1\n2\n3"})}, "2")
}

func fileOf(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "rows")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestScanReadsItsFilesInTurn(t *testing.T) {
	scan := &Scan{Files: []string{fileOf(t, "1\tx\n"), fileOf(t, ""), fileOf(t, "2\ty\n")}, Format: lines.Interim{}}
	wantInOrder(t, newTask(), scan, "1|x", "2|y")
	wantError(t, newTask(), &Scan{Files: []string{"absent"}, Format: lines.Interim{}}, "absent")
}

func TestConcatenateGivesStdinToEachScan(t *testing.T) {
	defer func(stdin *os.File) { os.Stdin = stdin }(os.Stdin)
	os.Stdin = must(os.Open(fileOf(t, "1\tx\n2\ty\n")))
	column := func(name string) Operator {
		return &Project{Columns: bind(name), Input: &Scan{Format: lines.Interim{}}}
	}
	root := &Concatenate{Of: []Operator{column("a"), given{"other"}, column("b")}}
	wantRows(t, newTask(), root, "1", "2", "x", "y", "other")
}

func TestWriteLeavesEscapesToTheFormat(t *testing.T) {
	task, path := newTask(), fileOf(t, "")
	task.Stdout = must(os.Create(path))
	rows := &Project{Columns: bind("a, 'x\ty'"), Input: given{"1"}}
	if err := Run(task, &Write{Format: tsv.Format{Header: []string{"n", "s"}}, Input: rows}); err != nil {
		t.Fatal(err)
	}
	if got := string(must(os.ReadFile(path))); got != "n\ts\n1\tx\\ty\n" {
		t.Errorf("%q", got)
	}
}
