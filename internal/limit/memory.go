package limit

import (
	"math"
	"runtime/metrics"
)

const defaultMemory = 1 << 30

// Memory is how many bytes of live values are allowed: 1 GB, or less under ulimit -v.
func Memory() uint64 {
	bound := addressSpace()
	if bound == math.MaxUint64 {
		return defaultMemory
	}
	mapped := mappedBytes()
	return computeMemoryLimit(bound, mapped-min(mapped, readMetric("/memory/classes/total:bytes")))
}

// computeMemoryLimit leaves two thirds of the free address space for garbage, and for the work that continues until the limit is
// detected. taken is the address space that Go cannot use. With cgo it grows by every thread's stack.
func computeMemoryLimit(bound, taken uint64) uint64 {
	// The runtime reserves this much before it holds any value. It is the estimate if the system reports no usage.
	const reserved, minimum = 1280 << 20, 32 << 20
	room := bound - min(bound, max(taken, reserved))
	return min(max(room/3, minimum), defaultMemory)
}

// CheckMemory complements the limits on single expressions, which many small expressions together can bypass.
func CheckMemory() error {
	if allowed := Memory(); readMetric("/gc/heap/live:bytes") > allowed {
		return Exceeded("memory", "the values take more than %d MB", allowed>>20)
	}
	return nil
}

func readMetric(name string) uint64 {
	samples := []metrics.Sample{{Name: name}}
	metrics.Read(samples)
	return samples[0].Value.Uint64()
}
