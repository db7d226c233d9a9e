package interp

import "github.com/hclconsole/hclconsole/internal/supervise"

// levelsPerStack is how many references are followed on one goroutine's stack.
const levelsPerStack = 2_000

// Follow runs one step along a chain of references. step may call Follow recursively.
//
// A goroutine's stack overflows at 1 GB, which recover cannot catch, and a step takes several kilobytes. So a long chain periodically
// continues on a new goroutine, while the previous one waits.
func (m *Machine) Follow(step func()) {
	m.followed++
	defer func() { m.followed-- }()
	if m.followed%levelsPerStack != 0 {
		step()
		return
	}
	supervise.ForEach(1, 1, func(int) { step() })
}
