package ptytest

import (
	"errors"
	"os"
	"os/exec"
	"testing"

	"github.com/creack/pty"
	"golang.org/x/term"
)

// Session is a Process whose errors fail a test.
type Session struct {
	t       testing.TB
	process *Process
}

// Start runs cmd on a terminal of 80 by 24 cells until the test ends. It skips
// the test on a system without pseudo-terminals.
func Start(t testing.TB, cmd *exec.Cmd) *Session {
	t.Helper()
	return StartSized(t, cmd, 80, 24)
}

// StartSized is Start with a terminal of the given size.
func StartSized(t testing.TB, cmd *exec.Cmd, width, height int) *Session {
	t.Helper()
	process, err := Launch(cmd, width, height)
	if errors.Is(err, pty.ErrUnsupported) {
		t.Skip("this system has no pseudo-terminals")
	}
	s := &Session{t, process}
	s.check(err)
	t.Cleanup(func() { s.check(process.Close()) })
	return s
}

func (s *Session) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// Send types keys. Call Prompt first: outside a line editor the terminal itself
// acts on control keys.
func (s *Session) Send(keys string) {
	s.t.Helper()
	s.check(s.process.Send(keys))
}

// Expect waits for text and returns what came before it; see Process.Expect.
func (s *Session) Expect(text string) string {
	s.t.Helper()
	before, err := s.process.Expect(text)
	s.check(err)
	return before
}

// Prompt waits for a new prompt and returns what the program printed since the
// last entry; see Process.Prompt.
func (s *Session) Prompt(prompt string) string {
	s.t.Helper()
	printed, err := s.process.Prompt(prompt)
	s.check(err)
	return printed
}

// Submit types keys and Enter, and returns what is printed before the next prompt.
func (s *Session) Submit(keys, nextPrompt string) string {
	s.t.Helper()
	s.Send(keys + Enter)
	return s.Prompt(nextPrompt)
}

// WaitUntil waits for the whole raw output to satisfy a condition. It consumes none.
func (s *Session) WaitUntil(description string, condition func(output string) bool) {
	s.t.Helper()
	s.check(s.process.await(description, func([]byte) (int, bool) { return 0, condition(s.Output()) }))
}

// Output returns every byte written so far, escape sequences included.
func (s *Session) Output() string { return s.process.Output() }

// Resize changes the size of the terminal.
func (s *Session) Resize(width, height int) {
	s.t.Helper()
	s.check(pty.Setsize(s.process.terminal, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}))
}

// Modes returns the terminal's settings, to compare with an earlier reading.
func (s *Session) Modes() term.State {
	s.t.Helper()
	state, err := term.GetState(int(s.process.terminal.Fd()))
	s.check(err)
	return *state
}

// Signal sends a signal to the program.
func (s *Session) Signal(sig os.Signal) {
	s.t.Helper()
	s.check(s.process.cmd.Process.Signal(sig))
}

// Wait waits for the program to end and returns its exit status.
func (s *Session) Wait() int {
	s.t.Helper()
	status, err := s.process.Wait()
	s.check(err)
	return status
}
