// Query-reduce is the reducer and the combiner of the jobs that verbs plan.
package main

import (
	"github.com/urfave/cli/v2"

	"relstream/internal/base/command"
	"relstream/internal/task/frame"
	"relstream/internal/task/op"
	"relstream/internal/task/stage"
)

func main() {
	p := frame.NewProcess()
	var file string
	var combines bool
	p.Main(command.Command{
		Name:    stage.ReduceProgram,
		Summary: "run the reducer of a stage that a verb has planned",
		Usage:   "[flags] --stage FILE",
		Details: `Reads what query-map wrote for the same stage.

Example:
  query-map --stage mean.stage < students.txt | sort | query-reduce --stage mean.stage`,
		Flags: []cli.Flag{
			command.String(&file, stage.FileFlag, "the stage's `FILE`"),
			command.Bool(&combines, stage.CombineFlag, "run the stage's combiner instead"),
		},
		Run: func(args []string) error { return run(p, args, file, combines) },
	})
}

func run(p *frame.Process, args []string, file string, combines bool) error {
	s, err := stage.Load(file)
	if err != nil {
		return err
	}
	tree := s.Reducer
	if combines {
		tree = s.Combiner
	}
	root, err := tree()
	if err != nil {
		return err
	}
	if err := p.OpenGroups(args); err != nil {
		return err
	}
	return op.Run(p.Task, root)
}
