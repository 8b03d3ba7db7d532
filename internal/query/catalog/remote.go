package catalog

import (
	"context"
	"io"
	"time"

	"relstream/internal/base/streamargs"
)

// A Remote is a file system other than this machine's. Each call is slow, so it does much at once.
type Remote interface {
	// List answers each query.
	List(ctx context.Context, queries []Query) ([]Listing, error)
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

// A Listing is what a Query found. If the remote file system is really this machine's, nothing Exists there.
type Listing struct {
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
	// Below is its path beneath the folder that was named, or beneath a glob's fixed part.
	// It is empty for a file named outright.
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
