package terminal

import (
	"strings"
	"testing"
)

func TestListLocationArguments(t *testing.T) {
	for commandLine, expected := range map[string]string{
		"vim": "+7 /a.tf", "/usr/bin/code --wait": "--goto /a.tf:7", "hx": "/a.tf:7", "notepad.exe": "/a.tf", "kate -b": "--line 7 /a.tf",
	} {
		if actual := strings.Join(listLocationArguments(commandLine, "/a.tf", 7), " "); actual != expected {
			t.Errorf("%s receives %q, expected %q", commandLine, actual, expected)
		}
	}
}
