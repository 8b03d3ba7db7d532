package catalog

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

func (s *store) shouldPack(t *Table) bool {
	n := int64(len(t.files))
	if s.remote == nil || s.dryRun || n < minPackedFiles {
		return false
	}
	return SizeOf(t) <= min(n*maxPackedMean, maxPackedBytes)
}

// pack returns a table's packs, or nil if it should have none.
func (c *Catalog) pack(ctx context.Context, t *Table) ([]File, error) {
	if c.packs[t.Path] != nil || !c.store.shouldPack(t) {
		return c.packs[t.Path], nil
	}
	if err := c.store.fetchWhole(ctx, t); err != nil {
		return nil, err
	}
	dir, err := c.store.scratch.NewFolder()
	if err != nil {
		return nil, err
	}
	var packs []File
	for rest := t.files; len(rest) > 0; {
		name := filepath.Join(dir, fmt.Sprintf("%05d%s", len(packs), pack.Suffix))
		if rest, err = c.store.writePack(ctx, name, rest); err != nil {
			return nil, err
		}
		packs = append(packs, File{Path: name, Staged: true})
	}
	c.packs[t.Path] = packs
	c.say("%s: packed %d small files for %s", t.Name, len(t.files), phrase.Plural(int64(len(packs)), "task"))
	return packs, nil
}

// writePack packs some of the files, and returns the others.
func (s *store) writePack(ctx context.Context, name string, files []File) (rest []File, err error) {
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

func (s *store) addToPack(ctx context.Context, dst io.Writer, file File) (int64, error) {
	src, err := s.open(ctx, file)
	if err != nil {
		return 0, err
	}
	defer src.Close()
	if _, err := io.WriteString(dst, pack.Marker(s.scratch.Marker).Line(file.Path)); err != nil {
		return 0, err
	}
	return io.Copy(dst, src)
}
