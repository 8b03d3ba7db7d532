// Package stage is all that the tasks of one Streaming job are told: trees of
// operators, and the file in which those are shipped to query-map and query-reduce.
package stage

import (
	"errors"
	"fmt"
	"os"

	"relstream/hadoop/streaming"
	"relstream/internal/format"
	"relstream/internal/format/lines"
	"relstream/internal/task/frame"
	"relstream/internal/task/op"
)

// The programs that run a stage, and their flags.
const (
	MapProgram    = "query-map"
	ReduceProgram = "query-reduce"
	FileFlag      = "stage"
	CombineFlag   = "combine"
)

// MarkProperty asks a mapper to start its output with its split's start and file.
const MarkProperty = "relstream.mark.splits"

// version changes whenever a file could be read, but would mean something else.
const version = 1

// A Stage is one job.
type Stage struct {
	Version int // set by Encode
	Inputs  []Input
	// Reduce is nil for a job without reducers, and Combine for one without a combiner.
	Combine, Reduce op.Operator
	Output          format.Writer
}

// An Input is one table, and what a mapper does with its rows.
type Input struct {
	// Paths are those of the frame.Patterns for its files. A stage's only input needs none.
	Paths []string
	Map   op.Operator
}

// Load reads a file that holds what Encode returned.
func Load(path string) (*Stage, error) {
	if path == "" {
		return nil, errors.New("give --" + FileFlag + "; a verb's --dry-run shows such a file")
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	s, err := Decode(string(text))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

// Mapper returns the tree for a task's split, which may belong to several inputs.
func (s *Stage) Mapper(task streaming.Task) (op.Operator, error) {
	inputs, err := s.inputsOf(task)
	if err != nil {
		return nil, err
	}
	all := &op.Concatenate{}
	for _, i := range inputs {
		all.Of = append(all.Of, s.Inputs[i].Map)
	}
	if s.Reduce != nil {
		return &op.Write{Format: lines.Shuffle{}, Input: all}, nil
	}
	return &op.Write{Format: s.Output, Input: all}, nil
}

func (s *Stage) inputsOf(task streaming.Task) ([]int, error) {
	if len(s.Inputs) == 1 {
		return []int{0}, nil
	}
	var patterns []frame.Pattern
	for i, input := range s.Inputs {
		for _, path := range input.Paths {
			patterns = append(patterns, frame.Pattern{Table: i, Path: path})
		}
	}
	inputs := frame.Match(patterns, task.InputFile, task.WorkingDir)
	switch {
	case task.SeveralFiles:
		return nil, frame.ErrSeveralFiles
	case task.InputFile == "":
		return nil, errors.New("cannot tell which table the input is: a stage of several tables runs only in a job")
	case inputs == nil:
		return nil, fmt.Errorf("%s is none of the stage's inputs", task.InputFile)
	}
	return inputs, nil
}

// Reducer returns the tree of a reducer.
func (s *Stage) Reducer() (op.Operator, error) {
	if s.Reduce == nil {
		return nil, errors.New("the stage has no reducer")
	}
	return &op.Write{Format: s.Output, Input: s.Reduce}, nil
}

// Combiner returns the tree of a combiner.
func (s *Stage) Combiner() (op.Operator, error) {
	if s.Combine == nil {
		return nil, errors.New("the stage has no combiner")
	}
	return &op.Write{Format: lines.Shuffle{}, Input: s.Combine}, nil
}
