// Package sandbox runs a provider with an empty environment and no network, and ensures that neither the process nor its
// directory outlives the caller.
//
// The provider is a child of a supervisor process: a second process of the caller's own program, which must therefore call Main.
// The supervisor has two purposes. Only a process inside a network namespace can listen there, and only a process that survives
// the caller's crash can clean up after it. It detects the caller's exit, whatever the cause, when its standard input closes.
package sandbox

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"time"
)

// The supervisor's first argument, and the files that it writes for the caller.
const (
	superviseArgument = "--supervise-provider"
	probeArgument     = "--probe-namespace"
	addressFile       = "address"
	attemptsFile      = "attempts"
)

// shutdownTimeout is how long a supervisor has to stop its provider before it is killed itself.
const shutdownTimeout = 5 * time.Second

// Process is a provider and its supervisor. It implements go-plugin's runner.Runner.
type Process struct {
	binary, dir    string
	isolated       bool
	supervisor     *exec.Cmd
	stdin          io.Closer
	stdout, stderr io.ReadCloser
	id             atomic.Int64
}

// New prepares to run binary with env as its whole environment. dir must be empty and private; it becomes the provider's home,
// and is removed on exit. The provider starts in workDir, or in dir if workDir is "".
func New(binary, dir, workDir string, env []string) (*Process, error) {
	if isSupervisor() {
		return nil, errors.New("this program does not call sandbox.Main")
	}
	self, err := findExecutable()
	if err != nil {
		return nil, err
	}
	binary, err = filepath.Abs(binary)
	if err != nil {
		return nil, err
	}
	dir, err = filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	p := &Process{binary: binary, dir: dir, isolated: canIsolate(self)}
	p.supervisor = exec.Command(self, superviseArgument, binary, dir, strconv.FormatBool(p.isolated))
	p.supervisor.Env = append([]string{"HOME=" + dir, "USERPROFILE=" + dir, "TMPDIR=" + dir, "TMP=" + dir}, env...)
	p.supervisor.Dir = cmp.Or(workDir, dir)
	p.supervisor.SysProcAttr = newProcessAttributes(p.isolated)
	var errs [3]error
	p.stdin, errs[0] = p.supervisor.StdinPipe()
	p.stdout, errs[1] = p.supervisor.StdoutPipe()
	p.stderr, errs[2] = p.supervisor.StderrPipe()
	return p, errors.Join(errs[:]...)
}

// TempDir returns the parent for a provider's directory. A socket path is limited to about 100 bytes, and a provider that cannot
// create its socket exits silently.
func TempDir() string {
	const maxLength = 50
	if dir := os.TempDir(); len(dir) <= maxLength || filepath.Separator != '/' {
		return dir
	}
	return "/tmp"
}

// Isolated reports whether the provider has a network namespace of its own.
func (p *Process) Isolated() bool { return p.isolated }

// Attempts returns the number of the provider's network attempts so far. The supervisor records an attempt before it rejects it,
// so the count includes every attempt that precedes a response.
func (p *Process) Attempts() int {
	attempts := 0
	if info, err := os.Stat(filepath.Join(p.dir, attemptsFile)); err == nil {
		attempts = int(info.Size())
	}
	if p.isolated {
		attempts += countFailedConnections(p.ID())
	}
	return attempts
}

// TokenURL returns the URL from which the running provider can get a placeholder Azure token.
func (p *Process) TokenURL() (string, error) {
	address, err := os.ReadFile(filepath.Join(p.dir, addressFile))
	return "http://" + string(address) + tokenPath, err
}

// Start starts the supervisor, which starts the provider.
func (p *Process) Start(context.Context) error {
	if err := p.supervisor.Start(); err != nil {
		return err
	}
	p.id.Store(int64(p.supervisor.Process.Pid))
	return nil
}

// Wait returns when the provider has exited and its directory is removed.
func (p *Process) Wait(context.Context) error {
	return errors.Join(p.supervisor.Wait(), os.RemoveAll(p.dir))
}

// Kill requests termination of the provider, and does not wait for it.
func (p *Process) Kill(context.Context) error {
	if p.id.Load() != 0 {
		time.AfterFunc(shutdownTimeout, func() { _ = p.supervisor.Process.Kill() })
	}
	return p.stdin.Close()
}

// Stdout carries the provider's handshake.
func (p *Process) Stdout() io.ReadCloser { return p.stdout }

// Stderr carries the provider's log and panics.
func (p *Process) Stderr() io.ReadCloser { return p.stderr }

// Name returns the path of the provider.
func (p *Process) Name() string { return p.binary }

// ID returns the supervisor's process ID, or "" before Start.
func (p *Process) ID() string {
	if id := p.id.Load(); id != 0 {
		return strconv.FormatInt(id, 10)
	}
	return ""
}

// Diagnose adds nothing to go-plugin's error for a failed start.
func (*Process) Diagnose(context.Context) string { return "" }

// PluginToHost changes nothing: a Unix socket works across network namespaces.
func (*Process) PluginToHost(network, address string) (string, string, error) {
	return network, address, nil
}

// HostToPlugin changes nothing.
func (*Process) HostToPlugin(network, address string) (string, string, error) {
	return network, address, nil
}
