package value

import (
	"iter"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/value/ctymem"
)

// Mismatch is a path at which several values do not have the same representation.
type Mismatch struct {
	Path Path
	// Parts holds the part of each value at Path, or cty.NilVal for a value that has none.
	Parts []cty.Value
	// IsAbsent is true for each value that has the enclosing container, but not the last key of Path.
	IsAbsent []bool
}

// FindMismatches yields the deepest paths at which values differ in content, type, marks or knownness, parents first. An element
// of values that is cty.NilVal takes no part. The search enters two known containers, other than sets, if canDescend accepts
// the pair. A path at which some value cannot be entered is yielded too.
func FindMismatches(values []cty.Value, canDescend func(a, b cty.Value) bool) iter.Seq[Mismatch] {
	return func(yield func(Mismatch) bool) {
		Mismatch{Parts: values, IsAbsent: make([]bool, len(values))}.descend(canDescend, yield)
	}
}

// descend yields the mismatches at and below m.Path. It returns false if yield has stopped the search.
func (m Mismatch) descend(canDescend func(a, b cty.Value) bool, yield func(Mismatch) bool) bool {
	present := slices.DeleteFunc(slices.Clone(m.Parts), func(part cty.Value) bool { return part == cty.NilVal })
	if !slices.Contains(m.IsAbsent, true) && !slices.ContainsFunc(present, func(part cty.Value) bool { return !ctymem.RawEquals(part, present[0]) }) {
		return true
	}
	containers := selectContainers(m.Parts, canDescend)
	isYielded := len(containers) < len(present)
	if isYielded && !yield(m) {
		return false
	}
	yieldChild := func(child Mismatch) bool {
		isYielded = true
		return yield(child)
	}
	seen := map[Key]bool{}
	for _, index := range containers {
		for key := range Children(m.Parts[index]) {
			if !seen[key] && !m.selectChild(key, containers).descend(canDescend, yieldChild) {
				return false
			}
			seen[key] = true
		}
	}
	// If no child differs, the containers themselves do, in type or in marks.
	return isYielded || yield(m)
}

// selectChild returns the children at key of the parts whose indexes are in containers.
func (m Mismatch) selectChild(key Key, containers []int) Mismatch {
	child := Mismatch{m.Path.With(key), make([]cty.Value, len(m.Parts)), make([]bool, len(m.Parts))}
	for _, index := range containers {
		_, part, found := Child(m.Parts[index], key)
		child.Parts[index], child.IsAbsent[index] = part, !found
	}
	return child
}

// selectContainers returns the indexes of the parts that can be entered together with another part.
func selectContainers(parts []cty.Value, canDescend func(a, b cty.Value) bool) []int {
	isKeyed := func(v cty.Value) bool { return v != cty.NilVal && HasChildren(v) && !v.Type().IsSetType() }
	var indexes []int
	for i, part := range parts {
		for j, other := range parts {
			if i != j && isKeyed(part) && isKeyed(other) && canDescend(part, other) {
				indexes = append(indexes, i)
				break
			}
		}
	}
	return indexes
}

// HasChildren reports whether v is a known, non-null collection, tuple or object, which may be empty. It ignores marks.
func HasChildren(v cty.Value) bool {
	v, _ = v.Unmark()
	return v.IsKnown() && !v.IsNull() && v.CanIterateElements()
}
