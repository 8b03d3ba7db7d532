package main

import (
	"bufio"
	"slices"
	"strings"
	"testing"
	"time"

	"relstream/internal/query/catalog"
)

// marker is the entry that ends each section of a listing.
const marker = "-rw-r--r--   1 ada ada  5 2026-12-31 13:41 file:///tmp/marker\n"

func listingOf(text string) *listing {
	return &listing{lines: bufio.NewReader(strings.NewReader(text)), marker: "marker"}
}

func ask(path string, isGlob bool) *question {
	return &question{Query: catalog.Query{Path: path, Glob: isGlob}, answer: &catalog.Listing{}}
}

func TestAListingThatCannotBeReadIsNotEmpty(t *testing.T) {
	for text, wantFiles := range map[string]int{
		"-rw-r--r--   1 ada Domain Users 13 2026-12-31 13:41 t/a 1.csv\nWARN a line of the log\n" + marker: 1,
		"drwx------   - bo bo 0 2026-12-31 13:41 t/.staging\nls: Permission denied\n" + marker:             1,
		"drwx------   - bo bo 0 2026-12-31 13:41 t/dt=1\nls: Permission denied\n" + marker:                 -1,
		"-rw-r--r--   1 ada ada 13 ๒๕๖๙-๑๒-๓๑ ๑๓:๔๑ t/a.csv\n" + marker:                                    -1,
		"-rw-r--r--   1 ada ada 13 2026-12-31 13:41 t/a.csv\n":                                             -1,
	} {
		q := ask("t", false)
		err := listingOf(text).readAnswer(q)
		if (err != nil) != (wantFiles < 0) || err == nil && len(q.answer.Files) != wantFiles {
			t.Errorf("%q: got %+v, %v", text, q.answer, err)
		}
	}
}

func TestAnEntryGivesItsSizeTimeAndPath(t *testing.T) {
	modified := time.Date(2026, 12, 31, 13, 41, 0, 0, time.UTC)
	for _, c := range []struct {
		line string
		want catalog.File
	}{
		{"-rw-r--r--   3 ada supergroup 5000000000 2026-12-31 13:41 t/dt=1/a.csv",
			catalog.File{Path: "t/dt=1/a.csv", Below: "dt=1/a.csv", Size: 5_000_000_000}},
		{"drwxrwxrwt+  - ada supergroup          0 2026-12-31 13:41 t/dt=1",
			catalog.File{Path: "t/dt=1", Below: "dt=1", Folder: true}},
		{"-rw-rw-rw-   1         13 2026-12-31 13:41 s3a://bucket/t/a.csv",
			catalog.File{Path: "s3a://bucket/t/a.csv", Below: "a.csv", Size: 13}},
		{"-rw-r--r--   1 ada Domain Users 13 2026-12-31 13:41 t/a 7 2020-01-02 03:04 b",
			catalog.File{Path: "t/a 7 2020-01-02 03:04 b", Below: "a 7 2020-01-02 03:04 b", Size: 13}},
	} {
		c.want.Modified, c.want.Remote = modified, true
		if got, err := parseEntry(c.line, 1); got != c.want || err != nil {
			t.Errorf("%q: got %+v, %v", c.line, got, err)
		}
	}
}

func TestAFileIsBelowTheFolderOrAGlobsFixedPart(t *testing.T) {
	for _, c := range []struct {
		path         string
		isGlob       bool
		listed, want string
	}{
		{"t/a.csv", false, "t/a.csv", ""},
		{"./t/", false, "t/dt=1/a.csv", "dt=1/a.csv"},
		{"hdfs://nn:8020/data/t", false, "hdfs://nn:8020/data/t/a.csv", "a.csv"},
		{"/data/t/dt=*/a.csv", true, "/data/t/dt=1/a.csv", "dt=1/a.csv"},
		{"t[1]", false, "t[1]/a.csv", "a.csv"},
	} {
		q := ask(c.path, c.isGlob)
		err := listingOf("-rw-r--r--   1 ada ada 13 2026-12-31 13:41 " + c.listed + "\n" + marker).readAnswer(q)
		if files := q.answer.Files; err != nil || len(files) != 1 || files[0].Below != c.want {
			t.Errorf("%s: got %+v, %v", c.path, files, err)
		}
	}
}

func TestAnEmptyFolderIsToldFromAnAbsentOne(t *testing.T) {
	questions := []*question{ask("empty", false), ask("absent", false), ask("none/*", true), ask("empty*", true)}
	l := listingOf("ls: `none/*': No such file or directory\n" + marker +
		marker +
		"ls: `absent': No such file or directory\n" + marker +
		marker +
		marker)
	if err := l.readPreamble(questions); err != nil {
		t.Fatal(err)
	}
	var exist []bool
	for _, q := range questions {
		if err := l.readAnswer(q); err != nil {
			t.Fatal(err)
		}
		exist = append(exist, q.answer.Exists)
	}
	if !slices.Equal(exist, []bool{true, false, false, true}) {
		t.Errorf("got %v", exist)
	}
}

func TestABadGlobMatchesNothing(t *testing.T) {
	q := ask("t[", true)
	l := listingOf("ls: Illegal file pattern: Unclosed character class at pos 2: `t['\n" + marker + marker)
	if err := l.readPreamble([]*question{q}); err != nil {
		t.Fatal(err)
	}
	if err := l.readAnswer(q); err != nil || q.answer.Exists {
		t.Errorf("got %+v, %v", q.answer, err)
	}
}

func TestAListingFailsInHadoopsWords(t *testing.T) {
	const noScheme, noClass = `ls: No FileSystem for scheme "s4"`, "java.lang.NoClassDefFoundError: Gone"
	for _, c := range []struct{ text, want string }{
		{noScheme + "\n" + marker, noScheme},
		{"Picked up _JAVA_OPTIONS: -Xmx1g\n" + noClass + "\n\tat FsShell.main(FsShell.java:390)\n", noClass},
		{"", "its listing is cut short"},
	} {
		if err := listingOf(c.text).readPreamble(nil); err == nil || err.Error() != c.want {
			t.Errorf("%q: got %v", c.text, err)
		}
	}
}
