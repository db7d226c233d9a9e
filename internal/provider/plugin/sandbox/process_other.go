//go:build !linux

package sandbox

import (
	"errors"
	"os"
	"syscall"
)

func findExecutable() (string, error) { return os.Executable() }

func canIsolate(string) bool { return false }

func newProcessAttributes(bool) *syscall.SysProcAttr { return newGroupAttributes() }

func countFailedConnections(string) int { return 0 }

func enableLoopback() error { return errors.ErrUnsupported }
