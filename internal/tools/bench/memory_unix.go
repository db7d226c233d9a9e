//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

// readPeakMemory returns a process's peak resident bytes. Linux starts the count at
// the parent's own peak, so this program streams its workloads to disk.
func readPeakMemory(state *os.ProcessState) int64 {
	usage, ok := state.SysUsage().(*syscall.Rusage)
	if !ok {
		return 0
	}
	peak := int64(usage.Maxrss) //nolint:unconvert // it has 32 bits on some systems
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak << 10
}
