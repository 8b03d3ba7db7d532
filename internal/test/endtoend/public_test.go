//go:build duckdb

package endtoend

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// These tests read public tables. They need no DuckDB, but are named to run with those that do.

// data returns the path of one of the public tables, which are not part of the project.
func data(t *testing.T, name string) string {
	t.Helper()
	path := filepath.Join(cmp.Or(os.Getenv("RELSTREAM_DATA"), filepath.Join(root, "../shared/data")), name)
	_, err := os.Stat(path)
	need(t, err == nil, "the public table "+path+" (set RELSTREAM_DATA)")
	return path
}

// need skips a test that lacks something, except in CI, where everything is installed.
func need(t *testing.T, have bool, what string) {
	t.Helper()
	if have {
		return
	}
	if inCI {
		t.Fatalf("%s is missing", what)
	}
	t.Skipf("%s is missing", what)
}

// publicPatents returns a folder with the NBER sample, for verbCases.
func publicPatents(t *testing.T) folder {
	f := newFolder(t)
	must(t, os.CopyFS(f.path, os.DirFS(data(t, "nber-patents"))))
	f.writeEarlyCitations()
	return f
}

func TestDuckDBPublicCheckPassesEveryVerb(t *testing.T) { checkEveryVerb(t, publicPatents) }

func TestDuckDBPublicDryRunsCanBePasted(t *testing.T) { pasteEveryDryRun(t, publicPatents) }

func TestDuckDBPublicEmptyFieldsSurviveAnOutputFolder(t *testing.T) {
	publicPatents(t).wantEveryClaimsRowKept(17732)
}

func TestDuckDBPublicTutorial(t *testing.T) {
	f := publicPatents(t)
	for _, e := range examplesOf(t, tutorial) {
		sameOrder(t, e.command, e.run(f), e.shown)
	}
}

func TestDuckDBPublicCitationsInvert(t *testing.T) {
	rows := newFolder(t).printed("localrun", "invert", data(t, "nber-patents/cite75_99.txt"))
	sameOrder(t, "header", rows[:1], []string{"CITED\tCITING"})
	histogram := map[int]int{}
	for _, row := range rows[1:] {
		histogram[strings.Count(row, ",")+1]++
	}
	if want := map[int]int{1: 8206, 2: 26, 3: 2, 10: 1}; !maps.Equal(histogram, want) {
		t.Errorf("histogram %v, want %v", histogram, want)
	}
}

func TestDuckDBPublicCSVSpectrum(t *testing.T) {
	names, err := filepath.Glob(data(t, "csv-spectrum") + "/csvs/*.csv")
	must(t, err)
	if len(names) != 11 {
		t.Fatalf("%d files", len(names))
	}
	for _, name := range names {
		text, err := os.ReadFile(strings.NewReplacer("/csvs/", "/json/", ".csv", ".json").Replace(name))
		must(t, err)
		var objects []map[string]string
		must(t, json.Unmarshal(text, &objects))
		got := newFolder(t).readInTinySplits(name)
		header := got[0]
		want := []string{header}
		for _, object := range objects {
			var fields []string
			for column := range strings.SplitSeq(header, "\t") {
				fields = append(fields, object[column])
			}
			if len(fields) != len(object) {
				t.Errorf("%s has the columns %q", name, header)
			}
			want = append(want, printedRow(fields))
		}
		sameOrder(t, name, got, want)
	}
}
