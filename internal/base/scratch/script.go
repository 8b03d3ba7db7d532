package scratch

import (
	"slices"
	"strings"

	"relstream/internal/base/command"
)

// A Script is shell commands that end at the first failure, with its status.
// They run in a subshell, so that a shell into which they are pasted lives on.
type Script struct {
	lines    []string
	cleanups []string
}

// Add adds commands, each of which must succeed. It is not left to set -e, which a caller's if or || turns off.
func (s *Script) Add(commands ...string) {
	for _, line := range commands {
		s.lines = append(s.lines, line+" || exit")
	}
}

// AddPipeline is Add for a pipeline whose first command can fail unnoticed by the others.
func (s *Script) AddPipeline(pipeline string) {
	const strict = "(set -o pipefail) 2>/dev/null && set -o pipefail"
	if !slices.Contains(s.lines, strict) {
		s.lines = append(s.lines, strict)
	}
	s.Add(pipeline)
}

// Comment adds a line for people.
func (s *Script) Comment(text string) { s.lines = append(s.lines, "# "+text) }

// AtExit has a command run however the script ends from here on.
func (s *Script) AtExit(cleanup string) {
	if s.cleanups == nil {
		s.lines = append(s.lines, "trap 'exit 130' HUP INT TERM")
	}
	s.cleanups = append(s.cleanups, cleanup)
	s.lines = append(s.lines, command.ForShell("trap", strings.Join(s.cleanups, "; "), "EXIT"))
}

const endOfFile = "{END}"

func (s *Script) addFile(path, lines string) {
	s.Add("cat > " + command.ForShell(path) + " <<'" + endOfFile + "'")
	s.lines = append(s.lines, lines+endOfFile)
}

// IsEmpty reports whether nothing has been added.
func (s *Script) IsEmpty() bool { return s.lines == nil }

// Text returns the script.
func (s *Script) Text() string { return "(\n" + strings.Join(s.lines, "\n") + "\n)\n" }

// PrintLines is a shell command that prints some lines of TSV.
func PrintLines(text []byte) string {
	var format strings.Builder
	var fields []string
	for line := range strings.Lines(string(text)) {
		own := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		format.WriteString(strings.Repeat(`%s\t`, len(own)-1) + `%s\n`)
		fields = append(fields, own...)
	}
	return command.ForShell(append([]string{"printf", format.String()}, fields...)...)
}
