package terminal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/mattn/go-shellwords"

	"github.com/hclconsole/hclconsole/internal/supervise"
)

// programExitTimeout is how long a program may take to restore the terminal when the console is terminated.
const programExitTimeout = 2 * time.Second

// RunProgram gives the terminal to an interactive program, and waits for it to exit. commandLine, such as the value of $PAGER,
// is split into words as by a shell, and arguments follow them. A nil input is the terminal. Ctrl-C does not end the wait.
//
// Call it between two calls of Terminal.Read, when the terminal has its original modes, and while nothing else prints.
func RunProgram(commandLine string, input io.Reader, arguments ...string) error {
	ctx, release := supervise.DelayTermination(context.Background())
	defer release()
	return runProgram(ctx, commandLine, input, arguments...)
}

func runProgram(ctx context.Context, commandLine string, input io.Reader, arguments ...string) error {
	words, err := shellwords.Parse(commandLine)
	if err != nil || len(words) == 0 {
		return fmt.Errorf("cannot run %q: it is not a valid command line", commandLine)
	}
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)

	cmd := exec.CommandContext(ctx, words[0], append(words[1:], arguments...)...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = cmp.Or[io.Reader](input, os.Stdin), os.Stdout, os.Stderr
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(syscall.SIGTERM) }, programExitTimeout
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s failed: %w", words[0], err)
	}
	return nil
}

// FindEditor returns the command line in $VISUAL or $EDITOR, or else the system's default editor.
func FindEditor() string {
	defaultEditor := "vi"
	if runtime.GOOS == "windows" {
		defaultEditor = "notepad"
	}
	return cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), defaultEditor)
}

// EditText opens text in the editor of FindEditor, as RunProgram would, and returns it without trailing line breaks.
// The temporary file is private to the user, and is removed even if the process is terminated.
func EditText(text string) (edited string, err error) {
	ctx, release := supervise.DelayTermination(context.Background())
	defer release()
	// A directory also contains the editor's swap and backup files.
	directory, err := os.MkdirTemp("", "hclconsole-")
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(directory)) }()
	path := filepath.Join(directory, "entry.hcl")
	if err := os.WriteFile(path, []byte(text+"\n"), 0o600); err != nil {
		return "", err
	}
	if err := runProgram(ctx, FindEditor(), nil, path); err != nil {
		return "", err
	}
	content, err := os.ReadFile(path)
	return strings.TrimRight(escapeText(string(content)), "\n"), err
}

// DefaultPager is the command line of the pager if $PAGER is not set. It interprets colours.
const DefaultPager = "less -R"

// FindPager returns $PAGER, which may be empty, or DefaultPager. isConfigured is true if the variable is set.
func FindPager() (commandLine string, isConfigured bool) {
	if commandLine, isConfigured = os.LookupEnv("PAGER"); isConfigured {
		return commandLine, true
	}
	return DefaultPager, false
}
