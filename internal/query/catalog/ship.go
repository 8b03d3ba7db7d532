package catalog

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"relstream/internal/format/codec"
	"relstream/internal/format/pack"
	"relstream/internal/task/op"
)

const (
	// rowOverhead is about what a copied row takes in memory beyond its text.
	rowOverhead = 48
	// maxCopiedFiles is the most that are shipped unasked; each is copied for the job and opened by every mapper.
	maxCopiedFiles = 64
)

// Shipped is a file that tasks find under a name.
type Shipped struct {
	Path, Name string
	Remote     bool // it is on the job's file system already
}

// Ship returns the local files from which each mapper can load all of a table, and what reads those.
func (c *Catalog) Ship(ctx context.Context, t *Table) ([]Shipped, op.Scan, error) {
	shipped, err := c.filesToShip(ctx, t)
	if err != nil {
		return nil, op.Scan{}, err
	}
	names := make([]string, len(shipped))
	for i, file := range shipped {
		names[i] = file.Name
	}
	scan := c.scan(t, names)
	scan.Files = names
	return shipped, scan, nil
}

func (c *Catalog) filesToShip(ctx context.Context, t *Table) (shipped []Shipped, err error) {
	if err := c.store.fetchWhole(ctx, t); err != nil {
		return nil, err
	}
	packs, err := c.pack(ctx, t)
	for _, file := range packs {
		shipped = append(shipped, Shipped{Path: file.Path, Name: c.store.scratch.NewName("broadcast") + pack.Suffix})
	}
	if err != nil || packs != nil {
		return shipped, err
	}
	for _, file := range t.files {
		if file.Remote || codec.Of(file.Path) != codec.None {
			if file, err = c.store.stagePlain(ctx, file, false, ""); err != nil {
				return nil, err
			}
		}
		name := c.store.scratch.NewName("broadcast")
		c.store.noteCopy(name, file.Path)
		shipped = append(shipped, Shipped{Path: file.Path, Name: name})
	}
	return shipped, nil
}

// MayFit is what the listings alone say of Fits.
func (c *Catalog) MayFit(tables []*Table, room int64) bool {
	files := 0
	for _, t := range tables {
		if !c.store.shouldPack(t) {
			files += len(t.files)
		}
	}
	return files <= maxCopiedFiles && SizeOf(tables...) <= room
}

// Fits reports whether the rows of some tables can be held in so many bytes.
func (c *Catalog) Fits(ctx context.Context, tables []*Table, room int64) (bool, error) {
	if !c.MayFit(tables, room) {
		return false, nil
	}
	for _, t := range tables {
		for _, file := range t.files {
			need, err := c.store.memoryFor(ctx, file, room)
			if err != nil {
				return false, fmt.Errorf("%s: %w", file.Path, err)
			}
			room -= need
			if room < 0 {
				return false, nil
			}
		}
	}
	return true, nil
}

// memoryFor estimates what a file's rows take in memory, or stops once that is past room.
func (s *store) memoryFor(ctx context.Context, file File, room int64) (int64, error) {
	plain := codec.Of(file.Path) == codec.None
	if plain && file.Size*(1+rowOverhead/2) <= room { // even with rows of two bytes
		return file.Size * (1 + rowOverhead/2), nil
	}
	r, err := s.open(ctx, file)
	if err != nil {
		return 0, err
	}
	defer r.Close()
	var need int64
	for buf := make([]byte, 256<<10); need <= room; {
		n, err := io.ReadFull(r, buf)
		need += int64(n + rowOverhead*bytes.Count(buf[:n], []byte{'\n'}))
		switch {
		case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
			return need, nil
		case err != nil:
			return 0, err
		case plain:
			return int64(float64(need) * float64(file.Size) / float64(n)), nil
		}
	}
	return need, nil
}
