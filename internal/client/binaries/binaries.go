// Package binaries finds our mappers and reducers.
package binaries

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// Operators are all mappers and reducers.
var Operators = []string{
	"aggregate-map", "invert-map", "join-map", "order-map", "project-map", "query-map", "select-map", "set-map",
	"aggregate-reduce", "invert-reduce", "join-reduce", "order-reduce", "query-reduce", "set-reduce",
}

// Home is the folder of the running program, behind any links.
func Home() (string, error) {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	return filepath.Dir(self), err
}

// Local returns the path of an operator for this machine: beside the running program, or else on PATH.
func Local(name string) (string, error) {
	home, err := Home()
	if err != nil {
		return "", err
	}
	if path, err := exec.LookPath(filepath.Join(home, name)); err == nil {
		return path, nil
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("cannot find %s in %s or on PATH; go install ./... installs all the binaries", name, home)
	}
	return path, nil
}
