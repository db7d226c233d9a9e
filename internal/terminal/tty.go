package terminal

import (
	"os"
	"os/signal"
	"sync"

	"golang.org/x/term"

	"github.com/hclconsole/hclconsole/internal/supervise"
)

const (
	bracketedPasteOn  = "\x1b[?2004h"
	bracketedPasteOff = "\x1b[?2004l"

	fallbackWidth  = 80
	fallbackHeight = 24
)

// tty owns the terminal's modes and restores them on every exit path.
type tty struct {
	in, out *os.File
	// normal is read once: in a background job a later read would capture the modes of the shell's own line editor.
	normal        *term.State
	restoreOutput func() error
	fatal         chan os.Signal
	close         func() error

	mu  sync.Mutex // guards raw against the signal watcher
	raw bool
}

func openTTY(in, out *os.File) (*tty, error) {
	normal, err := term.GetState(int(in.Fd()))
	if err != nil {
		return nil, err
	}
	restoreOutput, err := enableEscapes(out)
	if err != nil {
		return nil, err
	}
	t := &tty{in: in, out: out, normal: normal, restoreOutput: restoreOutput, fatal: make(chan os.Signal, 1)}
	t.close = sync.OnceValue(t.release)
	for _, sig := range fatalSignals() {
		if !signal.Ignored(sig) {
			signal.Notify(t.fatal, sig)
		}
	}
	go t.watch()
	return t, nil
}

func (t *tty) watch() {
	if sig, ok := <-t.fatal; ok {
		t.mu.Lock() // never released, so that nothing returns to raw mode
		t.restoreLocked()
		_ = t.restoreOutput() // the process is ending
		supervise.Terminate(sig)
	}
}

func (t *tty) release() error {
	t.restore()
	signal.Stop(t.fatal)
	close(t.fatal)
	return t.restoreOutput()
}

func (t *tty) makeRaw() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if _, err := term.MakeRaw(int(t.in.Fd())); err != nil {
		return err
	}
	t.raw = true
	t.write(bracketedPasteOn)
	return nil
}

func (t *tty) restore() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.restoreLocked()
}

func (t *tty) restoreLocked() {
	if !t.raw {
		return
	}
	t.raw = false
	_ = term.Restore(int(t.in.Fd()), t.normal) // fails only if the terminal is gone
	t.write(bracketedPasteOff)
}

// write ignores errors: a terminal that is gone also ends the input.
func (t *tty) write(text string) {
	_, _ = t.out.WriteString(text)
}

func (t *tty) size() (width, height int) {
	width, height, err := term.GetSize(int(t.out.Fd()))
	if err != nil || width <= 0 {
		width = fallbackWidth
	}
	if err != nil || height <= 0 {
		height = fallbackHeight
	}
	return width, height
}
