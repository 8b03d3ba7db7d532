package main

import "syscall"

// ownGroup also ends a command if we are killed, or it could submit a job whose id nobody is told.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
}
