package endtoend

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")
	link         = regexp.MustCompile(`\]\(([^)#:]+)[)#]`)
)

// Each console block of the manual is run: the tutorial's on the patent tables, the others on the example tables.
func TestTheManualsExamples(t *testing.T) {
	pages, err := filepath.Glob(root + "/docs/*.md")
	must(t, err)
	for _, page := range append(pages, root+"/README.md") {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(page)
			must(t, err)
			for _, m := range link.FindAllStringSubmatch(string(text), -1) {
				if _, err := os.Stat(filepath.Join(filepath.Dir(page), m[1])); err != nil {
					t.Error(err)
				}
			}
			f := copyOf(t, "reference")
			must(t, os.CopyFS(f.path, os.DirFS(root+"/testdata/examples")))
			if filepath.Base(page) == "tutorial.md" {
				f = patents(t)
			}
			for _, block := range consoleBlock.FindAllStringSubmatch(string(text), -1) {
				for _, example := range strings.Split("\n"+strings.ReplaceAll(block[1], "\\\n", ""), "\n$ ")[1:] {
					command, want, _ := strings.Cut(example, "\n")
					sameOrder(t, command, lines(f.with("LC_ALL=C").run("sh", "-c", command).stdout), lines(want))
				}
			}
		})
	}
}
