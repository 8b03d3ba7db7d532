package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"relstream/internal/binaries"
	"relstream/internal/verb"
)

// architectures are Go's names for the nodes that we can ship to, with uname's.
var architectures = [][2]string{{"amd64", "x86_64"}, {"arm64", "aarch64"}}

// ship returns the files that give the nodes an operator, and how a task calls
// it. If builds for several architectures are installed, all are shipped and
// each node picks its own, so nobody has to say what the cluster is made of.
func (h *install) ship(operator string) (files []verb.Shipped, call string, err error) {
	home, err := binaries.Home()
	if err != nil {
		return nil, "", err
	}
	if h.arch == "native" {
		path, err := binaries.Local(operator)
		return []verb.Shipped{{Path: path, Name: operator}}, operator, err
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
			files = append(files, verb.Shipped{Path: path, Name: operator + "." + arch[1]})
		}
	}
	switch len(files) {
	case 0:
		return nil, "", fmt.Errorf("there is no Linux build of %s in %s; use a release archive, or run GOOS=linux GOARCH=%s go install ./... in the checkout",
			operator, filepath.Join(home, "linux_"+wanted), wanted)
	case 1:
		files[0].Name = operator
		return files, operator, nil
	}
	return files, `sh -c 'exec ./$0.$(uname -m) "$@"' ` + operator, nil
}
