package terminal

import (
	"errors"
	"io"
	"os"
	"time"
)

// errInterrupted ends an entry that the user cancelled.
var errInterrupted = errors.New("interrupted")

// An eventHandler receives the events that occur while input waits for keys.
type eventHandler interface {
	// onIdle is called when every key received so far has been handled.
	onIdle()
	// onSignal ends the wait if it returns an error.
	onSignal(os.Signal) error
	// onTick is called at each Config.Interval.
	onTick() error
	// onPreview receives each line of the current preview.
	onPreview(line string)
}

// input reads from the terminal only on demand, and handles signals while it waits. A Read that returns a key leaves no read of
// the terminal in progress.
type input struct {
	source       io.Reader
	signals      chan os.Signal
	ticks        <-chan time.Time
	previewLines <-chan string
	eventHandler eventHandler

	reading bool // a goroutine is filling chunk and will send on done
	done    chan readResult
	chunk   [4096]byte
	unread  []byte
}

func newInput(source io.Reader) *input {
	return &input{source: source, signals: make(chan os.Signal, 8), done: make(chan readResult, 1)}
}

func (in *input) Read(p []byte) (int, error) {
	if in.eventHandler == nil {
		return in.source.Read(p)
	}
	for len(in.unread) == 0 {
		if err := in.wait(); err != nil {
			return 0, err
		}
	}
	n := copy(p, in.unread)
	in.unread = in.unread[n:]
	return n, nil
}

// wait returns after one read of the terminal or one event.
func (in *input) wait() error {
	in.eventHandler.onIdle()
	if !in.reading {
		in.reading = true
		go func() {
			n, err := in.source.Read(in.chunk[:])
			in.done <- readResult{in.chunk[:n], err}
		}()
	}
	select {
	case sig := <-in.signals:
		return in.eventHandler.onSignal(sig)
	case <-in.ticks:
		return in.eventHandler.onTick()
	case line := <-in.previewLines:
		in.eventHandler.onPreview(line)
		return nil
	case result := <-in.done:
		in.reading, in.unread = false, result.data
		if result.err != nil {
			return io.EOF // a terminal that hangs up reports an I/O error
		}
		return nil
	}
}

type readResult struct {
	data []byte
	err  error
}
