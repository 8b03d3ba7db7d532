// Query-map is the mapper of the jobs that verbs plan.
package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"relstream/hadoop/streaming"
	"relstream/internal/base/command"
	"relstream/internal/base/report"
	"relstream/internal/core/ident"
	"relstream/internal/task/frame"
	"relstream/internal/task/op"
	"relstream/internal/task/stage"
)

func main() {
	p := frame.NewProcess()
	var file string
	p.Main(command.Command{
		Name:    stage.MapProgram,
		Summary: "run the mapper of a stage that a verb has planned",
		Usage:   "[flags] --stage FILE",
		Details: `The input is stdin. A verb's --dry-run shows the file, and the job that runs it.

Example:
  query-map --stage mean.stage < students.txt | sort | query-reduce --stage mean.stage`,
		Flags: []cli.Flag{command.String(&file, stage.FileFlag, "the stage's `FILE`")},
		Run:   func(args []string) error { return run(p, args, file) },
	})
}

func run(p *frame.Process, args []string, file string) error {
	if err := p.RefuseArguments(args); err != nil {
		return err
	}
	s, err := stage.Load(file)
	if err != nil {
		return err
	}
	root, err := s.Mapper(p.Task.Task)
	if err != nil {
		return err
	}
	if p.Report.Supervised {
		p.Report.Counters[report.Mappers] = 1
	}
	if streaming.Property(stage.MarkProperty) != "" {
		if _, err := fmt.Printf("%d %s\n", p.Start, ident.EscapeBreaks(p.InputFile)); err != nil {
			return err
		}
	}
	return op.Run(p.Task, root)
}
