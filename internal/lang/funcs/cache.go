package funcs

import (
	"sync"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/vfs"
)

// Cache keeps the costly work that is the same in every phase and release, for Tables to share.
// The zero value is ready, and safe for concurrent use. It must not outlive a change to the files.
type Cache struct {
	templates onceMap[source, hclsyntax.Expression]
	documents onceMap[string, cty.Value]
	files     onceMap[string, string]
	locks     onceMap[string, *vfs.LockedError]
	globs     onceMap[globRequest, []cty.Value]
}

// maxCachedBytes bounds the memory used by a module that generates its templates or documents.
const maxCachedBytes = 8 << 20

// onceMap computes a result once for each key, also under concurrent calls.
type onceMap[K comparable, V any] struct {
	mu      sync.Mutex
	results map[K]func() (V, error)
	bytes   int
}

// charge counts the size of a result against maxCachedBytes.
func (o *onceMap[K, V]) charge(size int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.bytes += size
}

// get charges the key's size against maxCachedBytes.
func (o *onceMap[K, V]) get(key K, size int, compute func() (V, error)) (V, error) {
	const bytesPerEntry = 256
	o.mu.Lock()
	result, found := o.results[key]
	if !found {
		if o.results == nil || o.bytes > maxCachedBytes {
			o.results, o.bytes = map[K]func() (V, error){}, 0
		}
		result = sync.OnceValues(compute)
		o.results[key], o.bytes = result, o.bytes+size+bytesPerEntry
	}
	o.mu.Unlock()
	return result()
}
