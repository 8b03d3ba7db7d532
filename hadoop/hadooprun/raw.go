package main

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"relstream/internal/binaries"
	"relstream/internal/command"
	"relstream/internal/streamargs"
	"relstream/internal/verb"
)

// runRaw hands a Streaming command line to Hadoop, and ends with Hadoop's exit status.
func runRaw(ctx context.Context, args []string) error {
	h := &install{}
	var dryRun bool
	own, args := takeOwnFlags(args)
	return command.Command{
		Name: name, Flags: append(h.flags(), command.Bool(&dryRun, "dry-run", "")),
		Run: func([]string) error {
			args, err := h.shipOperators(args)
			if err != nil {
				return err
			}
			if h.queue != "" {
				args = append([]string{"-D", queueProperty + h.queue}, args...)
			}
			if dryRun {
				_, err := fmt.Println(h.jarCommand(), command.ForShell(args...))
				return err
			}
			s := &submission{install: h, echo: true}
			if err = s.run(ctx, args); s.status != 0 {
				return command.WithStatus(s.status, err)
			}
			return err
		},
	}.Execute(own)
}

const queueProperty = "mapreduce.job.queuename="

func takeOwnFlags(args []string) (own, rest []string) {
	for i := 0; i < len(args); i++ {
		flag, _, attached := strings.Cut(args[i], "=")
		switch {
		case flag == "--dry-run":
			own = append(own, args[i])
		case !slices.Contains([]string{"--hadoop", "--streaming-jar", "--queue", "--arch"}, flag):
			rest = append(rest, args[i])
		case attached || i+1 == len(args):
			own = append(own, args[i])
		default:
			own, i = append(own, args[i:i+2]...), i+1
		}
	}
	return own, rest
}

// shipOperators adds those of our operators that a job runs but does not ship.
func (h *install) shipOperators(args []string) ([]string, error) {
	options, err := streamargs.Parse(args)
	if err != nil {
		return nil, err
	}
	h.properties = options["D"]
	given := slices.Concat(strings.Split(options.First("files"), ","), options["file"], options["cacheFile"])
	var shipped []verb.Shipped
	for i := 1; i < len(args); i++ {
		program, rest, _ := strings.Cut(args[i], " ")
		isGiven := func(file string) bool { return path.Base(strings.ReplaceAll(file, "#", "/")) == program }
		isCommand := slices.Contains([]string{"mapper", "combiner", "reducer"}, strings.TrimLeft(args[i-1], "-"))
		if !isCommand || !slices.Contains(binaries.Operators, program) || slices.ContainsFunc(given, isGiven) {
			continue
		}
		files, call, err := h.ship(program)
		if err != nil {
			return nil, err
		}
		if args[i] = strings.TrimSpace(call + " " + rest); !slices.Contains(shipped, files[0]) {
			shipped = append(shipped, files...)
		}
	}
	if shipped == nil {
		return args, nil
	}
	// Of two -files only the first counts, so ours takes the user's in.
	list := strings.TrimSuffix(verb.FileList(shipped)+","+options.First("files"), ",")
	return append([]string{"-files", list}, args...), nil
}
