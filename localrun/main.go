// Localrun runs Hadoop Streaming jobs, and the relational verbs, on this machine.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"relstream/internal/base/command"
	"relstream/internal/client/interrupt"
	"relstream/internal/client/verb"
	_ "relstream/internal/format/codec/zstd"
	"relstream/localrun/internal/check"
	"relstream/localrun/internal/jobconf"
	"relstream/localrun/internal/local"
)

const name = "localrun"

const help = `localrun: run a Hadoop Streaming job, or a relational verb, on this machine

Usage: localrun VERB TABLE… [flags]
       localrun [-D NAME=VALUE] [-files A,B] -input PATH -output DIR -mapper CMD -reducer CMD …
       localrun check [either of those]

Verbs (see localrun VERB --help):
%s
A Streaming job takes the arguments of hadoop jar hadoop-streaming.jar and writes
the same part files. Generic options (-D, -conf, -files, -archives) come first, then
-input, -output, -mapper, -combiner, -reducer, -numReduceTasks, -file, -cmdenv,
-inputformat, -partitioner, -io and -lazyOutput. --memory SIZE, among the first,
is the whole job's budget (default 512M).

check runs the job in several ways that Hadoop may choose, and fails if the result differs.

Examples:
  localrun invert cite75_99.txt -o cited-by
  localrun -files words.sh,sum.sh -input books -output counts -mapper words.sh -reducer sum.sh
  localrun check -files words.sh,sum.sh -input books -output counts -mapper words.sh -reducer sum.sh
`

func main() {
	err := run(interrupt.Context(3*time.Second), os.Args[1:])
	if errors.Is(err, jobconf.ErrHelp) {
		_, err = fmt.Printf(help, verb.Overview())
	}
	command.Exit(name, err)
}

func run(ctx context.Context, args []string) error {
	runner, runRaw := &local.Runner{}, local.RunRaw
	if len(args) > 0 && args[0] == "check" {
		args, runRaw = args[1:], check.Run
		runner.Instead = func(ctx context.Context, job []string) error { return check.RunPlanned(ctx, args, job) }
	}
	switch {
	case len(args) == 0:
		return errors.New("give a verb or a Streaming job; see localrun --help")
	case args[0] == "help" || args[0] == "-h":
		return jobconf.ErrHelp
	case args[0] == "--version" || args[0] == "-version":
		_, err := fmt.Println(name, command.Version)
		return err
	case slices.Contains(verb.Names(), args[0]):
		return verb.Command(ctx, name, args[0], runner).Execute(args[1:])
	case !strings.HasPrefix(args[0], "-"):
		return fmt.Errorf("unknown verb %q; the verbs are %s and check", args[0], strings.Join(verb.Names(), ", "))
	}
	return runRaw(ctx, memoryAsProperty(args))
}

// memoryAsProperty turns --memory, the one option that Hadoop lacks, into a property, which it ignores.
func memoryAsProperty(args []string) []string {
	for i, arg := range args {
		size, attached := strings.CutPrefix(arg, "--memory=")
		end := i + 1
		if arg == "--memory" && end < len(args) {
			size, end = args[end], end+1
		} else if !attached {
			continue
		}
		return slices.Concat([]string{"-D", jobconf.MemoryProperty + "=" + size}, args[:i], args[end:])
	}
	return args
}
