package child

import (
	"bytes"
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// pipeSize lets each side work through a few blocks between context switches.
const pipeSize = 1 << 20

func enlarge(pipe *os.File) {
	_, _ = unix.FcntlInt(pipe.Fd(), unix.F_SETPIPE_SZ, pipeSize) // past the user's quota, the default size will do
}

func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// KillMarked ends the processes that have left their task's process group, as
// timeout and setsid do. They are known by a variable that only this job's tasks were given.
func KillMarked(variable string) {
	entries, _ := os.ReadDir("/proc") // without /proc there is no way to find them
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		env, err := os.ReadFile("/proc/" + entry.Name() + "/environ")
		if err == nil && bytes.Contains(env, []byte(variable+"\x00")) {
			_ = syscall.Kill(pid, syscall.SIGKILL) // it may be gone
		}
	}
}
