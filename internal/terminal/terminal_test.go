package terminal

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hclconsole/hclconsole/internal/terminal/ptytest"
)

const (
	keyLeft = ptytest.Left
	keyUp   = ptytest.Up
	keyDown = ptytest.Down
	ctrlR   = ptytest.CtrlR
)

func TestEditing(t *testing.T) {
	s := startEcho(t, "")
	for _, c := range []struct{ name, keys, expected string }{
		{"Home and End in tmux", "b\x1b[1~a\x1b[4~c", "abc"},
		{"Home and End in xterm", "b\x1b[Ha\x1bOFc", "abc"},
		{"Delete on an empty line", ptytest.Delete + "a", "a"},
		{"Ctrl-Space on an empty line", "\x00a", "a"},
		{"Delete and Ctrl-D", "abc\x01" + ptytest.Delete + ptytest.CtrlD, "c"},
		{"unknown keys", "a\x1b[15~\x1b[[A\x1bOP\x1bx", "ax"},
		{"words", "one two\x1bb2\x1b[1;5D\x1b[1;5D\x1bd1", "1 2two"},
		{"Ctrl-W in the first word", "one two\x01\x06\x06\x17", "e two"},
		{"kill and yank", "ab cd\x17\x01\x19 ", "cd ab "},
		{"kill to either end", "abcd\x02\x0b\x02\x15", "c"},
		{"transpose", "a\x14b\x14", "ba"},
		{"wide characters", "世界" + keyLeft + "x" + keyLeft + ptytest.Backspace, "x界"},
		{"combining marks", "e\u0301e\u0301" + keyLeft + ptytest.Backspace, "e\u0301"},
		{"continuation", "[1,\r2]", "[1,\n2]"},
		{"an earlier line", "[1,\r2]" + keyUp + "\x05 9,", "[1, 9,\n2]"},
		{"Alt-Enter", "ab" + keyLeft + "\x1b\r", "a\nb"},
		{"paste", ptytest.Paste("[\n\tle\t\n]"), "[\n\tle\t\n]"},
		{"paste of several entries", ptytest.Paste("1\n2"), "1\n2"},
		{"paste inside a line", "()" + keyLeft + ptytest.Paste("x") + "y", "(xy)"},
		{"paste with CRLF", "\x1b[200~1\r\n2\x1b[201~", "1\n2"},
		{"paste with control characters", ptytest.Paste("\x1b]0;x\a\x03\u009b\u202e"), `\u001b]0;x\u0007\u0003\u009b\u202e`},
		{"unmarked paste", "[\r\t\t1\r]", "[\n\t\t1\n]"},
		{"one candidate", "le\t", "length"},
		{"common prefix", "lo\t", "local.name"},
		{"completion inside a line", "é(le, 1)" + strings.Repeat(keyLeft, 4) + "\t!", "é(length!, 1)"},
		{"common prefix of wide characters", "世\t", "世"},
		{"no candidate", "zz\t", "zz"},
		{"candidate with control characters", "ti\tt\t", `title\u001b]0;x\u0007`},
	} {
		if got := s.Submit(c.keys, prompt); got != fmt.Sprintf("%q\n", c.expected) {
			t.Errorf("%s: got %s, expected %q", c.name, strings.TrimSpace(got), c.expected)
		}
	}
	if strings.Contains(s.Output(), "\x1b]") {
		t.Error("a paste, a candidate or the highlighter drove the terminal")
	}
	s.Send(ptytest.CtrlD)
	if status := s.Wait(); status != 0 {
		t.Errorf("exit status %d after Ctrl-D", status)
	}
}

func TestCtrlCDropsTheWholeEntry(t *testing.T) {
	s := startEcho(t, "")
	s.Send("[1,\r2" + ptytest.CtrlC)
	s.Prompt(prompt)
	assertEntry(t, s, "3", "3")
}

func TestCtrlCBetweenReadsIsASignal(t *testing.T) {
	s := startEcho(t, "")
	s.Send("work\r")
	s.Expect("busy")
	s.Send(ptytest.CtrlC)
	s.Expect("cancelled")
	s.Prompt(prompt)
	assertEntry(t, s, "1", "1")
}

func TestTypeAheadIsKept(t *testing.T) {
	s := startEcho(t, "")
	s.Send("work\rone\rtw")
	s.Expect("busy")
	s.Send("o\rthree\r")
	s.Expect("three") // the terminal's own echo
	s.Signal(os.Interrupt)
	for _, expected := range []string{`"one"`, `"two"`, `"three"`} {
		s.Expect(expected)
	}
}

func TestLargePasteIsNotRedrawnAsItArrives(t *testing.T) {
	s := startEcho(t, "")
	text := strings.Repeat("\tkey = \"some value\"\n", 20_000)
	if got, expected := s.Submit(ptytest.Paste(text), prompt), fmt.Sprintln(len(text), "bytes"); got != expected {
		t.Errorf("got %q, expected %q", got, expected)
	}
	if written := len(s.Output()); written > 2*len(text) {
		t.Errorf("wrote %d bytes for a paste of %d", written, len(text))
	}
}

func TestLongListingIsCapped(t *testing.T) {
	s := startEcho(t, "")
	s.Send("ma\t")
	if listed := s.Expect("... and 400 more"); !strings.Contains(listed, "many099") || strings.Contains(listed, "many100") {
		t.Errorf("listed:\n%s", listed)
	}
	assertEntry(t, s, "", "many")
}

func TestHistoryOutlivesTheConsole(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state", "history")
	first, second := startEcho(t, path), startEcho(t, path)
	first.Submit("alpha 1", prompt)
	second.Submit("[\r2]", prompt)
	first.Submit("alpha 3", prompt)

	saved, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ keys, expected string }{
		{keyUp, "alpha 3"},
		{keyUp + keyUp, "[\n2]"},
		{strings.Repeat(keyUp, 5), "alpha 1"},
		{keyUp + keyUp + keyLeft + keyUp + "1,", "[1,\n2]"},
		{"draft" + keyUp + keyUp + keyDown + keyDown + keyDown, "draft"},
		{"al" + keyUp, "alpha 3"},
		{"al" + keyUp + keyUp + keyUp, "alpha 1"},
		{"al" + keyUp + keyLeft + keyUp + keyDown, "alpha 3"},
		{"al" + keyUp + keyDown, "al"},
		{"[" + keyUp, "[\n2]"},
		{"al" + keyUp + ptytest.CtrlU + keyUp, "[\n2]"},
		{"none" + keyUp, "none"},
		{ctrlR + "alp", "alpha 3"},
		{ctrlR + "alp" + ctrlR + ctrlR, "alpha 1"},
		{ctrlR + "alp" + ctrlR + "\x13", "alpha 3"},
		{ctrlR + "2]x" + ptytest.Backspace + ptytest.End + "+", "[\n2]+"},
		{"draft" + ctrlR + "alp\x07s", "drafts"},
	} {
		assertEntry(t, startEcho(t, historyFile(t, string(saved))), c.keys, c.expected)
	}
}

func TestUnwritableHistoryWarnsOnce(t *testing.T) {
	s := startEcho(t, filepath.Join(historyFile(t, ""), "below-a-file"))
	if got := s.Submit("1", prompt); !strings.Contains(got, "the history will not be saved") {
		t.Errorf("no warning in %q", got)
	}
	assertEntry(t, s, "2", "2")
	assertEntry(t, s, keyUp+keyUp, "1")
}

func TestTerminalWithoutASize(t *testing.T) {
	s := ptytest.StartSized(t, echoCommand(""), 0, 0)
	s.Prompt(prompt)
	if got := s.Submit("ize"+ptytest.Home+"s", prompt); got != "80 24\n" {
		t.Errorf("size %q", got)
	}
}

func TestDumbTerminalGetsNoEscapes(t *testing.T) {
	cmd := echoCommand("")
	cmd.Env = append(cmd.Env, echoVariable+"=dumb")
	s := ptytest.Start(t, cmd)
	s.Expect(prompt)
	s.Send("[7,\r2]\r" + ptytest.CtrlD)
	s.Expect(`"[7,\n2]"`)
	if status := s.Wait(); status != 0 || strings.Contains(s.Output(), "\x1b") {
		t.Errorf("exit status %d, output %q", status, s.Output())
	}
}

func TestCtrlCDropsAnOpenEntryOnADumbTerminal(t *testing.T) {
	cmd := echoCommand("")
	cmd.Env = append(cmd.Env, echoVariable+"=dumb")
	s := ptytest.Start(t, cmd)
	s.Expect(prompt)
	s.Send("[7,\r")
	s.Expect("... ")
	s.Send("8" + ptytest.CtrlC)
	s.Expect(prompt)
	s.Send("42\r")
	s.Expect(`"42"`)
}

func TestOpenRejectsAPipe(t *testing.T) {
	output, err := echoCommand("").CombinedOutput()
	if err == nil || !strings.Contains(string(output), "needs a terminal") {
		t.Errorf("error %v, output %q", err, output)
	}
}

func BenchmarkPaste(b *testing.B) {
	for _, lines := range []int{5_000, 50_000} {
		b.Run(fmt.Sprint(lines, "-lines"), func(b *testing.B) {
			s := ptytest.Start(b, echoCommand(""))
			s.Prompt(prompt)
			keys := ptytest.Paste(strings.Repeat("\tkey = \"some value\"\n", lines))
			for b.Loop() {
				s.Submit(keys, prompt)
			}
		})
	}
}
