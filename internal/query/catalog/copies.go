package catalog

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"relstream/internal/base/command"
	"relstream/internal/format/codec"
	"relstream/internal/format/delimited"
)

// An alias is the path by which a job knows our copy of a user's file.
type alias struct{ path, original string }

func (s *store) noteCopy(path, original string) { s.copies = append(s.copies, alias{path, original}) }

// stage writes a temporary local file. In a dry run, producer is the command that would print it.
func (s *store) stage(
	ctx context.Context, original File, name string, content io.Reader, producer string,
) (File, error) {
	dir, err := s.scratch.NewFolder()
	if err != nil {
		return File{}, err
	}
	visible := cmp.Or(strings.TrimLeft(name, "_."), "table")
	file := File{Path: filepath.Join(dir, visible), Staged: true, escaped: original.escaped}
	s.noteCopy(file.Path, label(original.Path))
	if line := producer + " > " + command.ForShell(file.Path); strings.Contains(producer, " | ") {
		s.scratch.AddPipeline(line)
	} else {
		s.scratch.Add(line)
	}
	dst, err := os.Create(file.Path)
	if err != nil {
		return file, err
	}
	defer dst.Close()
	// A read of stdin cannot be interrupted, so it is left behind if the command is stopped.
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

func (s *store) cat(file File) string {
	if s.needsRemote(file) {
		return s.remote.Cat(file)
	}
	return command.ForShell("cat", "--", file.Path)
}

// stageUnreachable copies what a job cannot read in place: a pipe, or a file
// whose name Hadoop ignores. A table with no files gets an empty one, so that it has a mapper.
func (s *store) stageUnreachable(ctx context.Context, t *Table) (err error) {
	if t.files == nil {
		file, err := s.stage(ctx, File{Path: t.Path}, "empty", strings.NewReader(""), "true")
		t.files, t.folder = []File{file}, false
		return err
	}
	for i, file := range t.files {
		if err == nil && (file.stream || hidden(path.Base(file.Path))) {
			t.files[i], err = s.stagePlain(ctx, file, false, "")
			t.folder = false
		}
	}
	return err
}

// decompressors are the commands that do in a dry run what a codec does.
var decompressors = map[codec.Codec]string{
	codec.Gzip: "gzip -dc", codec.Deflate: "pigz -dzc", codec.Bzip2: "bzip2 -dc", codec.Zstd: "zstd -dc",
}

// stagePlain makes a local, decompressed copy of a file. With decode, it is in UTF-8 too.
func (s *store) stagePlain(ctx context.Context, file File, decode bool, encoding string) (File, error) {
	r, err := s.open(ctx, file)
	if err != nil {
		return file, err
	}
	defer r.Close()
	producer, name := s.cat(file), path.Base(label(file.Path))
	c := codec.Of(name)
	if tool := decompressors[c]; tool != "" {
		producer += " | " + tool
	}
	text := delimited.Text{Reader: r}
	if decode {
		if text, err = delimited.Decode(r, encoding, true); err != nil {
			return file, err
		}
	}
	if text.Wide && text.Marked {
		producer += " | iconv -f utf-16 -t utf-8"
	} else if encoding != "" && !text.Marked {
		producer += " | " + command.ForShell("iconv", "-f", encoding, "-t", "utf-8")
	}
	return s.stage(ctx, file, name[:len(name)-len(c)], text, producer)
}

// UseOwnNames makes a message speak of the user's tables instead of our copies of them.
func (c *Catalog) UseOwnNames(err error) error {
	if err == nil {
		return nil
	}
	text := err.Error()
	for _, made := range slices.Backward(c.store.copies) {
		if strings.Contains(text, made.path) {
			qualified := regexp.MustCompile(`[^\s(]*` + regexp.QuoteMeta(strings.ToValidUTF8(made.path, "")))
			text = qualified.ReplaceAllLiteralString(text, made.original)
		}
	}
	if text == err.Error() {
		return err
	}
	return command.WithStatus(command.Status(err), errors.New(text))
}
