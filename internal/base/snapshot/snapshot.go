// Package snapshot notices a local file that is truncated or replaced while a job reads it.
package snapshot

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
)

// A Snapshot is what a file was like. A nil one notices nothing.
type Snapshot struct {
	path  string
	info  fs.FileInfo
	edges uint32
}

// Take returns the Snapshot of a regular file, and nil for anything else.
func Take(path string) *Snapshot {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	return &Snapshot{path: path, info: info, edges: hashEdges(path, info.Size())}
}

// Check returns an error if the file is another, or the bytes that it had may
// have changed. It may have grown, as a log does, or be gone: reading it shows that.
func (s *Snapshot) Check() error {
	if s == nil {
		return nil
	}
	now, err := os.Stat(s.path)
	switch size := s.info.Size(); {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !os.SameFile(s.info, now):
		return Changed(s.path, "replaced")
	case now.Size() < size:
		return Changed(s.path, "truncated")
	case now.Size() == size && !now.ModTime().Equal(s.info.ModTime()), hashEdges(s.path, size) != s.edges:
		return Changed(s.path, "replaced")
	}
	return nil
}

// Changed is the error for an input that something was done to.
func Changed(path, how string) error {
	return fmt.Errorf("%s was %s while the job ran; run it again once the file is at rest", path, how)
}

// hashEdges sums up both ends of a file's first size bytes, which tells a longer file in its place from one that grew.
func hashEdges(path string, size int64) uint32 {
	const edge = 4096
	file, err := os.Open(path)
	if err != nil {
		return 0 // whoever reads it will report that
	}
	defer file.Close()
	hash, n := crc32.NewIEEE(), min(size, edge)
	edges := io.MultiReader(io.NewSectionReader(file, 0, n), io.NewSectionReader(file, size-n, n))
	_, _ = io.CopyBuffer(hash, edges, make([]byte, edge))
	return hash.Sum32()
}
