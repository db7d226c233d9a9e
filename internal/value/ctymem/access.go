package ctymem

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/set"
)

// LookUpChild returns an attribute of an object or an element of a map, if v is known and unmarked and has exactly this name. The
// library first normalizes the name to NFC, several times.
func LookUpChild(v cty.Value, name string) (cty.Value, bool) {
	parts, _ := payloadOf(v).(map[string]any)
	part, ok := parts[name]
	switch {
	case !ok:
		return cty.NilVal, false
	case v.Type().IsObjectType():
		return valueOf(v.Type().AttributeTypes()[name], part), true
	default:
		return valueOf(v.Type().ElementType(), part), true
	}
}

// SortedKeys returns the sorted keys of an object or map, if v is known and unmarked.
func SortedKeys(v cty.Value) ([]string, bool) {
	parts, ok := payloadOf(v).(map[string]any)
	names := slices.AppendSeq(make([]string, 0, len(parts)), maps.Keys(parts))
	slices.Sort(names)
	return names, ok
}

// HasString reports whether a known, unmarked set of strings has a member. The library's HasElement walks the set first.
func HasString(v cty.Value, member string) bool {
	members, ok := payloadOf(v).(set.Set[any])
	return ok && members.Has(member)
}

// EstimateLength returns the approximate length of a known, unmarked collection. The library counts the members of a set one by one.
func EstimateLength(v cty.Value) int { return payloadID(payloadOf(v)).length }
