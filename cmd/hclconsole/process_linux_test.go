package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/hclconsole/hclconsole/internal/fixture"
	"github.com/hclconsole/hclconsole/internal/provider/plugin/plugintest"
)

// applyUlimit makes cmd, a result of newCommand, run under the shell's ulimit with these arguments.
func applyUlimit(cmd *exec.Cmd, arguments string) *exec.Cmd {
	cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", "ulimit " + arguments + ` && exec "$@"`, "sh"}, cmd.Args...)
	return cmd
}

func expectEntries(t *testing.T, directory string, expectedCount int) {
	t.Helper()
	if entries, err := os.ReadDir(directory); err != nil || len(entries) != expectedCount {
		t.Errorf("%s contains %v (%v), expected %d entries", directory, entries, err, expectedCount)
	}
}

func TestFailedWriteToStandardOutputIsFatal(t *testing.T) {
	directory := t.TempDir()
	fixture.WriteFile(t, filepath.Join(directory, "main.tf"), `output "invalid" { value = [][0] }`)
	fullDevice, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = fullDevice.Close() }()
	for _, arguments := range []string{
		"", "-e 1", "--format json -e 1", "--version", "--help", "help plan", "completion bash", "get",
		"check", "check --format sarif", "check --format github", "check --recursive", "check --write-baseline baseline.json",
		"plan", "plan --format json", "plan --format markdown",
	} {
		var stderr strings.Builder
		cmd := newCommand(t, directory, strings.Fields(arguments)...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader("1\n2\n"), fullDevice, &stderr
		_ = cmd.Run()
		const expected = "Error: cannot write to standard output: no space left on device\n"
		if cmd.ProcessState.ExitCode() != exitFatal || strings.Count(stderr.String(), expected) != 1 {
			t.Errorf("%q: %v, stderr %q", arguments, cmd.ProcessState, &stderr)
		}
	}
}

func TestFailedWriteKeepsBaseline(t *testing.T) {
	directory := t.TempDir()
	fixture.WriteFile(t, filepath.Join(directory, "main.tf"), `output "invalid" { value = [][0] }`)
	const original = `{"hclconsole_baseline": 1, "findings": []}`
	path := filepath.Join(directory, "baseline.json")
	fixture.WriteFile(t, path, original)
	cmd := applyUlimit(newCommand(t, directory, "check", "--write-baseline", path), "-f 0")
	output, _ := cmd.CombinedOutput()
	expectIn(t, string(output), "cannot write the baseline baseline.json: file too large")
	if content, err := os.ReadFile(path); string(content) != original || cmd.ProcessState.ExitCode() != exitFatal {
		t.Errorf("%v, baseline %q (%v)", cmd.ProcessState, content, err)
	}
	expectEntries(t, directory, 2)
}

func TestSignalLeavesNoTemporaryDirectory(t *testing.T) {
	for _, arguments := range []string{"get", "schema", "check --providers"} {
		for _, sig := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
			t.Run(arguments+" "+sig.String(), func(t *testing.T) {
				if signal.Ignored(sig) {
					t.Skip("the child would inherit the signal as ignored")
				}
				directory, binDirectory, cacheDirectory := t.TempDir(), t.TempDir(), t.TempDir()
				tempDirectory, err := os.MkdirTemp("/tmp", "test") //nolint:usetesting // The path must be short enough for a provider's socket.
				if err != nil {
					t.Fatal(err)
				}
				defer func() { _ = os.RemoveAll(tempDirectory) }()
				fixture.WriteFile(t, filepath.Join(directory, "main.tf"), "resource \"tiny_thing\" \"a\" {}\nmodule \"m\" { source = \"git::file:///absent\" }")

				// Both terraform and the provider are a script that reports its start on a named pipe, and then blocks.
				startedPipe, script := filepath.Join(binDirectory, "started"), filepath.Join(binDirectory, "terraform")
				sleepPath, err := exec.LookPath("sleep")
				err = errors.Join(err, syscall.Mkfifo(startedPipe, 0o600),
					os.WriteFile(script, fmt.Appendf(nil, "#!/bin/sh\necho > '%s'\nexec %s 60\n", startedPipe, sleepPath), 0o700))
				_, installErr := plugintest.InstallProgram(directory, "tiny", 6, script)
				cmd := newCommand(t, directory, strings.Fields(arguments)...)
				cmd.Env = append(cmd.Env, "PATH="+binDirectory, "TMPDIR="+tempDirectory, "XDG_CACHE_HOME="+cacheDirectory)
				var stderr strings.Builder
				cmd.Stderr = &stderr
				if err := errors.Join(err, installErr, cmd.Start()); err != nil {
					t.Fatal(err)
				}
				go func() {
					if _, err := os.ReadFile(startedPipe); err == nil {
						_ = cmd.Process.Signal(sig)
					}
				}()
				_ = cmd.Wait()

				if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signal() != sig || strings.Contains(stderr.String(), "Error") {
					t.Errorf("%v, stderr %q", cmd.ProcessState, &stderr)
				}
				expectEntries(t, tempDirectory, 0)
				if arguments == "get" {
					expectEntries(t, filepath.Join(cacheDirectory, "hclconsole", "modules"), 0)
				}
			})
		}
	}
}

func TestClosedPipeDuringGetLeavesNoTemporaryDirectory(t *testing.T) {
	binDirectory, cacheDirectory := t.TempDir(), t.TempDir()
	directory := fixture.Files{"main.tf": `module "fast" { source = "git::file:///fast" }` + "\n" + `module "slow" { source = "git::file:///slow" }`}.Extract(t)
	// This terraform completes the fast download once the slow one has started, which then blocks.
	startedPipe := filepath.Join(binDirectory, "started")
	script := fmt.Sprintf(`#!/bin/sh
cd "${1#-chdir=}" || exit
if grep -q slow main.tf; then echo > '%[1]s'; exec sleep 60; fi
cat '%[1]s'
mkdir -p .terraform/modules/m
echo '- m in .terraform/modules/m'
`, startedPipe)
	reader, writer, err := os.Pipe()
	err = errors.Join(err, reader.Close(), syscall.Mkfifo(startedPipe, 0o600), os.WriteFile(filepath.Join(binDirectory, "terraform"), []byte(script), 0o700))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = writer.Close() }()
	var stderr strings.Builder
	cmd := newCommand(t, directory, "get")
	cmd.Env = append(cmd.Env, "PATH="+binDirectory+":"+os.Getenv("PATH"), "XDG_CACHE_HOME="+cacheDirectory)
	cmd.Stdout, cmd.Stderr = writer, &stderr
	_ = cmd.Run()

	if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signal() != syscall.SIGPIPE || stderr.Len() > 0 {
		t.Errorf("%v, stderr %q", cmd.ProcessState, &stderr)
	}
	// Only the entry of the fast download remains.
	expectEntries(t, filepath.Join(cacheDirectory, "hclconsole", "modules"), 1)
}

func TestLoadingRespectsMemoryLimit(t *testing.T) {
	if isRaceDetectorEnabled() {
		t.Skip("the race detector needs more address space than ulimit -v allows")
	}
	writeLocals := func(directory string, fileCount, localCount int) {
		for fileIndex := range fileCount {
			var source strings.Builder
			for index := range localCount {
				fmt.Fprintf(&source, "a%d_%d = 1\n", fileIndex, index)
			}
			fixture.WriteFile(t, filepath.Join(directory, fmt.Sprintf("%d.tf", fileIndex)), "locals {\n"+source.String()+"}\n")
		}
	}
	oneFile, manyFiles, small := t.TempDir(), t.TempDir(), t.TempDir()
	writeLocals(oneFile, 1, 450_000)
	writeLocals(manyFiles, 60, 20_000)
	writeLocals(small, 1, 1)
	for name, testCase := range map[string]struct {
		arguments []string
		expected  string
	}{
		"one file":          {[]string{"check", oneFile}, "the source size limit"},
		"many files":        {[]string{"check", manyFiles}, "the memory limit"},
		"many root modules": {[]string{"check", manyFiles, small}, "Errors found in 1 of 2 root modules"},
		"piped state":       {[]string{"check", "--state", "/dev/stdin", small}, "the memory limit"},
	} {
		t.Run(name, func(t *testing.T) {
			cmd := applyUlimit(newCommand(t, small, testCase.arguments...), "-v 2000000")
			// More threads parse more files at the same time, whatever the machine.
			cmd.Env = append(cmd.Env, "GOMAXPROCS=8")
			cmd.Stdin = io.LimitReader(spaceReader{}, 400<<20)
			output, _ := cmd.CombinedOutput()
			expectIn(t, string(output), "Limit exceeded", testCase.expected)
			if cmd.ProcessState.ExitCode() != exitFailed {
				t.Error(cmd.ProcessState)
			}
		})
	}
}

// spaceReader is an endless stream of spaces.
type spaceReader struct{}

func (spaceReader) Read(buffer []byte) (int, error) {
	for index := range buffer {
		buffer[index] = ' '
	}
	return len(buffer), nil
}
