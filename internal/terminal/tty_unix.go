//go:build unix

package terminal

import (
	"os"
	"os/signal"
	"syscall"
	"time"
)

const canSuspend = true

func enableEscapes(*os.File) (restore func() error, err error) {
	return func() error { return nil }, nil
}

func fatalSignals() []os.Signal {
	return []os.Signal{syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT}
}

// notifyWhileReading omits SIGTSTP: once a Go program has caught it, its default action cannot be restored, and Ctrl-Z would have
// no effect between Reads.
func notifyWhileReading(signals chan<- os.Signal) {
	signal.Notify(signals, os.Interrupt, syscall.SIGWINCH, syscall.SIGCONT)
}

func isResume(sig os.Signal) bool { return sig == syscall.SIGCONT }

// suspend stops the job, as Ctrl-Z does in normal mode, and returns when it
// runs again.
func suspend(signals <-chan os.Signal) {
	if syscall.Kill(0, syscall.SIGTSTP) != nil {
		return
	}
	// Without a job-control shell the signal is discarded, so the wait is bounded. It counts iterations because time spent
	// stopped must not count towards the timeout.
	for range 50 {
		select {
		case sig := <-signals:
			if isResume(sig) {
				return
			}
		case <-time.After(10 * time.Millisecond):
		}
	}
}
