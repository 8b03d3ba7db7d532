package driver

import (
	"context"
	"errors"

	"github.com/urfave/cli/v2"

	"relstream/internal/base/scratch"
	"relstream/internal/query/catalog"
)

// A Runner runs planned jobs.
type Runner interface {
	// Flags are the runner's own, which every verb takes.
	Flags() []cli.Flag
	// Start is called once the flags are read, and Close when all is over, to remove whatever
	// it has made outside the local scratch folder.
	Start(settings *Settings, folder *scratch.Folder) error
	Close() error
	// Remote is a file system on which tables are sought too, or nil.
	Remote() catalog.Remote
	// Place makes local files reachable for a job, and returns the paths by which it knows them.
	// Unless they are onlyHere, the remote file system may have them at the same paths.
	Place(ctx context.Context, files []catalog.File, onlyHere bool) ([]string, error)
	// Capacity says how input of this size is best spread out.
	Capacity(inputSize int64) Capacity
	// Run runs a job. If check passes its counters, the output is completed with the job's
	// Description, as check has left it. If check returns ErrRunAgain, the output is removed.
	Run(ctx context.Context, job *Job, check func(Outcome) error) (Outcome, error)
	// Script adds to the scratch folder's script the commands that do what Run does, and returns the output's folder.
	Script(ctx context.Context, job *Job) (string, error)
}

// Capacity is what a runner can do with some input.
type Capacity struct {
	Reducers   int
	Properties []string // that size the splits
	// Broadcast is how much memory each mapper has for copies of small tables.
	Broadcast int64
}

// An Outcome is what a finished job reports.
type Outcome struct {
	Counters map[string]int64 // our own
	Rows     int64
	Splits   int
	// Retried is set if some mapper may have run again after AfterMaps.
	Retried bool
	// Folder is the output, as a job would name it.
	Folder string
	// Parts are local files with the rows, for a job whose rows are printed. If they
	// are Marked, the first line of each says where in the input it belongs.
	Parts  []string
	Marked bool
	// Matches is a local folder of broadcast mappers' reports, or "".
	Matches string
}

// ErrRunAgain is a check's error for a job whose output must be written in another way.
var ErrRunAgain = errors.New("the job must run again")

// A TaskError is a job's failure through a mapper's or reducer's exit status.
type TaskError struct {
	Status int
	Err    error
}

func (e *TaskError) Error() string { return e.Err.Error() }
func (e *TaskError) Unwrap() error { return e.Err }
