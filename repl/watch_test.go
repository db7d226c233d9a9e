package repl

import (
	"bufio"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/hclconsole/hclconsole/internal/fixture"
	"github.com/hclconsole/hclconsole/internal/service"
)

func TestWatchRunsWhileTheConsoleWaitsForInput(t *testing.T) {
	dir := fixture.Extract(t, "-- main.tf --\nlocals { a = \"one\" }\n")
	input, inputWriter := io.Pipe()
	output, outputWriter := io.Pipe()
	c := newConsole(t, service.LoadOptions{Dir: dir}, Options{Format: Raw, Stdout: Stream{Writer: outputWriter}, Stderr: Stream{Writer: io.Discard}})
	go func() { outputWriter.CloseWithError(c.Read(t.Context(), input)) }()
	timeout := time.AfterFunc(time.Minute, func() { outputWriter.CloseWithError(os.ErrDeadlineExceeded) })
	defer timeout.Stop()
	lines := bufio.NewScanner(output)
	expectLine := func(expected string) {
		t.Helper()
		if !lines.Scan() || lines.Text() != expected {
			t.Fatalf("the line is %q (%v), expected %q", lines.Text(), lines.Err(), expected)
		}
	}
	// The file is replaced atomically, so that the watch cannot see it half written.
	replaceFile := func(text string) {
		temporary := filepath.Join(t.TempDir(), "temporary")
		if err := errors.Join(os.WriteFile(temporary, []byte(text), 0o644), os.Rename(temporary, filepath.Join(dir, "main.tf"))); err != nil {
			t.Fatal(err)
		}
	}

	_, _ = io.WriteString(inputWriter, ":watch local.a\n")
	expectLine("one")
	replaceFile(`locals { a = "second" }`)
	expectLine("second")
	_, _ = io.WriteString(inputWriter, ":unwatch\n0\n")
	expectLine("0")
	replaceFile(`locals { a = "the third" }`)
	_, _ = io.WriteString(inputWriter, "upper(local.a)\n")
	expectLine("THE THIRD")
	_ = inputWriter.Close()
	if lines.Scan() {
		t.Errorf("more output: %q", lines.Text())
	}
}
