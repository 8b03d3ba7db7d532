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

var tutorial = root + "/docs/tutorial.md"

// An example is a command in a console block, and the lines that the page shows under it.
type example struct {
	command string
	shown   []string
}

func examplesOf(t *testing.T, page string) (examples []example) {
	text, err := os.ReadFile(page)
	must(t, err)
	for _, block := range consoleBlock.FindAllStringSubmatch(string(text), -1) {
		unwrapped := strings.ReplaceAll(block[1], "\\\n", "")
		for _, entry := range strings.Split("\n"+unwrapped, "\n$ ")[1:] {
			command, shown, _ := strings.Cut(entry, "\n")
			examples = append(examples, example{command, lines(shown)})
		}
	}
	return examples
}

func (e example) run(f folder) []string {
	f.t.Helper()
	return f.with("LC_ALL=C").printed("sh", "-c", e.command)
}

// Each link of the manual is followed, and each console block is run on the example tables.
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
			if page == tutorial { // it has tables of its own
				return
			}
			f := copyOf(t, "reference")
			must(t, os.CopyFS(f.path, os.DirFS(root+"/testdata/examples")))
			for _, e := range examplesOf(t, page) {
				sameOrder(t, e.command, e.run(f), e.shown)
			}
		})
	}
}

// The tutorial shows the rows of the public sample. On the made-up tables only its headers hold.
func TestTheTutorialOnMadeUpTables(t *testing.T) {
	t.Parallel()
	f, answers := patents(t), madeUp().tutorialAnswers()
	for _, e := range examplesOf(t, tutorial) {
		var want []string
		if len(e.shown) > 0 {
			header := e.shown[0]
			if answers[header] == nil {
				t.Fatalf("tutorialAnswers has no rows for %q", header)
			}
			want = append([]string{header}, answers[header]...)
			delete(answers, header)
		}
		sameOrder(t, e.command, e.run(f), want)
	}
	for header := range answers {
		t.Errorf("the tutorial shows no result with the header %q", header)
	}
}
