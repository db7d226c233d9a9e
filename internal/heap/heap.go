// Package heap configures the process's memory allocators. Only a main package imports it.
package heap

import (
	"os"
	"runtime/debug"

	"github.com/hclconsole/hclconsole/internal/limit"
)

// ConfigureCollector makes the garbage collector run less often until the heap approaches the memory limit.
// It does nothing if GOGC or GOMEMLIMIT is set.
func ConfigureCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(400)
		debug.SetMemoryLimit(int64(limit.Memory() / 4 * 5))
	}
}
