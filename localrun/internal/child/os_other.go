//go:build !linux

package child

import (
	"os"
	"syscall"
)

func enlarge(*os.File) {}

func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// KillMarked does nothing here: there is no cheap way to read another process's environment.
func KillMarked(string) {}
