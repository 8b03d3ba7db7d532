// Package verb plans the relational verbs as Streaming jobs and sees them
// through. Where a job runs is a Runner's business, so localrun and hadooprun
// plan alike.
package verb

import (
	"context"
	"errors"
	"io"

	"github.com/urfave/cli/v2"
)

// A Runner runs planned jobs.
type Runner interface {
	// Flags are the runner's own, which every verb takes.
	Flags() []cli.Flag
	// Start is called once the flags are read, and Close when all is over.
	Start(ctx context.Context, s *Session) error
	Close() error
	// Remote is the file system on which tables are sought first, or nil for this machine's alone.
	Remote() Remote
	// Place makes local files reachable for a job, and returns the paths by which it knows them.
	Place(ctx context.Context, files []File) ([]string, error)
	// Capacity says how input of this size is best spread out.
	Capacity(inputSize int64) Capacity
	// Run runs a job. If check passes its counters, the output is completed with the job's
	// Description, as check has left it. If check returns ErrRunAgain, the output is removed.
	Run(ctx context.Context, job *Job, check func(Outcome) error) (Outcome, error)
	// Script returns the shell commands that do what Run does.
	Script(ctx context.Context, job *Job) (string, error)
}

// A Remote is a file system other than this machine's.
type Remote interface {
	// List returns all files at or beneath a path or a glob's matches, or fs.ErrNotExist.
	List(ctx context.Context, path string, glob bool) ([]File, error)
	Open(ctx context.Context, path string) (io.ReadCloser, error)
	// Cat is a shell command that prints a file.
	Cat(path string) string
}

// A File is one that a table's path leads to.
type File struct {
	Path string
	// Below is its path beneath the folder that was named, or beneath a glob's fixed part. It is empty for a file named outright.
	Below    string
	Size     int64
	Modified string // of a remote file, in any form
	Folder   bool
	Remote   bool
	Staged   bool // a temporary copy
	stream   bool // it can be read only once
	escaped  bool // it is a part of an output folder that has escapes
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
	// Parts are local files with the rows, for a job that has no Output. If they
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
