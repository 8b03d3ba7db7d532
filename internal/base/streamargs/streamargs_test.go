package streamargs

import (
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"

	"relstream/internal/base/command"
)

func TestSplitCommand(t *testing.T) {
	for text, want := range map[string][]string{
		`a  'b c' "it's"`: {"a", "b c", "it's"}, `a'b'c`: {"a", "b", "c"}, `a '' ""`: {"a"},
		`a\ b`: {`a\`, "b"}, "a\tb": {"a\tb"}, `a "b c`: {"a", "b c"},
	} {
		if got := SplitCommand(text); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

// FuzzTextSurvivesHadoop follows a value from a verb, through Hadoop's grammar, into a mapper's flag.
func FuzzTextSurvivesHadoop(f *testing.F) {
	for _, seed := range []string{"a", "a b", `'"`, "${x}", "100%", "%41 '", "中文,\t\n", "\xff", " ", "--help"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		options, err := Parse([]string{"-mapper", command.ForHadoop([]string{"m", "--where=" + text, "help"})})
		if err != nil {
			t.Fatal(err)
		}
		var got, rest []string
		err = command.Command{
			Flags: []cli.Flag{command.Strings(&got, "where", "")},
			Run:   func(args []string) error { rest = args; return nil },
		}.Execute(SplitCommand(options.First("mapper"))[1:])
		if err != nil || !slices.Equal(got, []string{text}) || !slices.Equal(rest, []string{"help"}) {
			t.Errorf("%q arrived as %q and %q: %v", text, got, rest, err)
		}
		if paths := SplitPaths(EscapeInput(text)); len(paths) != 1 && !strings.ContainsAny(text, "{}") {
			t.Errorf("%q is the paths %q", text, paths)
		}
	})
}
