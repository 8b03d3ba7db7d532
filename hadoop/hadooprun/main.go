// Hadooprun runs the relational verbs, and Streaming jobs, on Hadoop.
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
)

const name = "hadooprun"

const help = `hadooprun: run a relational verb, or a Streaming job, on Hadoop

Usage: hadooprun VERB TABLE… [flags]
       hadooprun [flags] [-D NAME=VALUE] [-files A,B] -input PATH -output DIR -mapper CMD …

The verbs and their flags are localrun's (see hadooprun VERB --help):
%s
A table is on Hadoop's file system or here; ./NAME says here. A local one is uploaded for the job.
A Streaming job's arguments go to Hadoop as they are, and relstream's own mappers
and reducers are shipped with it.

Flags:
  --hadoop PATH         the hadoop command
  --streaming-jar PATH  hadoop-streaming.jar
  --queue NAME          the YARN queue
  --arch ARCH           ship binaries only for amd64, arm64, or this (native) machine
  --dry-run             print the job as a shell script instead of running it

Example:
  hadooprun invert /data/cite75_99.txt -o /data/cited-by --queue adhoc
`

// patience is how long an impatient user's further signals are ignored. Killing a job and cleaning up takes a while.
const patience = 5 * time.Minute

func main() { command.Exit(name, run(interrupt.Context(patience), os.Args[1:])) }

func run(ctx context.Context, args []string) (err error) {
	switch {
	case len(args) == 0:
		return errors.New("give a verb or a Streaming job; see hadooprun --help")
	case slices.Contains([]string{"help", "-h", "-help", "--help"}, args[0]):
		_, err = fmt.Printf(help, verb.Overview())
	case args[0] == "--version" || args[0] == "-version":
		_, err = fmt.Println(name, command.Version)
	case slices.Contains(verb.Names(), args[0]):
		err = verb.Command(ctx, name, args[0], &runner{}).Execute(args[1:])
	case !strings.HasPrefix(args[0], "-"):
		err = fmt.Errorf("unknown verb %q; the verbs are %s", args[0], strings.Join(verb.Names(), ", "))
	default:
		err = runRaw(ctx, args)
	}
	return err
}

func say(format string, args ...any) { fmt.Fprintf(os.Stderr, name+": "+format+"\n", args...) }
