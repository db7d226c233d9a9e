package heap

import (
	"math"
	"runtime/debug"
	"testing"

	"github.com/hclconsole/hclconsole/internal/limit"
)

func TestEnvironmentOverridesCollectorConfiguration(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(math.MaxInt64))
	t.Setenv("GOMEMLIMIT", "")
	t.Setenv("GOGC", "100")
	ConfigureCollector()
	if actual := debug.SetMemoryLimit(-1); actual != math.MaxInt64 {
		t.Errorf("with GOGC, the soft limit is %d", actual)
	}
	t.Setenv("GOGC", "")
	ConfigureCollector()
	if actual := uint64(debug.SetMemoryLimit(-1)); actual <= limit.Memory() || actual > 2*limit.Memory() {
		t.Errorf("the soft limit is %d, expected a little more than %d", actual, limit.Memory())
	}
}
