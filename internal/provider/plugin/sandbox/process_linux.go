package sandbox

import (
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// findExecutable returns a path to the running program that stays valid if its file is replaced.
func findExecutable() (string, error) { return "/proc/self/exe", nil }

// canIsolate tests whether namespaces can be created, because containers and security modules forbid different steps. No provider
// is involved, so none can weaken the sandbox by failing.
func canIsolate(self string) bool {
	probe := exec.Command(self, probeArgument)
	probe.Env, probe.SysProcAttr = []string{}, newProcessAttributes(true)
	return probe.Run() == nil
}

// newProcessAttributes requests three namespaces if isolated. The user namespace permits the other two, and the PID namespace kills
// everything that a provider started when its supervisor exits.
func newProcessAttributes(isolated bool) *syscall.SysProcAttr {
	if !isolated {
		return newGroupAttributes()
	}
	return &syscall.SysProcAttr{
		Setsid:      true,
		Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWNET | unix.CLONE_NEWPID,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}},
	}
}

// countFailedConnections returns the kernel's count of the connection attempts that bypassed the proxy, in the network namespace
// of pid.
func countFailedConnections(pid string) int {
	// The file has pairs of lines: the names of a protocol's counters, and their values.
	text, _ := os.ReadFile("/proc/" + pid + "/net/snmp")
	lines, failed := strings.Split(string(text), "\n"), 0
	for i := 0; i+1 < len(lines); i += 2 {
		names, counts := strings.Fields(lines[i]), strings.Fields(lines[i+1])
		for j := range min(len(names), len(counts)) {
			if names[j] == "OutNoRoutes" || names[j] == "AttemptFails" || names[j] == "NoPorts" {
				count, _ := strconv.Atoi(counts[j])
				failed += count
			}
		}
	}
	return failed
}

// enableLoopback brings up the only interface of a new network namespace.
func enableLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer func() { _ = unix.Close(socket) }()
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK | unix.IFF_RUNNING)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}
