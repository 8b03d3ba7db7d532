package engine

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"relstream/internal/base/command"
)

// OutputExists is the error for an output folder that is already there.
func OutputExists(dir string) error {
	err := fmt.Errorf("output folder %s already exists; remove it or name another", dir)
	return command.WithStatus(statusCannotLaunch, err)
}

// pendingDir holds what tasks are still writing.
func (r *runner) pendingDir() string { return filepath.Join(r.Output.Dir, "_temporary") }

// createOutput claims the output folder. Of two jobs that try, mkdir refuses one.
func (r *runner) createOutput() error {
	if err := os.MkdirAll(filepath.Dir(r.Output.Dir), 0o777); err != nil {
		return err
	}
	if err := os.Mkdir(r.Output.Dir, 0o777); errors.Is(err, fs.ErrExist) {
		return OutputExists(r.Output.Dir)
	} else if err != nil {
		return err
	}
	if err := os.Mkdir(r.pendingDir(), 0o777); err != nil {
		return errors.Join(err, os.Remove(r.Output.Dir))
	}
	return nil
}

// promote moves a task's part, and any other file that it left in its output folder, to the job's.
func (t *task) promote() error {
	return filepath.WalkDir(t.outputDir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		final := t.Output.Dir + path[len(t.outputDir):]
		if entry.IsDir() {
			return os.MkdirAll(final, 0o777)
		}
		return os.Rename(path, final)
	})
}

func (r *runner) commitOutput() error {
	if err := removeAll(r.pendingDir()); err != nil || !r.Output.Success {
		return err
	}
	return os.WriteFile(filepath.Join(r.Output.Dir, "_SUCCESS"), nil, 0o666)
}

func (r *runner) abortOutput() error {
	if r.Tidy {
		return removeAll(r.Output.Dir)
	}
	return removeAll(r.pendingDir())
}
