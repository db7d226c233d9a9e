package loader

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/hclconsole/hclconsole/internal/limit"
)

// parseBudget bounds the bytes of source text that the process parses at the same time. A parse cannot be cancelled, and
// briefly takes about 100 bytes for each of them, so the files in progress could otherwise exhaust the address space
// after the memory limit has been detected.
var parseBudget = sync.OnceValues(func() (*semaphore.Weighted, int64) {
	maxBytes := int64(limit.Memory() / 256)
	return semaphore.NewWeighted(maxBytes), maxBytes
})

// acquireParseBudget waits until a file of byteCount bytes may be parsed. A file larger than the budget is parsed alone.
func acquireParseBudget(byteCount int) (release func()) {
	budget, maxBytes := parseBudget()
	weight := min(int64(byteCount), maxBytes)
	// Acquire fails only for a cancelled context.
	_ = budget.Acquire(context.Background(), weight)
	return func() { budget.Release(weight) }
}

func (p *Project) isAbandoned() bool { return p.options.IsAbandoned != nil && p.options.IsAbandoned() }
