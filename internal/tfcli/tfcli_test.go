package tfcli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

// TestMain lets the test binary act as a fake program.
func TestMain(m *testing.M) {
	switch os.Getenv("FAKE_BEHAVIOUR") {
	case "":
		m.Run()
	case "hang":
		time.Sleep(time.Minute)
	default:
		fmt.Print("SECRET")
		fmt.Fprint(os.Stderr, "\nError: no \x1b]0;backend\r\n\nRun init.\n")
		os.Exit(1)
	}
}

func findFakeProgram(t *testing.T, behaviour string) *Program {
	t.Setenv("FAKE_BEHAVIOUR", behaviour)
	program, err := Find(os.Args[0], t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func TestFailureIncludesSanitizedStderrAndNoStdout(t *testing.T) {
	program := findFakeProgram(t, "fail")
	_, err := program.Output(t.Context())
	if expected := program.Name() + " failed (exit status 1):\n  Error: no ]0;backend\n  Run init."; err == nil || err.Error() != expected {
		t.Errorf("got %q, expected %q", err, expected)
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := findFakeProgram(t, "hang").Output(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestFind(t *testing.T) {
	bin := t.TempDir()
	t.Setenv("PATH", bin)
	if _, err := Find("", bin); err == nil || !strings.Contains(err.Error(), "neither terraform nor tofu") {
		t.Errorf("empty PATH: %v", err)
	}
	for _, name := range []string{"tofu", "terraform"} {
		file := filepath.Join(bin, name)
		if runtime.GOOS == "windows" {
			file += ".exe"
		}
		if err := os.WriteFile(file, nil, 0o700); err != nil {
			t.Fatal(err)
		}
		if program, err := Find("", bin); err != nil || program.Name() != name {
			t.Errorf("with %s installed: actual %v, %v", name, program, err)
		}
	}
}
