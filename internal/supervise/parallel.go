package supervise

import (
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// ForEach calls work for each index below count, on at most maxGoroutines new goroutines, and waits for all calls.
// If a call panics, ForEach panics on the caller's goroutine with the *PanicError, so that Catch or Run can recover it.
func ForEach(count, maxGoroutines int, work func(index int)) {
	var group errgroup.Group
	var started atomic.Int64
	for range min(count, maxGoroutines) {
		group.Go(func() error {
			return Catch(func() error {
				for next := int(started.Add(1)); next <= count; next = int(started.Add(1)) {
					work(next - 1)
				}
				return nil
			})
		})
	}
	if err := group.Wait(); err != nil {
		panic(err)
	}
}

// Map is ForEach over inputs, and returns the results in the same order.
func Map[In, Out any](inputs []In, maxGoroutines int, transform func(In) Out) []Out {
	results := make([]Out, len(inputs))
	ForEach(len(inputs), maxGoroutines, func(index int) { results[index] = transform(inputs[index]) })
	return results
}
