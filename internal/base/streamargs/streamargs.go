// Package streamargs is the grammar of Hadoop Streaming's command line and of
// the commands inside it.
package streamargs

import (
	"fmt"
	"slices"
	"strings"
)

// Options are the values of each option that was given, by its name without dashes.
type Options map[string][]string

// Has reports whether an option was given.
func (o Options) Has(name string) bool { return o[name] != nil }

// First returns an option's first value, which is the one that counts, or "".
func (o Options) First(name string) string {
	if len(o[name]) == 0 {
		return ""
	}
	return o[name][0]
}

var (
	generic = strings.Fields("D conf fs jt files archives libjars tokenCacheFile")
	single  = strings.Fields("output mapper combiner reducer numReduceTasks inputformat outputformat partitioner " +
		"inputreader io cmdenv jobconf dfs additionalconfspec mapdebug reducedebug")
	several  = strings.Fields("input file cacheFile cacheArchive")
	switches = strings.Fields("lazyOutput verbose debug background help info")
)

// optionName returns what follows one or two dashes, or "".
func optionName(arg string) string {
	if name, ok := strings.CutPrefix(arg, "-"); ok {
		return strings.TrimPrefix(name, "-")
	}
	return ""
}

func isStreamingOption(arg string) bool {
	name := optionName(arg)
	return slices.Contains(single, name) || slices.Contains(several, name) || slices.Contains(switches, name)
}

// IsGeneric reports whether arg is a generic option, which Hadoop takes only before all others.
func IsGeneric(arg string) bool {
	name, _, _ := strings.Cut(optionName(arg), "=")
	return slices.Contains(generic, name) || strings.HasPrefix(arg, "-D")
}

// MisplacedAdvice explains a generic option that comes too late.
const MisplacedAdvice = "generic options (-D, -files, -archives, -conf) must come first, " +
	"before -input and the other streaming options"

// Parse reads generic options and then streaming options.
func Parse(args []string) (Options, error) {
	o := Options{}
	rest, err := o.parseGeneric(args)
	if err != nil {
		return nil, err
	}
	return o, o.parseStreaming(rest)
}

// CountGeneric returns how many of the first args are generic options and their values.
func CountGeneric(args []string) int {
	rest, _ := Options{}.parseGeneric(args) // a last option without its value counts too
	return len(args) - len(rest)
}

func (o Options) parseGeneric(args []string) (rest []string, err error) {
	for len(args) > 0 && IsGeneric(args[0]) {
		name, value, attached := strings.Cut(optionName(args[0]), "=")
		switch {
		case !slices.Contains(generic, name):
			name, value = "D", args[0][2:]
		case attached:
		case len(args) == 1:
			return nil, fmt.Errorf("%s needs a value", args[0])
		default:
			args = args[1:]
			value = args[0]
		}
		o[name], args = append(o[name], StripQuotes(value)), args[1:]
	}
	return args, nil
}

func (o Options) parseStreaming(args []string) error {
	for i := 0; i < len(args); {
		arg, name := args[i], optionName(args[i])
		if !isStreamingOption(arg) {
			return unexpected(args, i)
		}
		i++
		if slices.Contains(switches, name) {
			o[name] = []string{}
			continue
		}
		first, takesSeveral := i, slices.Contains(several, name)
		for ; i < len(args) && !isStreamingOption(args[i]) && (i == first || takesSeveral); i++ {
			o[name] = append(o[name], StripQuotes(args[i]))
		}
		if i == first {
			return fmt.Errorf("%s needs a value", arg)
		}
	}
	return nil
}

func unexpected(args []string, i int) error {
	switch name, _, _ := strings.Cut(args[i], "="); {
	case IsGeneric(args[i]):
		return fmt.Errorf("%s is in the wrong place: %s", args[i], MisplacedAdvice)
	case isStreamingOption(name):
		return fmt.Errorf("unrecognized option %s: put a blank between %s and its value", args[i], name)
	case i >= 2 && slices.Contains([]string{"mapper", "reducer", "combiner"}, optionName(args[i-2])):
		return fmt.Errorf("unexpected argument %q: quote the whole command, as in %s '%s %s'",
			args[i], args[i-2], args[i-1], args[i])
	case strings.HasPrefix(args[i], "-"):
		return fmt.Errorf("unrecognized option %s", args[i])
	}
	return fmt.Errorf("unexpected argument %q", args[i])
}

// StripQuotes removes double quotes round a whole value that has none inside.
func StripQuotes(value string) string {
	if len(value) >= 2 && value[0] == '"' && strings.IndexByte(value[1:], '"') == len(value)-2 {
		return value[1 : len(value)-1]
	}
	return value
}

// SplitCommand cuts a -mapper or -reducer into arguments. There is no shell:
// spaces separate, a quote both quotes and ends an argument, and nothing escapes.
func SplitCommand(command string) []string {
	var argv []string
	for command != "" {
		enders := ` '"`
		if command[0] == '\'' || command[0] == '"' {
			enders, command = command[:1], command[1:]
		}
		end := strings.IndexAny(command, enders)
		if end < 0 {
			end = len(command)
		}
		if end > 0 {
			argv = append(argv, command[:end])
		}
		// A quote that ends a bare word also opens the next.
		command = command[end:]
		if command != "" && (len(enders) == 1 || command[0] == ' ') {
			command = command[1:]
		}
	}
	return argv
}

// SplitPaths cuts an -input at the commas that are outside braces.
func SplitPaths(list string) []string {
	var paths []string
	start, depth := 0, 0
	for i := range len(list) {
		switch list[i] {
		case '{':
			depth++
		case '}':
			depth--
		case ',':
			if depth <= 0 {
				paths, start = append(paths, list[start:i]), i+1
			}
		}
	}
	return append(paths, list[start:])
}

// EscapeGlob writes a path so that Hadoop takes it as no glob and no ${property}.
func EscapeGlob(path string) string {
	var out strings.Builder
	for _, c := range []byte(path) {
		if strings.IndexByte(`\*?[]{}`, c) >= 0 {
			out.WriteByte('\\')
		}
		out.WriteByte(c)
	}
	return out.String()
}

// EscapeInput is EscapeGlob for -input, which would also take a path with commas for a list.
func EscapeInput(path string) string { return strings.ReplaceAll(EscapeGlob(path), ",", `{\,}`) }

// Wildcards are the characters that make a path a glob.
const Wildcards = "*?[{"

// IsGlob reports whether a path has a wildcard.
func IsGlob(path string) bool { return strings.ContainsAny(path, Wildcards) }

// Hidden reports whether Hadoop passes over a file of this name.
func Hidden(name string) bool { return strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".") }

// NotAnOption writes a path so that Hadoop takes it for no option and strips no quotes from it.
func NotAnOption(path string) string {
	if strings.HasPrefix(path, "-") || strings.HasPrefix(path, `"`) {
		return "./" + path
	}
	return path
}
