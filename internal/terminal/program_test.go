//go:build unix

package terminal

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hclconsole/hclconsole/internal/terminal/ptytest"
)

func TestRunProgramPassesWordsArgumentsAndInput(t *testing.T) {
	path := filepath.Join(t.TempDir(), "two words")
	if err := RunProgram(`sh -c 'cat > "$0"'`, strings.NewReader("text"), path); err != nil {
		t.Fatal(err)
	}
	if content, err := os.ReadFile(path); string(content) != "text" {
		t.Errorf("the program wrote %q, error %v", content, err)
	}
	for commandLine, expected := range map[string]string{"false": "false failed: exit status 1", "'a": "not a valid", " ": "not a valid"} {
		if err := RunProgram(commandLine, nil); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%q: error %v, expected %q", commandLine, err, expected)
		}
	}
}

func TestEditTextPrefersVisualAndRemovesItsFile(t *testing.T) {
	directory := t.TempDir()
	t.Setenv("TMPDIR", directory)
	t.Setenv("EDITOR", "false")
	t.Setenv("VISUAL", `sh -c 'echo two >> "$0"'`)
	if edited, err := EditText("one"); edited != "one\ntwo" || err != nil {
		t.Errorf("got %q, error %v", edited, err)
	}
	if entries, err := os.ReadDir(directory); len(entries) > 0 || err != nil {
		t.Errorf("the temporary directory has %v, error %v", entries, err)
	}
}

func TestCtrlXCtrlEEditsTheEntry(t *testing.T) {
	cmd := echoCommand("")
	cmd.Env = append(cmd.Env, `VISUAL=sh -c 'echo editing; read line; echo "$line" >> "$0"'`)
	s := ptytest.Start(t, cmd)
	s.Prompt(prompt)
	s.Send("one\x18\x05")
	s.Expect("editing")
	s.Send("two\r")
	s.Prompt(prompt)
	assertEntry(t, s, "\x18s", "one\ntwos")

	s.Send("kept\x18\x05")
	s.Expect("editing")
	s.Send(ptytest.CtrlC)
	s.Expect("sh failed")
	assertEntry(t, s, "", "kept")
}
