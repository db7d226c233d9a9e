package main

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hclconsole/hclconsole/internal/fixture"
	"github.com/hclconsole/hclconsole/internal/terminal/ptytest"
)

const terminalModule = `
variable "password" {
  sensitive = true
  default   = ""
}
resource "terraform_data" "db" { count = 1 }
locals {
  greeting = "hello"
  big      = range(1000)
}
`

func newModuleCommand(t *testing.T, args ...string) *exec.Cmd {
	dir := t.TempDir()
	fixture.WriteFile(t, filepath.Join(dir, "main.tf"), terminalModule)
	return newCommand(t, dir, args...)
}

func startTerminal(t *testing.T, cmd *exec.Cmd) *ptytest.Session {
	t.Helper()
	session := ptytest.Start(t, cmd)
	session.Prompt("known> ")
	return session
}

func expectIn(t *testing.T, output string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(output, part) {
			t.Errorf("no %q in:\n%s", part, output)
		}
	}
}

func TestModeAndScopeInThePrompt(t *testing.T) {
	s := startTerminal(t, newModuleCommand(t))
	expectIn(t, s.Submit("terraform_data.db[0].id", "known> "), "(unknown: missing)")
	s.Submit(":mode plan", "plan> ")
	expectIn(t, s.Submit("terraform_data.db[0].id", "plan> "), "(known after apply)")
	s.Submit(":cd terraform_data.db[0]", "plan terraform_data.db[0]> ")
	s.Send(ptytest.CtrlD)
	if status := s.Wait(); status != 0 {
		t.Errorf("exit status %d", status)
	}
}

func TestColour(t *testing.T) {
	const green = "\x1b[32m"
	for environment, expected := range map[string]bool{"NO_COLOR=": true, "NO_COLOR=1": false} {
		cmd := newModuleCommand(t)
		cmd.Env = append(cmd.Env, environment)
		s := startTerminal(t, cmd)
		s.Submit(`upper("a")`, "known> ")
		// The first is the input, and the second the value.
		if strings.Contains(s.Output(), green+"a") != expected || strings.Contains(s.Output(), green+`"A"`) != expected {
			t.Errorf("with %s: %q", environment, s.Output())
		}
	}
}

func TestCompletionInsideALine(t *testing.T) {
	s := startTerminal(t, newModuleCommand(t))
	expectIn(t, s.Submit("upper(local.gr)"+ptytest.Left+ptytest.Tab, "known> "), `"HELLO"`)
}

func TestPasteWithTabs(t *testing.T) {
	s := startTerminal(t, newModuleCommand(t))
	expectIn(t, s.Submit(ptytest.Paste("join(\"+\", [\n\t\"a\",\n\tlocal.greeting,\n])\n6 * 7"), "known> "), `"a+hello"`, "42")
}

func TestHistoryKeepsEntriesButNoSecrets(t *testing.T) {
	first := newModuleCommand(t)
	s := startTerminal(t, first)
	s.Submit("sum(["+ptytest.Enter+"40, 2])", "known> ")
	s.Submit(`:set var.password = "hunter2"`, "known> ")
	s.Submit(`:sett var.password = "hunter4"`, "known> ")
	s.Submit(`x = sensitive("hunter3")`, "known> ")
	s.Send(ptytest.CtrlD)
	s.Wait()

	second := newCommand(t, first.Dir)
	second.Env = first.Env
	s = startTerminal(t, second)
	expectIn(t, s.Submit(ptytest.Up, "known> "), "42")
	expectIn(t, s.Submit(ptytest.CtrlR+"40,", "known> "), "42")
	if strings.Contains(s.Output(), "hunter") {
		t.Errorf("a secret was recalled: %q", s.Output())
	}
}

func TestEditsAreReloaded(t *testing.T) {
	cmd := newModuleCommand(t)
	s := startTerminal(t, cmd)
	s.Submit(":mode plan", "plan> ")
	s.Submit(":set local.big = 5", "plan> ")
	const query = `"${local.greeting} ${local.big}"`

	fixture.WriteFile(t, filepath.Join(cmd.Dir, "main.tf"), strings.Replace(terminalModule, "hello", "goodbye", 1))
	expectIn(t, s.Submit(query, "plan> "), "reloaded: main.tf changed", `"goodbye 5"`)
	fixture.WriteFile(t, filepath.Join(cmd.Dir, "more.tf"), "locals {")
	expectIn(t, s.Submit(query, "plan> "), "on more.tf line 1", `"goodbye 5"`)
	fixture.WriteFile(t, filepath.Join(cmd.Dir, "terraform.tfstate"), "{")
	expectIn(t, s.Submit(query, "plan> "), "cannot be loaded", `"goodbye 5"`)

	// Neither the invalid state nor the invalid file blocks later reloads, including those of templates.
	fixture.WriteFile(t, filepath.Join(cmd.Dir, "t.tftpl"), "one")
	fixture.WriteFile(t, filepath.Join(cmd.Dir, "main.tf"), terminalModule+`locals { page = templatefile("t.tftpl", {}) }`)
	expectIn(t, s.Submit("local.page", "plan> "), "cannot be loaded", `"one"`)
	fixture.WriteFile(t, filepath.Join(cmd.Dir, "t.tftpl"), "another")
	expectIn(t, s.Submit("local.page", "plan> "), "reloaded: t.tftpl changed", `"another"`)
}

func TestCtrlCCancelsWithoutCorruptingResults(t *testing.T) {
	cmd := newModuleCommand(t)
	// Cancelled, can() would give false; that must not be cached.
	fixture.WriteFile(t, filepath.Join(cmd.Dir, "slow.tf"),
		`locals { slow = can([for i in range(1000) : bcrypt("a", fileexists("fast") ? 4 : 14) if i < 50 || !fileexists("fast")]) }`)
	s := startTerminal(t, cmd)
	s.Send("local.slow" + ptytest.Enter)
	s.Expect("Ctrl-C stops it")
	s.Send(ptytest.CtrlC)
	expectIn(t, s.Prompt("known> "), "interrupted")
	fixture.WriteFile(t, filepath.Join(cmd.Dir, "fast"), "")
	expectIn(t, s.Submit("local.slow", "known> "), "true\n")
}

func TestHugeValuesFoldOnlyOnATerminal(t *testing.T) {
	cmd := newModuleCommand(t)
	cmd.Env = append(cmd.Env, "PAGER=")
	s := startTerminal(t, cmd)
	folded := s.Submit("local.big", "known> ")
	if expectIn(t, folded, "more elements", "(:all", "length 1000"); strings.Contains(folded, "999,") {
		t.Error("the value was not folded")
	}
	expectIn(t, s.Submit(":all", "known> "), "  999,")
	piped, err := newModuleCommand(t, "-e", "local.big").Output()
	if expectIn(t, string(piped), "  999,"); err != nil {
		t.Error(err)
	}
}

func TestWatchKeepsTheEntryBeingTyped(t *testing.T) {
	cmd := newModuleCommand(t)
	s := startTerminal(t, cmd)
	expectIn(t, s.Submit(":watch local.greeting", "known> "), `"hello"`)
	s.Send("40 + ")
	fixture.WriteFile(t, filepath.Join(cmd.Dir, "main.tf"), strings.Replace(terminalModule, "hello", "good evening", 1))
	s.Expect(`"good evening"`)
	s.Send("2\r")
	s.Expect("42")
}
