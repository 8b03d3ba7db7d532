package main

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"time"
)

// A remoteScratch is a private folder in the user's home on Hadoop's file system.
// To save a command, whatever first writes there makes it.
type remoteScratch struct {
	path      string
	names     int
	isPrivate bool // it has been made, with privateUmask
	mayExist  bool
	outbox    string // a local folder of what is still to be uploaded, or ""
}

const privateUmask = "fs.permissions.umask-mode=077"

// newRemotePath returns a path that is free, and is removed at the end.
func (c *client) newRemotePath(what string) string {
	r := &c.remote
	switch {
	case r.path != "":
	case c.dryRun:
		r.path, r.isPrivate = c.remoteName(), true
		c.local.Add(c.fsLine("-D", privateUmask, "-mkdir", "-p", r.path))
		c.local.AtExit(c.fsLine(removal(r.path)...) + " >&2")
	default:
		r.path = c.remoteName()
		say("scratch folders: %s in your Hadoop home, and %s here", r.path, c.local.Path)
	}
	r.names++
	return fmt.Sprintf("%s/%s-%d", r.path, what, r.names)
}

func (c *client) remoteName() string {
	return fmt.Sprintf("%s-%d", filepath.Base(c.local.Path), time.Now().UnixNano())
}

// upload has local files put into the scratch folder before the next job, and returns their paths there.
func (c *client) upload(files []string) (paths []string, err error) {
	dir := c.newRemotePath("input")
	if c.remote.outbox == "" {
		if c.remote.outbox, err = c.local.NewFolder(); err != nil {
			return nil, err
		}
	}
	links := filepath.Join(c.remote.outbox, path.Base(dir))
	err = c.local.Mkdir(links)
	for i := 0; i < len(files) && err == nil; i++ {
		name := fmt.Sprintf("%05d-%s", i, plainName(files[i]))
		paths, err = append(paths, path.Join(dir, name)), c.local.Link(files[i], filepath.Join(links, name))
	}
	return paths, err
}

var unplain = regexp.MustCompile(`[^A-Za-z0-9._-]`)

// plainName keeps what is safe everywhere of a file's name, and so its suffix.
func plainName(file string) string { return unplain.ReplaceAllString(path.Base(file), "_") }

// finishUploads empties the outbox with one command, as a rule.
func (c *client) finishUploads(ctx context.Context) error {
	r := &c.remote
	outbox := r.outbox
	r.outbox = ""
	if outbox == "" {
		return nil
	}
	folders, err := os.ReadDir(outbox)
	if err != nil {
		return err
	}
	put := []string{"-put"}
	for _, folder := range folders {
		put = append(put, filepath.Join(outbox, folder.Name()))
	}
	put = append(put, r.path)
	if c.dryRun {
		c.local.Add(c.fsLine(put...))
		return nil
	}
	say("uploading local files")
	isNew := !r.mayExist
	r.mayExist, r.isPrivate = true, true
	if isNew {
		_, err := c.fs(ctx, "-D", privateUmask, "-put", outbox, r.path)
		if !isNotFound(err) { // else there is no home yet
			return err
		}
	}
	if _, err := c.fs(ctx, "-D", privateUmask, "-mkdir", "-p", r.path); err != nil {
		return err
	}
	_, err = c.fs(ctx, put...)
	return err
}

// cleanUp removes the leftovers, and the scratch folder if anything can have been put there.
func (c *client) cleanUp(ctx context.Context) error {
	if c.remote.mayExist {
		c.remote.mayExist, c.remote.isPrivate = false, false
		c.leftovers = append(c.leftovers, c.remote.path)
	}
	return c.removeLeftovers(ctx)
}

func (c *client) removeLeftovers(ctx context.Context) error {
	paths := c.leftovers
	c.leftovers = nil
	return c.remove(ctx, paths...)
}
