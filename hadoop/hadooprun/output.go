package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"relstream/internal/client/driver"
	"relstream/internal/format/codec"
	"relstream/internal/format/folder"
	"relstream/internal/query/catalog"
)

// discard has the output of a job that did not succeed removed.
// A folder with _SUCCESS is that of another, which was quicker.
func (r *runner) discard(ctx context.Context, output string) {
	ctx, cancel := forCleanup(ctx)
	defer cancel()
	if output == r.settings.Output {
		if _, err := r.fs(ctx, "-test", "-e", literal(output+"/"+folder.SuccessFile)); err == nil {
			return
		}
	}
	r.leftovers = append(r.leftovers, output)
}

// finish completes the output folder. One that failed its check is described but
// gets no _SUCCESS, so that no verb reads it.
func (r *runner) finish(ctx context.Context, job *driver.Job, failed error) error {
	if errors.Is(failed, driver.ErrRunAgain) || ctx.Err() != nil {
		r.leftovers = append(r.leftovers, job.Output)
		return cmp.Or(context.Cause(ctx), failed)
	}
	files := job.Files()
	if failed == nil {
		files = append(files, folder.File{Name: folder.SuccessFile})
	}
	removed := make(chan error)
	go func() { removed <- r.cleanUp(ctx) }()
	putErr := r.putFiles(ctx, files, job.Output)
	scratchErr := <-removed
	failed = errors.Join(failed, putErr)
	if failed == nil {
		return scratchErr
	}
	// -put goes on after a file that failed, and a site can insist on Hadoop's own _SUCCESS.
	if err := r.remove(ctx, job.Output+"/"+folder.SuccessFile); err != nil {
		return errors.Join(failed, err)
	}
	return errors.Join(fmt.Errorf("%w\n%s is left without _SUCCESS", failed, job.Output), scratchErr)
}

// putFiles writes some files, in order, into a folder. Ctrl-C does not cut it short.
func (r *runner) putFiles(ctx context.Context, files []folder.File, dir string) error {
	ctx, cancel := forCleanup(ctx)
	defer cancel()
	args := []string{"-put", "-f"}
	for _, file := range files {
		local := filepath.Join(r.local.Path, file.Name)
		if err := os.WriteFile(local, file.Content, 0o666); err != nil {
			return err
		}
		args = append(args, local)
	}
	_, err := r.fs(ctx, append(args, literal(dir))...)
	return err
}

// download returns local copies of an output's parts.
func (r *runner) download(ctx context.Context, output string) (parts []string, err error) {
	local := filepath.Join(r.local.Path, path.Base(output))
	if _, err := r.fs(ctx, "-get", output, local); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(local)
	if err != nil {
		return nil, err
	}
	var foreign []catalog.Copy // where the site insists on a codec that only Hadoop has
	for _, entry := range entries {
		part, suffix := filepath.Join(local, entry.Name()), path.Ext(entry.Name())
		if !folder.IsPart(part) {
			continue
		}
		if c := codec.Of(part); suffix != "" && (c == codec.None || !c.Readable()) {
			compressed := catalog.File{Path: part}
			part = strings.TrimSuffix(part, suffix)
			foreign = append(foreign, catalog.Copy{File: compressed, To: part})
		}
		parts = append(parts, part)
	}
	return parts, sideBySide(r.fetchTasks(ctx, "-text", foreign)...)
}
