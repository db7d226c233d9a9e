package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/hclconsole/hclconsole/internal/provider/plugin/plugintest"
)

var update = flag.Bool("update", false, "rewrite the transcripts in the documentation from the program's output")

// The test binary doubles as hclconsole, and as a fake terraform and tofu.
func TestMain(m *testing.M) {
	plugintest.Main()
	testscript.Main(m, map[string]func(){"hclconsole": main, "terraform": runFakeTerraform, "tofu": runFakeTerraform})
}

// runFakeTerraform responds to `state pull` with the file that PULLED_STATE names, and writes how it was called to the file that CALLS names.
func runFakeTerraform() {
	if calls, err := os.OpenFile(os.Getenv("CALLS"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		_, _ = fmt.Fprintln(calls, filepath.Base(os.Args[0]), strings.Join(os.Args[1:], " "))
	}
	if slices.Contains(os.Args, "workspace") {
		fmt.Print("* default\n  prod\n")
		return
	}
	text, err := os.ReadFile(os.Getenv("PULLED_STATE"))
	if err != nil || !slices.Contains(os.Args, "pull") {
		printError(os.ErrNotExist)
		os.Exit(1)
	}
	fmt.Print(string(text))
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "script"),
		RequireExplicitExec: true,
		UpdateScripts:       *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("XDG_CACHE_HOME", filepath.Join(env.WorkDir, ".cache"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": expectStatus, "install-provider": installProvider, "write-locked": writeLocked, "reencode": reencodeFile,
		},
	})
}

// expectStatus is the script command `status N PROGRAM ARGS...`.
func expectStatus(ts *testscript.TestScript, _ bool, args []string) {
	status := "0"
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		status = strings.TrimPrefix(err.Error(), "exit status ")
	}
	if status != args[0] {
		ts.Fatalf("exit status %s, expected %s", status, args[0])
	}
}

// installProvider is the script command `install-provider`, which stands for terraform init with the provider "tiny".
func installProvider(ts *testscript.TestScript, _ bool, _ []string) {
	_, err := plugintest.Install(ts.MkAbs("."), "tiny", 6)
	ts.Check(err)
}

// newCommand returns a command for hclconsole that is isolated from the user's variables, history and schema cache.
func newCommand(t *testing.T, dir string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command("hclconsole", args...)
	cmd.Dir = dir
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "TF_") || strings.HasPrefix(entry, "NO_COLOR=")
	})
	home := t.TempDir()
	cmd.Env = append(cmd.Env, "HOME="+home, "XDG_STATE_HOME="+home, "XDG_CACHE_HOME="+home)
	return cmd
}
