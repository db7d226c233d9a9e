package terminal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"testing"

	"github.com/hclconsole/hclconsole/internal/terminal/ptytest"
)

const (
	echoVariable    = "TERMINAL_TEST_ECHO"
	historyVariable = "TERMINAL_TEST_HISTORY"
	prompt          = "echo> "
)

// TestMain lets the test binary double as a program that quotes each entry.
func TestMain(m *testing.M) {
	switch os.Getenv(echoVariable) {
	case "":
		os.Exit(m.Run())
	case "dumb":
		_ = os.Setenv("TERM", "dumb") // the name is valid
	}
	if err := echo(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func echo() error {
	t, err := Open(Config{
		Complete:    completeWord,
		Highlight:   strings.NewReplacer("7", "\x1b[36m7\x1b[0m", "!", "\x1b]0;title\a").Replace,
		Incomplete:  func(entry string) bool { return strings.Count(entry, "[") > strings.Count(entry, "]") },
		Indent:      indentBrackets,
		Preview:     previewQuestion,
		HistoryPath: os.Getenv(historyVariable),
	})
	if err != nil {
		return err
	}
	for {
		entry, err := t.Read("\x1b[1mecho>\x1b[0m\n") // the newline must come out as a space
		if errors.Is(err, io.EOF) {
			return t.Close()
		} else if err != nil {
			return err
		}
		if err := t.AddHistory(entry); err != nil {
			fmt.Println(err)
		}
		respond(t, entry)
	}
}

// indentBrackets indents by two spaces for each open bracket, but only in an entry that starts with a parenthesis.
func indentBrackets(text string) (string, bool) {
	return strings.Repeat("  ", max(strings.Count(text, "[")-strings.Count(text, "]"), 0)), strings.HasPrefix(text, "(")
}

// previewQuestion previews what follows a leading question mark, in upper case. The preview of "?slow" ends only when it is cancelled.
func previewQuestion(request PreviewRequest) Preview {
	text, found := strings.CutPrefix(request.Entry, "?")
	if !found {
		return Preview{}
	}
	return Preview{Fallback: "pending", Compute: func(ctx context.Context) string {
		if text == "slow" {
			<-ctx.Done()
			cancelledPreviews <- struct{}{}
		}
		return "\x1b[2m" + strings.ToUpper(text) + "\x1b[0m"
	}}
}

var cancelledPreviews = make(chan struct{}, 16)

func respond(t *Terminal, entry string) {
	switch {
	case entry == "work":
		interrupts := make(chan os.Signal, 1)
		signal.Notify(interrupts, os.Interrupt)
		defer signal.Stop(interrupts)
		fmt.Println("busy")
		<-interrupts
		fmt.Println("cancelled")
	case entry == "wait":
		<-cancelledPreviews
		fmt.Println("cancelled")
	case entry == "size":
		fmt.Println(t.Size())
	case entry == "bare":
		fmt.Print("no newline")
	case len(entry) > 1000:
		fmt.Println(len(entry), "bytes")
	default:
		fmt.Printf("%q\n", entry)
	}
}

func completeWord(line string, pos int) (start int, candidates []string) {
	words := []string{"local.name", "local.names", "length", "世界", "世間", "title\x1b]0;x\a", "tilde"}
	for i := range 500 {
		words = append(words, fmt.Sprintf("many%03d", i))
	}
	start = strings.LastIndexAny(line[:pos], " ([\n") + 1
	for _, word := range words {
		if strings.HasPrefix(word, line[start:pos]) {
			candidates = append(candidates, word)
		}
	}
	return start, candidates
}

func echoCommand(history string) *exec.Cmd {
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), echoVariable+"=on", historyVariable+"="+history, "GORACE=halt_on_error=1 atexit_sleep_ms=0")
	return cmd
}

func startEcho(t *testing.T, history string) *ptytest.Session {
	t.Helper()
	s := ptytest.Start(t, echoCommand(history))
	s.Prompt(prompt)
	return s
}

// assertEntry types keys and Enter, and checks the entry that the program received.
func assertEntry(t *testing.T, s *ptytest.Session, keys, expected string) {
	t.Helper()
	if got := s.Submit(keys, prompt); got != fmt.Sprintf("%q\n", expected) {
		t.Errorf("keys %q gave %s, expected %q", keys, strings.TrimSpace(got), expected)
	}
}
