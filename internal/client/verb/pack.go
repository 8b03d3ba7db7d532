package verb

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/gzip"

	"relstream/internal/base/phrase"
	"relstream/internal/format/pack"
)

// On Hadoop a task costs seconds, so a table of many small files is packed into a few on this machine.
// Hadoop's own CombineTextInputFormat will not do, as it tells a task neither a row's file nor its table.
const (
	minPackedFiles = 50
	maxPackedMean  = 1 << 20
	maxPackedBytes = 1 << 30
	packSize       = 64 << 20
)

func (s *Session) shouldPack(t *Table) bool {
	n := int64(len(t.files))
	if s.runner.Remote() == nil || s.DryRun || n < minPackedFiles {
		return false
	}
	return sizeOf(t) <= min(n*maxPackedMean, maxPackedBytes)
}

// pack fills in a table's packs, if it should have any.
func (s *Session) pack(ctx context.Context, t *Table) error {
	if t.packs != nil || !s.shouldPack(t) {
		return nil
	}
	if err := s.fetchWhole(ctx, t); err != nil {
		return err
	}
	dir, err := s.Scratch.NewFolder()
	if err != nil {
		return err
	}
	for rest := t.files; len(rest) > 0; {
		name := filepath.Join(dir, fmt.Sprintf("%05d%s", len(t.packs), pack.Suffix))
		if rest, err = s.writePack(ctx, name, rest); err != nil {
			return err
		}
		t.packs = append(t.packs, File{Path: name, Staged: true})
	}
	s.Say("%s: packed %d small files for %s", t.Name, len(t.files), phrase.Plural(int64(len(t.packs)), "task"))
	return nil
}

// writePack packs some of the files, and returns the others.
func (s *Session) writePack(ctx context.Context, name string, files []File) (rest []File, err error) {
	dst, err := os.Create(name)
	if err != nil {
		return nil, err
	}
	defer dst.Close()
	compressed, err := gzip.NewWriterLevel(dst, gzip.BestSpeed)
	if err != nil {
		return nil, err
	}
	for size := int64(0); len(files) > 0 && size < packSize; files = files[1:] {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		n, err := s.addToPack(ctx, compressed, files[0])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", files[0].Path, err)
		}
		size += n
	}
	if err := compressed.Close(); err != nil {
		return nil, err
	}
	return files, dst.Close()
}

func (s *Session) addToPack(ctx context.Context, dst io.Writer, file File) (int64, error) {
	src, err := s.open(ctx, file)
	if err != nil {
		return 0, err
	}
	defer src.Close()
	if _, err := io.WriteString(dst, pack.Marker(s.Scratch.Marker).Line(file.Path)); err != nil {
		return 0, err
	}
	return io.Copy(dst, src)
}

// fileFlags tell a mapper what it must know of a table's files. Unless they are packed, it finds them at paths.
func (s *Session) fileFlags(t *Table, paths []string) []string {
	var flags []string
	if t.packs != nil {
		flags, paths = []string{"--pack-marker=" + s.Scratch.Marker}, pathsOf(t.files)
	}
	for i, file := range t.files {
		if file.escaped && !t.Escaped { // others have backslashes that are no escapes
			flags = append(flags, "--unescape-input="+paths[i])
		}
	}
	return flags
}
