package main

import (
	"strings"
	"testing"

	"github.com/hclconsole/hclconsole/internal/terminal/ptytest"
)

func TestPreviewWhileTyping(t *testing.T) {
	s := startTerminal(t, newModuleCommand(t, "--show-sensitive", "--var", "password=hunter2"))
	s.Send("upper(")
	s.Expect("upper(string) string")
	s.Send("local.greeting")
	s.Expect(`upper(string) string · entry = "HELLO"`)
	s.Send(ptytest.CtrlU + "[var.password")
	s.Expect("= [(sensitive value)]")
	s.Send(ptytest.CtrlU + "local.big")
	s.Expect("= [0, 1, 2, ")
	if line := s.Expect("…]"); len("= [0, 1, 2, "+line)+2 >= 80 {
		t.Errorf("the preview %q exceeds 80 columns", line)
	}
	if strings.Contains(s.Output(), "hunter2") {
		t.Errorf("the preview revealed a secret: %q", s.Output())
	}
}

func TestIndentationAndLoopCompletion(t *testing.T) {
	s := startTerminal(t, newModuleCommand(t))
	s.Send("[for db in terraform_data.db :")
	s.Expect("db :")
	s.Send(ptytest.Enter)
	s.Expect("...   ")
	s.Send("db.inp" + ptytest.Tab)
	s.Expect("...   db.input")
	s.Send(ptytest.Enter)
	s.Expect("db.input\n   ...   ")
	s.Send("]")
	s.Expect("... ]")
}
