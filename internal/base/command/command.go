// Package command gives every binary the same command line, and is the one
// place that knows how urfave/cli must be held for a program whose stdout is data.
package command

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"
)

// Version is what --version prints.
const Version = "0.4.0"

// A Command is a binary or one of its verbs.
type Command struct {
	Name    string
	Summary string
	Usage   string // what follows the name
	Details string // ends with an example
	Flags   []cli.Flag
	Run     func(args []string) error
}

// Main runs c with the process's arguments and exits.
func Main(c Command) { Exit(c.Name, c.Execute(os.Args[1:])) }

// Exit ends the process, printing err if there is one.
func Exit(name string, err error) {
	if err == nil || ClosedPipe(err) {
		os.Exit(0)
	}
	fmt.Fprintf(os.Stderr, "%s: %v\n", name, err)
	os.Exit(Status(err))
}

// ClosedPipe reports whether err only means that stdout's reader, such as head, has had enough.
func ClosedPipe(err error) bool {
	path, ok := errors.AsType[*os.PathError](err)
	return ok && path.Path == os.Stdout.Name() && errors.Is(path.Err, syscall.EPIPE)
}

type statusError struct {
	error
	status int
}

func (e statusError) Unwrap() error { return e.error }

// WithStatus gives err an exit status other than 1.
func WithStatus(status int, err error) error { return statusError{err, status} }

// Status is the exit status for a failure.
func Status(err error) int {
	if e, ok := errors.AsType[statusError](err); ok {
		return e.status
	}
	return 1
}

const helpTemplate = `{{.Name}}: {{.Usage}}

Usage: {{.Name}} {{.UsageText}}

{{.Description}}

Flags:
{{range .VisibleFlags}}  {{.}}
{{end}}`

// Execute parses args and runs c. Only help and the version, when asked for, go to stdout.
func (c Command) Execute(args []string) error {
	args, err := unescape(args)
	if err != nil {
		return err
	}
	var help, version bool
	flags := append(slices.Clone(c.Flags),
		Bool(&help, "help,h", "show this help"), Bool(&version, "version", "show the version"))
	usageError := func(err error) error { return fmt.Errorf("%w; see %s --help", err, c.Name) }
	named, positional, err := separate(args, flags)
	if err != nil {
		return usageError(err)
	}
	app := &cli.App{
		Name: c.Name, Usage: c.Summary, UsageText: c.Usage, Description: c.Details,
		Flags: flags, HideHelp: true, HideVersion: true, CustomAppHelpTemplate: helpTemplate,
		Writer: os.Stdout, ErrWriter: io.Discard,
		OnUsageError:   func(_ *cli.Context, err error, _ bool) error { return usageError(err) },
		ExitErrHandler: func(*cli.Context, error) {},
		Action: func(*cli.Context) error {
			if version {
				_, err := fmt.Println(c.Name, Version)
				return err
			}
			return c.Run(positional)
		},
	}
	if slices.ContainsFunc(named, func(arg string) bool { return arg == "--help" || arg == "--h" }) {
		app.Setup()
		return cli.ShowAppHelp(cli.NewContext(app, nil, nil))
	}
	return app.Run(append([]string{c.Name}, named...))
}

// separate sorts args into flags, each as one --name=value, and the rest, which
// the library never sees. So flags may stand anywhere.
func separate(args []string, flags []cli.Flag) (named, positional []string, err error) {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg == "--" {
			return named, append(positional, args[i+1:]...), nil
		}
		if len(arg) < 2 || arg[0] != '-' {
			positional = append(positional, arg)
			continue
		}
		if path, ok := strings.CutPrefix(arg, ArgsFileFlag); ok {
			more, err := readArgsFile(path)
			if err != nil {
				return nil, nil, err
			}
			args = slices.Concat(args[:i+1], more, args[i+1:])
			continue
		}
		if len(arg) > 2 && arg[1] == 'D' && arg[2] != '=' { // Hadoop's -Dname=value
			arg = "-D=" + arg[2:]
		}
		arg = "--" + strings.TrimPrefix(arg[1:], "-")
		name, _, hasValue := strings.Cut(arg[2:], "=")
		at := slices.IndexFunc(flags, func(f cli.Flag) bool { return slices.Contains(f.Names(), name) })
		if at < 0 {
			return nil, nil, fmt.Errorf("unknown flag %s", args[i])
		}
		if !hasValue && !isSwitch(flags[at]) {
			i++
			if i == len(args) {
				return nil, nil, fmt.Errorf("%s needs a value", args[i-1])
			}
			arg += "=" + args[i]
		}
		named = append(named, arg)
	}
	return named, positional, nil
}
