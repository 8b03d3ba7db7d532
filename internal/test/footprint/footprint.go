// Package footprint measures the memory of a process together with all its
// descendants, for the benchmark and the tests. It needs Linux's /proc.
package footprint

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// Watch waits for a command that has been started, and returns the highest sum of resident sizes that it saw.
func Watch(cmd *exec.Cmd) (peak int64, err error) {
	done := make(chan error)
	go func() { done <- cmd.Wait() }()
	for {
		peak = max(peak, resident(strconv.Itoa(cmd.Process.Pid), ""))
		select {
		case err := <-done:
			return peak, err
		case <-time.After(2 * time.Millisecond):
		}
	}
}

// resident ignores errors: a process may end at any moment.
func resident(pid, parentProgram string) int64 {
	// Between fork and exec a child only shows its parent's memory again.
	program, _ := os.ReadFile("/proc/" + pid + "/cmdline")
	if string(program) == parentProgram {
		return 0
	}
	var size, pages int64
	statm, _ := os.ReadFile("/proc/" + pid + "/statm")
	_, _ = fmt.Sscan(string(statm), &size, &pages)
	total := pages * int64(os.Getpagesize())
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			total += resident(child, string(program))
		}
	}
	return total
}
