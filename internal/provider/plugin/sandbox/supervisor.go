package sandbox

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
)

// Main returns immediately, unless this process was started as a supervisor: then it supervises the provider and exits. A program
// or test that starts providers must call it first.
func Main() {
	if !isSupervisor() {
		return
	}
	var err error
	if os.Args[1] == probeArgument {
		err = enableLoopback()
	} else {
		err = superviseProvider(os.Args[2], os.Args[3], os.Args[4] == "true")
	}
	if err != nil {
		// If the caller has exited, this write may kill the process. Cleanup is complete by then.
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func isSupervisor() bool {
	return len(os.Args) == 2 && os.Args[1] == probeArgument || len(os.Args) == 5 && os.Args[1] == superviseArgument
}

// superviseProvider runs the provider until it or the caller exits.
func superviseProvider(binary, dir string, isolated bool) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// A mistaken argument must not remove a directory that is in use.
	if entries, err := os.ReadDir(dir); err != nil || len(entries) > 0 {
		return fmt.Errorf("%s is not an empty directory", dir)
	}
	defer func() {
		// Windows does not remove a working directory.
		_ = os.Chdir(filepath.Dir(dir))
		_ = os.RemoveAll(dir)
	}()
	if isolated {
		if err := enableLoopback(); err != nil {
			return err
		}
	}
	proxy, err := startProxy(dir)
	if err != nil {
		return err
	}
	defer proxy.close()

	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		stop()
	}()
	provider := exec.CommandContext(ctx, binary)
	provider.Stdout, provider.Stderr = os.Stdout, os.Stderr
	provider.Env = append(os.Environ(), proxy.environment()...)
	provider.SysProcAttr = newProcessAttributes(false)
	if err := provider.Start(); err != nil {
		return err
	}
	defer killGroup(provider.Process.Pid)
	return provider.Wait()
}
