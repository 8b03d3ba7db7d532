package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"relstream/internal/base/snapshot"
	"relstream/internal/format/codec"
	"relstream/internal/format/pack"
	"relstream/internal/query/catalog"
)

// printAction is the action of hadoop fs that prints a file. -text is only for
// the codecs that we lack, as it also takes text that starts with Obj or SEQ for a binary format.
func printAction(name string) string {
	if codec.Of(name).Readable() {
		return "-cat"
	}
	return "-text"
}

// fileArg is how hadoop fs is told of a file.
func fileArg(file catalog.File) string {
	if file.Remote {
		return literal(file.Path)
	}
	absolute, _ := filepath.Abs(file.Path) // if there is no working folder, Hadoop will say that the file is absent
	return localFile(absolute)
}

// Open implements catalog.Remote.
func (c *client) Open(ctx context.Context, file catalog.File) (io.ReadCloser, error) {
	return c.startFS(ctx, printAction(file.Path), fileArg(file))
}

// Cat implements catalog.Remote.
func (c *client) Cat(file catalog.File) string {
	return c.fsLine(printAction(file.Path), fileArg(file))
}

// Fetch implements catalog.Remote. A command prints many files, with the marker file between them.
func (c *client) Fetch(ctx context.Context, copies []catalog.Copy) error {
	byAction := map[string][]catalog.Copy{}
	for _, one := range copies {
		action := printAction(one.Path)
		byAction[action] = append(byAction[action], one)
	}
	var tasks []func() error
	for action, copies := range byAction {
		tasks = append(tasks, c.fetchTasks(ctx, action, copies)...)
	}
	return sideBySide(tasks...)
}

// Limits on a command line, below those of Linux and macOS.
const (
	longestArg  = 100 << 10
	longestArgs = 768 << 10
)

// A source is one argument of a command, and the copies to which its output goes, in order.
type source struct {
	arg    string
	copies []catalog.Copy
}

// fetchTasks returns as few commands as will do. Only a command's last file can be left unfinished.
func (c *client) fetchTasks(ctx context.Context, action string, copies []catalog.Copy) (tasks []func() error) {
	var commands [][]source
	size := longestArgs
	for _, whole := range wholeSources(copies, action == "-cat") {
		size += len(whole.arg) + len(c.marker)
		if size > longestArgs {
			commands, size = append(commands, nil), len(whole.arg)
		}
		commands[len(commands)-1] = append(commands[len(commands)-1], whole)
	}
	starts := slices.DeleteFunc(slices.Clone(copies), func(one catalog.Copy) bool { return one.Limit == 0 })
	for i, start := range starts {
		if i == len(commands) {
			commands = append(commands, nil)
		}
		commands[i] = append(commands[i], source{fileArg(start.File), []catalog.Copy{start}})
	}
	for _, sources := range commands {
		tasks = append(tasks, func() error { return c.fetchSources(ctx, action, sources) })
	}
	return tasks
}

// plainPath matches the paths that need no escapes, and that Hadoop sorts as we do.
var plainPath = regexp.MustCompile(`^\w[\w./:=+@-]*$|^/[\w./=+@-]*$`)

// wholeSources returns a source for each whole file. If they are many and their sizes
// tell where each ends, those of a folder share a pattern, so that one command line can hold them.
func wholeSources(copies []catalog.Copy, sizesAreKnown bool) (sources []source) {
	const many = 200
	copies = slices.DeleteFunc(slices.Clone(copies), func(one catalog.Copy) bool { return one.Limit != 0 })
	slices.SortFunc(copies, func(a, b catalog.Copy) int { return strings.Compare(a.Path, b.Path) })
	mayShare := sizesAreKnown && len(copies) > many
	for len(copies) > 0 {
		folder := strings.TrimSuffix(copies[0].Path, copies[0].Below)
		var names []string
		for size := 0; mayShare && len(names) < len(copies) && size < longestArg; {
			next := copies[len(names)]
			if !next.Remote || next.Below == "" || next.Path != folder+next.Below || !plainPath.MatchString(next.Path) {
				break
			}
			// With a slash in the braces, Hadoop looks each name up instead of matching it against all.
			names, size = append(names, "./"+next.Below), size+len("./,")+len(next.Below)
		}
		own := source{fileArg(copies[0].File), copies[:1]}
		if len(names) > 1 {
			own = source{folder + "{" + strings.Join(names, ",") + "}", copies[:len(names)]}
		}
		sources, copies = append(sources, own), copies[len(own.copies):]
	}
	return sources
}

func (c *client) fetchSources(ctx context.Context, action string, sources []source) error {
	args := []string{action}
	for _, s := range sources {
		args = append(args, localFile(c.marker), s.arg)
	}
	out, err := c.startFS(ctx, args...)
	if err != nil {
		return err
	}
	defer out.Close()
	printed := pack.NewReader(out, pack.Marker(c.local.Marker))
	for _, s := range sources {
		if _, err := printed.Next(); errors.Is(err, io.EOF) {
			return out.failure("its output is cut short")
		} else if err != nil {
			return err
		}
		if err := s.receive(printed); err != nil {
			return err
		}
	}
	return out.complaint()
}

// receive writes a source's output into its copies.
func (s source) receive(output io.Reader) error {
	if only := s.copies[0]; len(s.copies) == 1 {
		if only.Limit > 0 {
			output = io.LimitReader(output, only.Limit)
		}
		_, err := save(only.To, output)
		return err
	}
	var missing int64
	for _, one := range s.copies {
		n, err := save(one.To, io.LimitReader(output, one.Size))
		missing += one.Size - n
		if err != nil {
			return err
		}
	}
	surplus, err := io.Copy(io.Discard, output)
	if err == nil && missing+surplus > 0 {
		return snapshot.Changed(fmt.Sprintf("%s, or a file after it,", s.copies[0].Path), "changed")
	}
	return err
}

func save(path string, content io.Reader) (int64, error) {
	file, err := os.Create(path)
	if err != nil {
		return 0, err
	}
	n, err := io.Copy(file, content)
	return n, cmp.Or(err, file.Close())
}
