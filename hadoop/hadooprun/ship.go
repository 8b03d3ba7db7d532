package main

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"relstream/internal/client/binaries"
	"relstream/internal/query/catalog"
)

// architectures are Go's names for the nodes that we can ship to, with uname's.
var architectures = [][2]string{{"amd64", "x86_64"}, {"arm64", "aarch64"}}

// ship returns the files that give the nodes an operator, and how a task calls
// it. If builds for several architectures are installed, all are shipped and
// each node picks its own, so nobody has to say what the cluster is made of.
func (h *install) ship(operator string) (files []catalog.Shipped, call string, err error) {
	home, err := binaries.Home()
	if err != nil {
		return nil, "", err
	}
	if h.arch == "native" {
		path, err := binaries.Local(operator)
		return []catalog.Shipped{{Path: path, Name: operator}}, operator, err
	}
	wanted := "amd64"
	for _, arch := range architectures {
		if h.arch != "" && h.arch != arch[0] {
			continue
		} else if h.arch != "" {
			wanted = h.arch
		}
		path := filepath.Join(home, "linux_"+arch[0], operator) // where go install puts a cross build
		if runtime.GOOS == "linux" && runtime.GOARCH == arch[0] {
			if path, err = binaries.Local(operator); err != nil {
				return nil, "", err
			}
		}
		if _, err := os.Stat(path); err == nil {
			files = append(files, catalog.Shipped{Path: path, Name: operator + "." + arch[1]})
		}
	}
	switch len(files) {
	case 0:
		return nil, "", fmt.Errorf("there is no Linux build of %s in %s; "+
			"use a release archive, or run GOOS=linux GOARCH=%s go install ./... in the checkout",
			operator, filepath.Join(home, "linux_"+wanted), wanted)
	case 1:
		files[0].Name = operator
		return files, operator, nil
	}
	return files, `sh -c 'exec ./$0.$(uname -m) "$@"' ` + operator, nil
}

// A shipper makes the entries of one -files or -archives safe to send.
type shipper struct {
	*client
	baseNames map[string]bool
}

func (c *client) newShipper() *shipper { return &shipper{c, map[string]bool{}} }

// makeSafe returns a file, or a link to it where Hadoop would get it wrong. Hadoop copies all
// files into one folder by their base names, whatever they are to be called, and it decodes odd paths unevenly.
func (s *shipper) makeSafe(file catalog.Shipped) (catalog.Shipped, error) {
	base, isOdd := filepath.Base(file.Path), unplain.MatchString(strings.ReplaceAll(file.Path, "/", ""))
	if !s.baseNames[base] && !isOdd {
		s.baseNames[base] = true
		return file, nil
	}
	link := s.local.NewPath("link") + "-" + plainName(base) // an archive is known by its suffix
	return catalog.Shipped{Path: link, Name: file.Name}, s.local.Link(file.Path, link)
}

//go:embed task.sh
var taskScript string

// A watch is what a job needs for its failed tasks to leave notes.
type watch struct {
	script   catalog.Shipped
	prefix   string // of each command
	property string // that says where the notes go
}

func (s *submission) watchTasks() (watch, error) {
	path, err := s.local.Write("task", taskScript)
	script := catalog.Shipped{Path: path, Name: s.local.NewName("task")}
	s.notes = s.newRemotePath("failures")
	return watch{script, "sh " + script.Name + " ", "relstream.failures=" + s.notes}, err
}
