package supervise

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

// cleanupTimeout bounds how long Terminate waits for the callers of DelayTermination.
const cleanupTimeout = 10 * time.Second

var (
	// terminating is cancelled when Terminate is called.
	terminating, beginTermination = context.WithCancel(context.Background())
	// cleanupLock has one reader for each unreleased call of DelayTermination.
	cleanupLock sync.RWMutex
)

// DelayTermination keeps Terminate from ending the process until release is called. Call it before creating a
// temporary file or directory, and call release after removing that. Calls must not be nested.
//
// Terminate cancels the returned context. From then on release never returns, so the caller cannot report the
// cancellation as a failure or exit with another status.
func DelayTermination(parent context.Context) (ctx context.Context, release func()) {
	cleanupLock.RLock()
	ctx, cancel := context.WithCancel(parent)
	stop := context.AfterFunc(terminating, cancel)
	return ctx, func() {
		stop()
		cancel()
		cleanupLock.RUnlock()
		if terminating.Err() != nil {
			select {}
		}
	}
}

// TerminateOnSignal calls Terminate on SIGINT, SIGTERM or SIGHUP, until stop is called.
// A signal that the process inherited as ignored, as under nohup, stays ignored.
func TerminateOnSignal() (stop func()) {
	received := make(chan os.Signal, 1)
	for _, sig := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(sig) {
			signal.Notify(received, sig)
		}
	}
	go func() {
		if sig, ok := <-received; ok {
			Terminate(sig)
		}
	}()
	return sync.OnceFunc(func() {
		signal.Stop(received)
		close(received)
	})
}

// Terminate cancels the callers of DelayTermination, waits for their cleanup, and ends the process so that its parent
// sees sig as the cause.
func Terminate(sig os.Signal) {
	beginTermination()
	time.AfterFunc(cleanupTimeout, func() { exitBySignal(sig) })
	cleanupLock.Lock() // Never unlocked, so that no new temporary file is created.
	exitBySignal(sig)
}

func exitBySignal(sig os.Signal) {
	// The default action for SIGQUIT would make the runtime print every stack.
	if self, err := os.FindProcess(os.Getpid()); err == nil && sig != syscall.SIGQUIT {
		signal.Reset(sig)
		if self.Signal(sig) == nil {
			time.Sleep(time.Second) // Delivery is asynchronous, and process 1 ignores the signal.
		}
	}
	os.Exit(128 + int(sig.(syscall.Signal)))
}
