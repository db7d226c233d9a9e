// Package terminal reads entries from an interactive terminal, with editing, completion, history and paste. It is independent of
// the language being typed.
//
// The terminal is in raw mode only during Read. At any other time it has its original modes: Ctrl-C raises SIGINT and type-ahead
// waits for the next Read.
package terminal

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"time"

	"golang.org/x/term"
)

// Config configures completion, highlighting, continuation and history. Every field is optional. The functions run on the
// goroutine that calls Read, and their text is the whole entry, which may hold newlines.
type Config struct {
	// Complete returns candidates that each replace line[start:pos]. Both
	// offsets count bytes.
	Complete func(line string, pos int) (start int, candidates []string)
	// Highlight returns the same text with colour escapes added. A result
	// that differs in any other way is ignored.
	Highlight func(line string) string
	// Incomplete reports whether the entry needs another line.
	Incomplete func(entry string) bool
	// Indent returns the indentation for the last line of text, which is blank or a closing bracket. ok is false where white
	// space is significant.
	Indent func(text string) (indentation string, ok bool)
	// Preview is called before the entry is drawn with another text, cursor or width. It must leave slow work to Preview.Compute.
	Preview func(PreviewRequest) Preview
	// HistoryPath names the history file, or is empty for none.
	HistoryPath string
	// Interval is how often HasPendingOutput is polled while Read waits for keys. If it returns true, PrintPendingOutput may
	// print, and the entry is then redrawn below.
	Interval           time.Duration
	HasPendingOutput   func() bool
	PrintPendingOutput func()
}

// Terminal is a line editor on standard input and output. It is not safe for
// concurrent use.
type Terminal struct {
	config  Config
	tty     *tty
	input   *input
	keys    *bufio.Reader // holds type-ahead from one Read to the next
	buffer  buffer
	history *history
	dumb    bool // the terminal cannot move its cursor
}

// Open starts a line editor. From now until Close, SIGTERM, SIGHUP and SIGQUIT
// restore the terminal and end the process. A history file that cannot be read
// is treated as empty.
func Open(config Config) (*Terminal, error) {
	if !IsTerminal(os.Stdin) || !IsTerminal(os.Stdout) {
		return nil, errors.New("line editing needs a terminal on standard input and output")
	}
	tty, err := openTTY(os.Stdin, os.Stdout)
	if err != nil {
		return nil, fmt.Errorf("cannot set up the terminal: %w", err)
	}
	input := newInput(os.Stdin)
	return &Terminal{
		config:  config,
		tty:     tty,
		input:   input,
		keys:    bufio.NewReader(input),
		buffer:  newBuffer(),
		history: loadHistory(config.HistoryPath),
		dumb:    os.Getenv("TERM") == "dumb",
	}, nil
}

// Read returns one whole entry, which holds no control characters but tabs and
// newlines. The prompt may hold colour escapes. Ctrl-C drops the entry and
// prompts again; Ctrl-D on an empty line gives io.EOF.
func (t *Terminal) Read(prompt string) (string, error) {
	notifyWhileReading(t.input.signals)
	defer signal.Stop(t.input.signals)
	if t.config.Interval > 0 {
		ticker := time.NewTicker(t.config.Interval)
		defer ticker.Stop()
		t.input.ticks = ticker.C
	}
	if t.dumb {
		return t.readPlain(prompt)
	}
	defer t.tty.restore()
	for {
		if err := t.tty.makeRaw(); err != nil {
			return "", fmt.Errorf("cannot set up the terminal: %w", err)
		}
		entry, err := newEditor(t, prompt).run()
		if !errors.Is(err, errInterrupted) {
			return entry, err
		}
	}
}

// readPlain leaves editing to the terminal driver. On Ctrl-C the driver discards the current line and raises a signal; the
// earlier lines are discarded here.
func (t *Terminal) readPlain(prompt string) (string, error) {
	prompt = stripColour(escapePrompt(prompt))
	t.input.eventHandler = plainHandler{t, prompt}
	t.tty.write(prompt)
	for entry := ""; ; {
		line, err := t.keys.ReadString('\n')
		if errors.Is(err, errInterrupted) {
			entry = ""
			t.tty.write("\n" + prompt)
			continue
		}
		if err != nil {
			t.tty.write("\n")
			return "", io.EOF
		}
		entry += escapeText(strings.TrimRight(line, "\r\n"))
		if !t.isIncomplete(entry) {
			return entry, nil
		}
		entry += "\n"
		t.tty.write(formatContinuation(prompt))
	}
}

// plainHandler draws nothing, and handles only Ctrl-C among signals.
type plainHandler struct {
	*Terminal
	prompt string
}

func (plainHandler) onIdle() {}

func (plainHandler) onPreview(string) {}

func (plainHandler) onSignal(sig os.Signal) error {
	if sig == os.Interrupt {
		return errInterrupted
	}
	return nil
}

func (t *Terminal) isIncomplete(entry string) bool {
	return t.config.Incomplete != nil && t.config.Incomplete(entry)
}

// AddHistory adds entry to the history and its file, unless it is blank or repeats the last one. If the file cannot be written, it
// returns an error once and then keeps the history in memory.
func (t *Terminal) AddHistory(entry string) error {
	return t.history.add(entry)
}

// Size returns the terminal's size in cells, or 80 by 24 if it reports none.
func (t *Terminal) Size() (width, height int) {
	return t.tty.size()
}

// Close restores the terminal and stops watching for signals.
func (t *Terminal) Close() error {
	return t.tty.close()
}

// IsTerminal reports whether f is a terminal.
func IsTerminal(f *os.File) bool {
	return term.IsTerminal(int(f.Fd()))
}
