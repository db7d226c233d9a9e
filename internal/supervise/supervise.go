// Package supervise keeps the process in control of work that panics, exceeds the memory limit, is cancelled or is
// interrupted by a signal.
package supervise

import (
	"context"
	"runtime/debug"
	"time"

	"github.com/hclconsole/hclconsole/internal/limit"
)

const (
	memoryCheckInterval = 25 * time.Millisecond
	// unwindTimeout bounds the wait for abandoned work, which may be inside a library call that cannot be cancelled.
	unwindTimeout = 10 * time.Second
)

// checkMemory is replaced in tests.
var checkMemory = limit.CheckMemory

// supervisedKey marks the context of work that Run already supervises.
type supervisedKey struct{}

// Run calls work on another goroutine and returns its result. It returns early, with a zero result, if
//   - work panics: the error is a *PanicError;
//   - the live heap exceeds the memory limit: the error is a *MemoryError;
//   - ctx is cancelled: the error is the cause.
//
// In the last two cases work is abandoned: its context is cancelled, but it may still be running, so the caller must
// not use data that work modifies. Otherwise that context stays valid, and the result may retain it.
// A call of Run inside work, with that context, leaves the supervision to the outer call.
func Run[T any](ctx context.Context, work func(context.Context) (T, error)) (T, error) {
	if ctx.Value(supervisedKey{}) != nil {
		return work(ctx)
	}
	workContext, cancel := context.WithCancel(context.WithValue(ctx, supervisedKey{}, true))
	var result, zero T
	var workErr error
	done := make(chan struct{})
	go func() {
		defer close(done)
		workErr = Catch(func() (err error) {
			result, err = work(workContext)
			return err
		})
	}()
	abandon := func(cause error) (T, error) {
		cancel()
		return zero, cause
	}
	ticker := time.NewTicker(memoryCheckInterval)
	defer ticker.Stop()
	for {
		select {
		case <-done:
			return result, workErr
		case <-ctx.Done():
			return abandon(context.Cause(ctx))
		case <-ticker.C:
			if err := checkMemory(); err != nil {
				return abandon(&MemoryError{cause: err, done: done})
			}
		}
	}
}

// MemoryError reports that Run abandoned its work at the memory limit. It wraps a *limit.Error.
type MemoryError struct {
	cause error
	// done is closed when the abandoned work has returned.
	done <-chan struct{}
}

func (e *MemoryError) Error() string { return e.cause.Error() }

func (e *MemoryError) Unwrap() error { return e.cause }

// Reclaim waits for the abandoned work to return, and frees its memory. A caller that goes on to other work must call
// it, or that work would exceed the limit too.
func (e *MemoryError) Reclaim(ctx context.Context) {
	select {
	case <-e.done:
	case <-ctx.Done():
	case <-time.After(unwindTimeout):
	}
	debug.FreeOSMemory()
}
