package main

import (
	"strings"
	"testing"
)

func TestAssignmentIsEchoedOnATerminal(t *testing.T) {
	s := startTerminal(t, newModuleCommand(t))
	expectIn(t, s.Submit("x = 6 * 7", "known> "), "42")
	expectIn(t, s.Submit("locals { y = x + 1 }", "known> "), "local.y = 43")
	expectIn(t, s.Submit(`var.password = upper("hunter2")`, "known> "), "(sensitive value)")
	expectIn(t, s.Submit(":edit", "known> "), "may hold a secret")
	if strings.Contains(s.Output(), "HUNTER") {
		t.Errorf("a secret was echoed: %q", s.Output())
	}
}

func TestEditRunsTheEditedEntry(t *testing.T) {
	cmd := newModuleCommand(t)
	cmd.Env = append(cmd.Env, `VISUAL=sh -c 'case $0 in +*) echo "opened $0 ${1##*/}";; *) text=$(cat "$0"); echo "$text * 2" > "$0";; esac'`)
	s := startTerminal(t, cmd)
	s.Submit("x = 20 + 1", "known> ")
	s.Send(":edit x\r")
	s.Expect("22")
	s.Prompt("known> ")
	s.Send(":edit\r")
	s.Expect("24")
	s.Prompt("known> ")
	expectIn(t, s.Submit(":edit local.greeting", "known> "), "opened +", "main.tf")
}
