//go:build unix

package sandbox

import "syscall"

// newGroupAttributes returns attributes that isolate a process from the terminal's signals.
func newGroupAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// killGroup kills the processes that a provider has started.
func killGroup(leader int) { _ = syscall.Kill(-leader, syscall.SIGKILL) }
