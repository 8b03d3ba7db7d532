package endtoend

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// printedCounters reads the last block of counters in a log as group ⇥ name ⇥ value.
func printedCounters(log string) map[string]bool {
	counters, group := map[string]bool{}, ""
	for _, line := range lines(log[max(strings.LastIndex(log, "Counters: "), 0):]) {
		if counter, ok := strings.CutPrefix(line, "\t\t"); ok {
			at := strings.LastIndexByte(counter, '=')
			counters[group+"\t"+counter[:max(at, 0)]+"\t"+counter[at+1:]] = true
		} else {
			group = strings.TrimPrefix(line, "\t")
		}
	}
	return counters
}

// runCases holds a runner, given as the start of its command line, against the recorded cases.
func runCases(t *testing.T, runner ...string) {
	cases, err := os.ReadDir(filepath.Join(root, "testdata/cases"))
	must(t, err)
	cases = slices.DeleteFunc(cases, func(entry os.DirEntry) bool { return !entry.IsDir() })
	if len(cases) < 75 {
		t.Fatalf("%d cases", len(cases))
	}
	for _, entry := range cases {
		t.Run(entry.Name(), func(t *testing.T) {
			t.Parallel()
			f := copyOf(t, "cases/"+entry.Name())
			r := f.try(slices.Concat(runner, lines(f.read("args")))...)
			if want := strings.TrimSpace(f.read("status")); strconv.Itoa(r.status) != want {
				t.Fatalf("want status %s: %v", want, r)
			}
			if !f.exists("want") {
				if f.exists("out/_SUCCESS") && entry.Name() != "output-exists" {
					t.Fatal("a job that failed wrote _SUCCESS")
				}
				return
			}
			if got, want := f.files("out"), f.files("want"); !maps.Equal(got, want) {
				t.Fatalf("%s\n got %q\nwant %q", f.read("about"), got, want)
			}
			if f.exists("counters") {
				printed := printedCounters(r.stderr)
				for _, counter := range lines(f.read("counters")) {
					if !printed[counter] {
						t.Errorf("no counter %q: %v", counter, r)
					}
				}
			}
		})
	}
}

func TestRecordedCases(t *testing.T) { runCases(t, "localrun") }
