// Package cache is the distributed cache: private copies of the files that a
// job ships, linked into each task's folder.
package cache

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
)

// An Item is a file, folder or archive to ship under a name.
type Item struct {
	Path, Name string
	Archive    bool
}

// YARN makes all shipped files readable and executable, and none writable.
const (
	fileMode = 0o500
	dirMode  = 0o700
)

// A Cache holds the copies.
type Cache struct{ links map[string]string }

// Fill copies or unpacks items into dir. Of two with one name, the first counts.
func Fill(dir string, items []Item) (*Cache, error) {
	c := &Cache{links: map[string]string{}}
	for i, item := range items {
		if c.links[item.Name] != "" {
			continue
		}
		home := filepath.Join(dir, strconv.Itoa(i))
		if err := place(home, item); err != nil {
			return nil, fmt.Errorf("shipping %s: %w", item.Path, err)
		}
		c.links[item.Name] = filepath.Join(home, filepath.Base(item.Path))
	}
	return c, nil
}

func place(home string, item Item) error {
	name := filepath.Base(item.Path)
	unpack := unpacker(name)
	if item.Archive && unpack != nil {
		home = filepath.Join(home, name)
	}
	if err := os.MkdirAll(home, dirMode); err != nil {
		return err
	}
	root, err := os.OpenRoot(home) // nothing can be written outside it, by .. or by a link
	if err != nil {
		return err
	}
	defer root.Close()
	if item.Archive && unpack != nil {
		return unpack(root, item.Path)
	}
	return copyTree(root, name, item.Path)
}

func copyTree(root *os.Root, name, path string) error {
	src, err := os.Open(path)
	if err != nil {
		return err
	}
	defer src.Close()
	if info, err := src.Stat(); err != nil {
		return err
	} else if !info.IsDir() {
		return write(root, name, src)
	} else if home, err := root.Stat("."); err == nil && os.SameFile(home, info) {
		return nil // the copy itself, when the temporary folder is inside what is shipped
	}
	entries, err := src.ReadDir(0)
	err = errors.Join(err, root.MkdirAll(name, dirMode))
	for i := 0; i < len(entries) && err == nil; i++ {
		if entries[i].Type()&^(fs.ModeDir|fs.ModeSymlink) == 0 {
			err = copyTree(root, filepath.Join(name, entries[i].Name()), filepath.Join(path, entries[i].Name()))
		}
	}
	return err
}

func write(root *os.Root, name string, src io.Reader) error {
	if err := root.MkdirAll(filepath.Dir(name), dirMode); err != nil {
		return err
	}
	_ = root.Remove(name) // an archive may hold a name twice
	dst, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, fileMode)
	if err != nil {
		return err
	}
	_, err = io.Copy(dst, src)
	return errors.Join(err, dst.Close())
}

// Link makes the items appear in a task's folder.
func (c *Cache) Link(dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for name, target := range c.links {
		if err := errors.Join(root.MkdirAll(filepath.Dir(name), dirMode), root.Symlink(target, name)); err != nil {
			return err
		}
	}
	return nil
}
