package sandbox

import "syscall"

// newGroupAttributes returns attributes that isolate a process from Ctrl-C.
func newGroupAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// killGroup does nothing: Windows cannot kill a process group.
func killGroup(int) {}
