package command

import (
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
)

// escapedFlag, as the first argument, says that all others are percent-encoded.
const escapedFlag = "--escaped"

// ForHadoop writes a call of one of our binaries as a value for -mapper or
// -reducer. Hadoop's grammar has no escapes, and a JVM without a UTF-8 locale
// mangles what is not ASCII, so such text travels percent-encoded. No argument
// may be empty.
func ForHadoop(argv []string) string {
	words := []string{argv[0]}
	escape := slices.ContainsFunc(argv[1:], func(arg string) bool { return slices.ContainsFunc([]byte(arg), fragile) })
	if escape {
		words = append(words, escapedFlag)
	}
	for _, arg := range argv[1:] {
		if escape {
			arg = percentEncode(arg)
		}
		if strings.Contains(arg, " ") {
			arg = "'" + arg + "'"
		}
		words = append(words, arg)
	}
	return strings.Join(words, " ")
}

func fragile(c byte) bool { return c < ' ' || c > '~' || c == '\'' || c == '"' || c == '{' }

func percentEncode(arg string) string {
	var out []byte
	for _, c := range []byte(arg) {
		if fragile(c) || c == '%' {
			out = fmt.Appendf(out, "%%%02X", c)
		} else {
			out = append(out, c)
		}
	}
	return string(out)
}

func unescape(args []string) ([]string, error) {
	if len(args) == 0 || args[0] != escapedFlag {
		return args, nil
	}
	return percentDecode(args[1:])
}

func percentDecode(args []string) ([]string, error) {
	plain := make([]string, len(args))
	for i, arg := range args {
		var err error
		if plain[i], err = url.PathUnescape(arg); err != nil {
			return nil, fmt.Errorf("an escaped argument: %w", err)
		}
	}
	return plain, nil
}

// ArgsFileFlag and a path stand for the arguments in that file.
// It is for those that are too long for a command line.
const ArgsFileFlag = "--args-file="

// ForArgsFile writes arguments as the lines of such a file.
func ForArgsFile(args ...string) string {
	var lines strings.Builder
	for _, arg := range args {
		// Without backslashes, the lines are the same as rows of TSV.
		lines.WriteString(strings.ReplaceAll(percentEncode(arg), `\`, "%5C") + "\n")
	}
	return lines.String()
}

func readArgsFile(path string) ([]string, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return percentDecode(strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' }))
}

// ForShell writes argv so that a POSIX shell reads it back unchanged.
func ForShell(argv ...string) string {
	special := func(r rune) bool {
		isAlphanumeric := r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9'
		return !isAlphanumeric && !strings.ContainsRune("%+,-./:=@_", r)
	}
	words := make([]string, len(argv))
	for i, arg := range argv {
		words[i] = arg
		if arg == "" || strings.ContainsFunc(arg, special) {
			words[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
			// A tab that is pasted into a terminal asks for completion.
			words[i] = strings.ReplaceAll(words[i], "\t", `'"$(printf '\t')"'`)
		}
	}
	return strings.Join(words, " ")
}
