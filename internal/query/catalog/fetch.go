package catalog

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"relstream/internal/base/scratch"
	"relstream/internal/base/snapshot"
	"relstream/internal/format/codec"
)

// A store reads files wherever they are, and keeps the local copies that it makes of them.
type store struct {
	remote  Remote // or nil
	scratch *scratch.Folder
	dryRun  bool

	fetched map[string]Copy // by the remote path
	copies  []alias
}

// Each question to the remote file system starts a JVM, so all that planning will
// read is copied at once. One command can print many whole files, but the start of only one.
const (
	sampledFiles = 64
	sampledBytes = 64 << 20
	fetchedStart = 2 << 20
)

// needsRemote reports whether a file is read through the remote file system: it is there, or only that has its codec.
func (s *store) needsRemote(file File) bool {
	return file.Remote || s.remote != nil && !codec.Of(file.Path).Readable()
}

func (s *store) readsWhole(t *Table) bool { return t.wholeWanted || s.shouldPack(t) }

// toSample returns the files that show what a table is like. Of a large remote one, they are only some.
func (s *store) toSample(t *Table) []Copy {
	takesAll := !slices.ContainsFunc(t.files, s.needsRemote) || s.readsWhole(t)
	files := slices.DeleteFunc(slices.Clone(t.files), isEmpty)
	if len(files) == 0 {
		return nil
	}
	// The first files may all be without rows, as Hive's compressed ones often are.
	largest := slices.MaxFunc(files, func(a, b File) int { return cmp.Compare(a.Size, b.Size) })
	var copies []Copy
	room, hasStart := int64(sampledBytes), false
	for _, file := range files {
		switch isWanted := len(copies) < sampledFiles || file.Path == largest.Path; {
		case takesAll || isWanted && file.Size <= max(room, fetchedStart):
			copies, room = append(copies, Copy{File: file}), room-file.Size
		case isWanted && !hasStart:
			copies, hasStart = append(copies, Copy{File: file, Limit: fetchedStart}), true
		}
	}
	return copies
}

func isEmpty(file File) bool { return file.Size == 0 && codec.Of(file.Path) == codec.None }

// fetchWhole copies all of a table, for a job that reads the copies in its place.
func (s *store) fetchWhole(ctx context.Context, t *Table) error {
	t.wholeWanted = true
	if err := s.fetch(ctx, s.toSample(t)); err != nil {
		return err
	}
	for _, file := range t.files {
		made, ok := s.fetched[file.Path]
		if !ok || !codec.Of(file.Path).Readable() { // then the copy is decompressed
			continue
		}
		if info, err := os.Stat(made.To); err != nil {
			return err
		} else if info.Size() != file.Size {
			return snapshot.Changed(file.Path, "truncated, replaced or added to")
		}
	}
	return nil
}

// fetch makes those copies of remote files that have not been made.
func (s *store) fetch(ctx context.Context, wanted []Copy) error {
	var copies []Copy
	// Whole files come first, as one of them makes its start needless.
	byLimit := func(a, b Copy) int { return cmp.Compare(a.Limit, b.Limit) }
	for _, c := range slices.SortedStableFunc(slices.Values(wanted), byLimit) {
		if made, ok := s.fetched[c.Path]; !s.needsRemote(c.File) || ok && made.Limit <= c.Limit {
			continue
		}
		c.To = filepath.Join(s.scratch.Path, s.scratch.NewName("copy"))
		s.fetched[c.Path], copies = c, append(copies, c)
		s.noteCopy(c.To, c.Path)
	}
	if copies == nil {
		return nil
	}
	return s.remote.Fetch(ctx, copies)
}

// plainPath returns the path of a local file that has all of a file's text, if there is one.
func (s *store) plainPath(file File) (string, bool) {
	c := codec.Of(file.Path)
	if !s.needsRemote(file) {
		return file.Path, c == codec.None
	}
	made, ok := s.fetched[file.Path]
	return made.To, ok && made.Limit == 0 && (c == codec.None || !c.Readable())
}

// openRemote reads a file from our copy, as far as that goes.
func (s *store) openRemote(ctx context.Context, file File) (io.ReadCloser, error) {
	open := func() (io.ReadCloser, error) { return s.remote.Open(ctx, file) }
	made, ok := s.fetched[file.Path]
	switch {
	case isEmpty(file):
		return os.Open(os.DevNull)
	case !ok:
		return open()
	}
	local, err := os.Open(made.To)
	if err != nil || made.Limit == 0 {
		return local, err
	}
	return &continued{ReadCloser: local, whole: open}, nil
}

// A continued is the start of a file, and then the rest of it, which is opened only if it is needed.
type continued struct {
	io.ReadCloser
	read  int64
	whole func() (io.ReadCloser, error) // nil once it is open
}

func (c *continued) Read(p []byte) (int, error) {
	n, err := c.ReadCloser.Read(p)
	c.read += int64(n)
	if !errors.Is(err, io.EOF) || c.whole == nil {
		return n, err
	}
	whole, err := c.whole()
	if err != nil {
		return n, err
	}
	_ = c.Close() // it was only read
	c.ReadCloser, c.whole = whole, nil
	_, err = io.CopyN(io.Discard, whole, c.read)
	return n, err
}

// openRaw opens a file as it is stored.
func (s *store) openRaw(ctx context.Context, file File) (io.ReadCloser, error) {
	switch {
	case s.needsRemote(file):
		return s.openRemote(ctx, file)
	case file.Path == "-":
		return io.NopCloser(os.Stdin), nil
	}
	return os.Open(file.Path)
}

// open opens a file decompressed.
func (s *store) open(ctx context.Context, file File) (io.ReadCloser, error) {
	raw, err := s.openRaw(ctx, file)
	if c := codec.Of(file.Path); err == nil && (c.Readable() || !s.needsRemote(file)) {
		return c.Decompress(raw)
	}
	return raw, err // a Remote undoes Hadoop's own codecs
}

func (s *store) readAll(ctx context.Context, file File) ([]byte, error) {
	r, err := s.open(ctx, file)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r)
}
