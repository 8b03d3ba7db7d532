package child

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"relstream/internal/client/binaries"
)

// Find returns the program's path: in the working folder, then on PATH and, for one of our operators, beside localrun.
func (c *Command) Find() (string, error) {
	name := c.Argv[0]
	if filepath.IsAbs(name) {
		return name, nil
	}
	for _, dir := range append([]string{c.Dir}, filepath.SplitList(os.Getenv("PATH"))...) {
		path := filepath.Join(dir, name)
		if filepath.IsAbs(dir) && isExecutable(path) {
			return path, nil
		}
	}
	if slices.Contains(binaries.Operators, name) {
		return binaries.Local(name)
	}
	return "", fmt.Errorf("cannot run %s: it is not in the task's folder or on PATH%s", name, c.Advice())
}

func (c *Command) start(stdin, stdout, stderr *os.File) (*os.Process, error) {
	path, err := c.Find()
	if err != nil {
		return nil, err
	}
	attributes := &os.ProcAttr{Dir: c.Dir, Env: c.Env, Files: []*os.File{stdin, stdout, stderr}, Sys: ownGroup()}
	argv := append([]string{path}, c.Argv[1:]...)
	process, err := os.StartProcess(path, argv, attributes)
	if errors.Is(err, syscall.ENOEXEC) { // Java hands a script without #! to the shell
		process, err = os.StartProcess("/bin/sh", append([]string{"/bin/sh"}, argv...), attributes)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot run %s: %w%s", c.Argv[0], errors.Unwrap(err), c.Advice())
	}
	return process, nil
}

// Advice names the likely cause of a failure, after a semicolon, if there is one.
func (c *Command) Advice() string {
	for _, arg := range c.Argv {
		if filepath.IsAbs(arg) {
			if advice := scriptAdvice(arg); advice != "" {
				return advice
			}
			continue
		}
		inTask := filepath.Join(c.Dir, arg)
		if advice := scriptAdvice(inTask); advice != "" {
			return advice
		}
		if _, err := os.Stat(inTask); err == nil || !isFile(arg) {
			continue
		}
		if name := filepath.Base(arg); isFile(filepath.Join(c.Dir, name)) {
			return fmt.Sprintf("; %s is shipped under its name alone, so write %s", arg, name)
		}
		return fmt.Sprintf("; %s was not shipped, and a task runs in a folder of its own: add -files %s", arg, arg)
	}
	return ""
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func isExecutable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0
}

func scriptAdvice(path string) string {
	if !isFile(path) {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 256)) // whatever could be read will do
	line, _, _ := bytes.Cut(start, []byte{'\n'})
	interpreter, isScript := strings.CutPrefix(string(line), "#!")
	words := strings.Fields(interpreter)
	switch {
	case !isScript || len(words) == 0:
	case strings.HasSuffix(interpreter, "\r"):
		return fmt.Sprintf("; the #! line of %s ends in CRLF (Windows line endings), "+
			"so the carriage return is taken as part of the interpreter's name: convert it with dos2unix",
			filepath.Base(path))
	case !isFile(words[0]):
		return fmt.Sprintf("; the #! line of %s names %s, which does not exist", filepath.Base(path), words[0])
	}
	return ""
}
