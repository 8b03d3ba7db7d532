package input

import (
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestEachLineIsInOneSplit(t *testing.T) {
	path, r := filepath.Join(t.TempDir(), "in"), rand.New(rand.NewPCG(1, 1))
	for range 400 {
		text := []string{"", byteOrderMark + "x"}[r.IntN(2)]
		for range r.IntN(15) {
			text += []string{"\n", "\r", "\r\n", "a", "bc", strings.Repeat("d", 4094)}[r.IntN(6)]
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		want := regexp.MustCompile("\r\n?").ReplaceAllString(strings.TrimPrefix(text, byteOrderMark), "\n")
		if want != "" && !strings.HasSuffix(want, "\n") {
			want += "\n"
		}
		spec := &Spec{Patterns: []string{path}, BlockSize: 1 + r.Int64N(int64(len(text)/2+1)) + int64(len(text)/100)}
		splits, err := spec.Splits()
		if err != nil {
			t.Fatal(err)
		}
		slices.SortFunc(splits, func(a, b Split) int { return a.Order - b.Order })
		var asLines, asRecords strings.Builder
		for _, split := range splits {
			first, err1 := spec.Open(split)
			second, err2 := spec.Open(split)
			if err1 != nil || err2 != nil {
				t.Fatal(err1, err2)
			}
			lines, _ := first.Lines()
			_, err1 = io.Copy(&asLines, lines)
			err2 = second.Each(func(_, value []byte) error {
				_, err := asRecords.WriteString(string(value) + "\n")
				return err
			})
			if err1 != nil || err2 != nil || first.Close() != nil || second.Close() != nil {
				t.Fatal(err1, err2)
			}
		}
		if asLines.String() != want || asRecords.String() != want {
			t.Fatalf("%q in splits of %d: got %q and %q", text, spec.BlockSize, &asLines, &asRecords)
		}
	}
}

func TestGlobs(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"a1", "a2", "b1", "c,d", "e*", "_f"} {
		if err := os.WriteFile(name, nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for pattern, want := range map[string]string{
		"?1": "a1 b1", "[!a]1": "b1", "[^b-c][1-2]": "a1 a2", "{b,a{1,3}}*": "a1 b1",
		`c{\,}d`: "c,d", `e\*`: "e*", "{./a1,x/y}": "a1", "*": "a1 a2 b1 c,d e*",
	} {
		files, err := (&Spec{Patterns: []string{pattern}}).list()
		var got []string
		for _, f := range files {
			got = append(got, filepath.Base(f.path))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s matches %q, want %s; %v", pattern, got, want, err)
		}
	}
}
