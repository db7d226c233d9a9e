package value

import "github.com/zclconf/go-cty/cty"

// IsEmpty reports whether v is null, or a known collection, tuple or object without elements. It ignores marks.
func IsEmpty(v cty.Value) bool {
	v, _ = v.Unmark()
	return v.IsNull() || v.IsKnown() && v.CanIterateElements() && v.LengthInt() == 0
}
