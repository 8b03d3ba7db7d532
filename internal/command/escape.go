package command

import (
	"fmt"
	"net/url"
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
	plain := make([]string, len(args)-1)
	for i, arg := range args[1:] {
		var err error
		if plain[i], err = url.PathUnescape(arg); err != nil {
			return nil, fmt.Errorf("%s: %w", escapedFlag, err)
		}
	}
	return plain, nil
}

// ForShell writes argv so that a POSIX shell reads it back unchanged.
func ForShell(argv ...string) string {
	special := func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune("%+,-./:=@_", r)
	}
	words := make([]string, len(argv))
	for i, arg := range argv {
		if words[i] = arg; arg == "" || strings.ContainsFunc(arg, special) {
			words[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
