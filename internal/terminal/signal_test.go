//go:build unix

package terminal

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/hclconsole/hclconsole/internal/terminal/ptytest"
)

const shellPrompt = "shell$ "

// startInShell runs the echo program under a shell with job control, and returns a check that the terminal's modes are restored.
func startInShell(t *testing.T) (s *ptytest.Session, assertRestored func()) {
	t.Helper()
	cmd := exec.Command("sh", "-i")
	cmd.Env = append(echoCommand("").Env, "PS1="+shellPrompt, "ENV=", "HISTFILE=", "ECHO="+os.Args[0])
	s = ptytest.Start(t, cmd)
	s.Expect(shellPrompt)
	normal := s.Modes()
	s.Send(`"$ECHO"` + "\n")
	s.Expect(prompt)
	if s.Modes() == normal {
		t.Fatal("the terminal is not in raw mode at the prompt")
	}
	return s, func() {
		t.Helper()
		before := s.Expect(shellPrompt)
		if s.Modes() != normal {
			t.Errorf("the terminal was not restored after %q", before)
		}
	}
}

func pasteIsOn(output string) bool {
	return strings.LastIndex(output, bracketedPasteOn) > strings.LastIndex(output, bracketedPasteOff)
}

func TestFatalSignalsRestoreTheTerminal(t *testing.T) {
	for _, sig := range []syscall.Signal{syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		t.Run(sig.String(), func(t *testing.T) {
			s := startEcho(t, "")
			raw := s.Modes()
			s.Send("work\r")
			s.Expect("busy")
			normal := s.Modes()
			if normal == raw || pasteIsOn(s.Output()) {
				t.Fatal("the terminal is not in normal mode between reads")
			}
			s.Signal(os.Interrupt)
			s.Prompt(prompt)

			s.Signal(sig)
			if status := s.Wait(); status != 128+int(sig) {
				t.Errorf("exit status %d", status)
			}
			if s.Modes() != normal || pasteIsOn(s.Output()) || strings.Contains(s.Output(), "goroutine") {
				t.Errorf("not a clean end: %q", s.Output())
			}
		})
	}
}

func TestInterruptFromOutsideDropsTheEntry(t *testing.T) {
	s := startEcho(t, "")
	s.Send("abc")
	s.Expect("abc")
	s.Signal(os.Interrupt)
	s.Prompt(prompt)
	assertEntry(t, s, "d", "d")
}

func TestSuspendAndResume(t *testing.T) {
	s, assertRestored := startInShell(t)
	s.Send("abc" + keyLeft + ptytest.CtrlZ)
	assertRestored()
	s.Send("fg\n")
	s.Expect(prompt + "abc")
	assertEntry(t, s, "x", "abxc")
	s.Send(ptytest.CtrlD)
	assertRestored()
}

func TestSuspendWithoutJobControlContinues(t *testing.T) {
	s := startEcho(t, "")
	s.Send("a" + ptytest.CtrlZ)
	s.Prompt(prompt)
	assertEntry(t, s, "b", "ab")
}
