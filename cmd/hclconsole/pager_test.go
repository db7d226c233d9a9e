//go:build unix

package main

import (
	"strings"
	"testing"
)

func TestAllUsesThePagerOnlyOnOverflow(t *testing.T) {
	cmd := newModuleCommand(t)
	cmd.Env = append(cmd.Env, "PAGER=sed s/^/paged:/")
	s := startTerminal(t, cmd)
	expectIn(t, s.Submit(":all local.big", "known> "), "paged:  999,")
	if output := s.Submit(":all local.greeting", "known> "); strings.Contains(output, "paged:") || !strings.Contains(output, `"hello"`) {
		t.Errorf("a short result prints as:\n%s", output)
	}
}

func TestAllPrintsDirectlyIfThePagerFails(t *testing.T) {
	cmd := newModuleCommand(t)
	cmd.Env = append(cmd.Env, "PAGER=./absent")
	expectIn(t, startTerminal(t, cmd).Submit(":all local.big", "known> "), "  999,", "PAGER: ./absent failed")
}
