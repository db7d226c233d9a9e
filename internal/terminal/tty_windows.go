package terminal

import (
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/sys/windows"
)

const canSuspend = false

// enableEscapes makes the console interpret escape sequences.
func enableEscapes(out *os.File) (restore func() error, err error) {
	console := windows.Handle(out.Fd())
	var mode uint32
	if err := windows.GetConsoleMode(console, &mode); err != nil {
		return nil, err
	}
	err = windows.SetConsoleMode(console, mode|windows.ENABLE_PROCESSED_OUTPUT|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING)
	return func() error { return windows.SetConsoleMode(console, mode) }, err
}

func fatalSignals() []os.Signal { return []os.Signal{syscall.SIGTERM} }

func notifyWhileReading(signals chan<- os.Signal) { signal.Notify(signals, os.Interrupt) }

func isResume(os.Signal) bool { return false }

func suspend(<-chan os.Signal) {}
