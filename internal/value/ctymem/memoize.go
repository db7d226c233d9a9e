package ctymem

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// memoKey is an operation and the largest of its operands.
type memoKey struct {
	operation any
	operand   ID
}

type memoEntry struct {
	operands []cty.Value
	result   cty.Value
}

// maxEntriesPerKey bounds the results that are kept for one key. A conditional has two, and an index operation thousands that
// never recur.
const maxEntriesPerKey = 4

// Memoize returns the result of compute, which must depend only on operation and operands. If an operand is large, the result is
// memoized, so that keys(var.all) costs one walk although each of a thousand module instances evaluates it. A failure is not
// memoized. operation must be comparable.
func (m *Memo) Memoize(operation any, operands []cty.Value, compute func() (cty.Value, bool)) (cty.Value, bool) {
	id, isLarge := m.findLargest(operands)
	if !isLarge {
		return compute()
	}
	key := memoKey{operation, id}
	for _, earlier := range m.entries[key] {
		if slices.EqualFunc(earlier.operands, operands, areInterchangeable) {
			return earlier.result, true
		}
	}
	result, ok := compute()
	if ok {
		m.store(key, memoEntry{slices.Clone(operands), result})
	}
	return result, ok
}

func (m *Memo) findLargest(operands []cty.Value) (largest ID, isLarge bool) {
	if m == nil {
		return ID{}, false
	}
	maxSize := memoThreshold - 1
	for _, operand := range operands {
		plain, _ := operand.Unmark()
		id, hasParts := IDOf(plain)
		if !hasParts {
			continue
		}
		if size := m.Summarise(plain).Elements; size > maxSize {
			largest, maxSize = id, size
		}
	}
	return largest, maxSize >= memoThreshold
}

func (m *Memo) store(key memoKey, a memoEntry) {
	// Parts that no summary covers are kept alive by the entry alone, and so count as retained.
	before := m.retained
	m.summariseValue(a.result.Type(), payloadOf(a.result))
	for _, operand := range a.operands {
		m.summariseValue(operand.Type(), payloadOf(operand))
	}
	m.retained, m.visited = m.retained+m.visited, 0
	m.largest = max(m.largest, m.retained-before)

	if m.entries == nil {
		m.entries = map[memoKey][]memoEntry{}
	}
	kept := m.entries[key]
	if len(kept) == maxEntriesPerKey {
		kept = slices.Delete(kept, 0, 1)
	}
	m.entries[key] = append(kept, a)
}
