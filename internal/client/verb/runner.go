// Package verb plans the relational verbs as Streaming jobs and sees them
// through. Where a job runs is a Runner's business, so localrun and hadooprun
// plan alike.
package verb

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/urfave/cli/v2"

	"relstream/internal/base/streamargs"
)

// A Runner runs planned jobs.
type Runner interface {
	// Flags are the runner's own, which every verb takes.
	Flags() []cli.Flag
	// Start is called once the flags are read, and Close when all is over.
	Start(ctx context.Context, s *Session) error
	Close() error
	// Remote is a file system on which tables are sought too, or nil.
	Remote() Remote
	// Place makes local files reachable for a job, and returns the paths by which it knows them.
	// Unless they are onlyHere, the remote file system may have them at the same paths.
	Place(ctx context.Context, files []File, onlyHere bool) ([]string, error)
	// Capacity says how input of this size is best spread out.
	Capacity(inputSize int64) Capacity
	// Run runs a job. If check passes its counters, the output is completed with the job's
	// Description, as check has left it. If check returns ErrRunAgain, the output is removed.
	Run(ctx context.Context, job *Job, check func(Outcome) error) (Outcome, error)
	// Script adds to the session's script the commands that do what Run does.
	Script(ctx context.Context, job *Job) error
	// Prepare runs a job of one reducer, or adds it to the script, and returns its part for a later job to ship.
	Prepare(ctx context.Context, job *Job) (Shipped, error)
}

// A Remote is a file system other than this machine's. Each call is slow, so it does much at once.
type Remote interface {
	// List answers each query.
	List(ctx context.Context, queries []Query) ([]Answer, error)
	// Fetch makes local copies of what Open would read.
	Fetch(ctx context.Context, copies []Copy) error
	// Open reads a file as it is stored, but decompressed if its codec is not Readable. It may be a local one.
	Open(ctx context.Context, file File) (io.ReadCloser, error)
	// Cat is a shell command that prints what Open reads.
	Cat(file File) string
	// Home is where relative paths start.
	Home(ctx context.Context) (streamargs.Location, error)
}

// A Query asks for all that is at or beneath a path, or a glob's matches.
type Query struct {
	Path string
	Glob bool
}

// An Answer is what a Query found. If the remote file system is really this machine's, nothing Exists there.
type Answer struct {
	Exists bool
	Files  []File
}

// A Copy asks for a remote file to be written to a local one.
type Copy struct {
	File
	To    string
	Limit int64 // how many bytes are enough, or zero for all
}

// A File is one that a table's path leads to.
type File struct {
	Path string
	// Below is its path beneath the folder that was named, or beneath a glob's fixed part. It is empty for a file named outright.
	Below    string
	Size     int64
	Modified time.Time // for a remote file, to the minute
	Folder   bool
	Remote   bool
	Staged   bool // a temporary copy
	stream   bool // it can be read only once
	escaped  bool // it is a part of an output folder that has escapes
}

// IsHidden reports whether a job passes over the file.
func (f File) IsHidden() bool { return hidden(f.Below) }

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
