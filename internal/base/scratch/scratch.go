// Package scratch is a runner's private local folder. It also keeps the shell
// script that would do the same work, for a dry run to print.
package scratch

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"

	"relstream/internal/base/command"
)

// A Folder holds temporary files until it is removed.
type Folder struct {
	// Path is absolute.
	Path string
	// Marker is random letters, which no file has.
	Marker string
	Script

	names    int
	inScript bool
}

// New makes a Folder.
func New() (*Folder, error) {
	temp, err := filepath.Abs(os.TempDir())
	if err != nil {
		return nil, err
	}
	path, err := os.MkdirTemp(temp, "relstream-")
	return &Folder{Path: path, Marker: "relstream-" + rand.Text()}, err
}

// Remove removes the folder and all that is in it.
func (f *Folder) Remove() error { return os.RemoveAll(f.Path) }

// NewName returns a file name that no other run is using. In local mode, Hadoop
// links shipped files into the user's folder, where a file of the same name would take their place.
func (f *Folder) NewName(what string) string {
	return filepath.Base(f.Path) + "-" + f.numbered(what)
}

func (f *Folder) numbered(what string) string {
	f.names++
	return fmt.Sprintf("%s-%05d", what, f.names)
}

// NewPath returns a free path in the folder, which the script may use too.
func (f *Folder) NewPath(what string) string {
	if !f.inScript {
		f.inScript = true
		f.Add(command.ForShell("mkdir", "-m", "700", f.Path))
		f.AtExit(command.ForShell("rm", "-r", f.Path))
	}
	return filepath.Join(f.Path, f.numbered(what))
}

// NewFolder makes a folder in the folder.
func (f *Folder) NewFolder() (string, error) {
	dir := f.NewPath("files")
	return dir, f.Mkdir(dir)
}

// Mkdir makes a folder within one that NewFolder has made.
func (f *Folder) Mkdir(dir string) error {
	f.Add(command.ForShell("mkdir", dir))
	return os.Mkdir(dir, 0o700)
}

// Link makes a link to a local file.
func (f *Folder) Link(file, link string) error {
	target, err := filepath.Abs(file)
	if err != nil {
		return err
	}
	f.Add(command.ForShell("ln", "-s", target, link))
	return os.Symlink(target, link)
}

// Write makes a file of some lines, none of which is endOfFile, and returns its path.
func (f *Folder) Write(what, lines string) (string, error) {
	path := f.NewPath(what)
	f.addFile(path, lines)
	return path, os.WriteFile(path, []byte(lines), 0o600)
}
