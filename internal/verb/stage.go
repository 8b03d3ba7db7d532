package verb

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"relstream/internal/codec"
	"relstream/internal/command"
	"relstream/internal/table"
)

// stage writes a temporary local file. In a dry run, producer is the command that would print it.
func (s *Session) stage(ctx context.Context, original File, name string, content io.Reader, producer string) (File, error) {
	s.staged++
	dir, err := filepath.Abs(filepath.Join(s.Scratch, "input-"+strconv.Itoa(s.staged)))
	if err != nil {
		return File{}, err
	}
	file := File{Path: filepath.Join(dir, cmp.Or(strings.TrimLeft(name, "_."), "table")), Staged: true}
	s.copies = append(s.copies, [2]string{file.Path, label(original.Path)})
	if s.staged == 1 {
		s.Before = append(s.Before, command.ForShell("mkdir", "-m", "700", filepath.Dir(dir)))
		s.After = append(s.After, command.ForShell("rm", "-r", filepath.Dir(dir)))
	}
	s.Before = append(s.Before, command.ForShell("mkdir", dir)+" && "+producer+" > "+command.ForShell(file.Path))
	if err := os.Mkdir(dir, 0o700); err != nil {
		return file, err
	}
	dst, err := os.Create(file.Path)
	if err != nil {
		return file, err
	}
	defer dst.Close()
	// A read of stdin cannot be interrupted, so it is left behind if the session ends.
	var size int64
	done := make(chan error, 1)
	go func() {
		var err error
		size, err = io.Copy(dst, content)
		done <- cmp.Or(err, dst.Close())
	}()
	select {
	case err = <-done:
		file.Size = size
		return file, err
	case <-ctx.Done():
		return file, context.Cause(ctx)
	}
}

func (s *Session) cat(file File) string {
	if file.Remote {
		return s.runner.Remote().Cat(file.Path)
	}
	return command.ForShell("cat", "--", file.Path)
}

// stageCopy makes a local copy of a file as it is stored.
func (s *Session) stageCopy(ctx context.Context, file File) (File, error) {
	raw, err := s.openRaw(ctx, file)
	if err != nil {
		return file, err
	}
	defer raw.Close()
	name := path.Base(file.Path)
	if name == "-" {
		name = "stdin"
	} else if file.Remote && !codec.Of(name).Readable() {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return s.stage(ctx, file, name, raw, s.cat(file))
}

// stageUnreachable copies what a job cannot read in place: a pipe, or a file
// whose name Hadoop ignores. A table with no files gets an empty one, so that it has a mapper.
func (s *Session) stageUnreachable(ctx context.Context, t *Table) (err error) {
	if t.files == nil {
		file, err := s.stage(ctx, File{Path: t.path}, "empty", strings.NewReader(""), "true")
		t.files, t.folder = []File{file}, false
		return err
	}
	for i, file := range t.files {
		if err == nil && (file.stream || hidden(path.Base(file.Path))) {
			t.files[i], err = s.stageCopy(ctx, file)
			t.folder = false
		}
	}
	return err
}

// stageDecoded replaces a table's files with copies in UTF-8.
func (s *Session) stageDecoded(ctx context.Context, t *Table, encoding string) error {
	t.folder = false
	for i, file := range t.files {
		r, err := s.open(ctx, file)
		if err != nil {
			return err
		}
		text, err := table.Decode(r, encoding, true)
		if err == nil {
			producer, name := s.cat(file), path.Base(file.Path)
			if c := codec.Of(name); c != codec.None {
				producer += " | " + cmp.Or(map[codec.Codec]string{codec.Bzip2: "bzip2", codec.Zstd: "zstd"}[c], "gzip") + " -dc"
				name = name[:len(name)-len(c)]
			}
			if text.Wide && text.Marked {
				producer += " | iconv -f utf-16 -t utf-8"
			} else if encoding != "" && !text.Marked {
				producer += " | " + command.ForShell("iconv", "-f", encoding, "-t", "utf-8")
			}
			t.files[i], err = s.stage(ctx, file, name, text, producer)
		}
		if err := cmp.Or(err, r.Close()); err != nil {
			return err
		}
	}
	return nil
}

// useOwnNames makes a message speak of the user's tables instead of our copies of them.
func (s *Session) useOwnNames(err error) error {
	text := err.Error()
	for _, pair := range slices.Backward(s.copies) {
		text = strings.ReplaceAll(text, pair[0], pair[1])
	}
	if text == err.Error() {
		return err
	}
	return errors.New(text)
}
