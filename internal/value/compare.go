package value

import (
	"maps"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/value/ctymem"
)

// Outcome is the result of comparing two values that may have unknown parts.
type Outcome int

// The outcomes of a comparison. The zero value is Undetermined, so that no value is equal by default.
const (
	// Undetermined means that the result depends on an unknown part.
	Undetermined Outcome = iota
	// Equal means that both values are wholly known and equal.
	Equal
	// Different means that the values differ, whatever their unknown parts turn out to be.
	Different
)

// String returns the name of the outcome in lower case.
func (o Outcome) String() string {
	return [...]string{Undetermined: "undetermined", Equal: "equal", Different: "different"}[o]
}

// Compare compares a and b as the == operator does, so values of different types are different. It ignores marks.
func Compare(a, b cty.Value) Outcome {
	equal, _ := a.Equals(b).Unmark()
	if !equal.IsKnown() {
		return Undetermined
	}
	return equalIf(equal.True())
}

// CompareContent compares a and b as their JSON encodings would compare: a list can equal a tuple or a set, a map can equal an
// object, and all nulls are equal. It ignores marks.
func CompareContent(a, b cty.Value) Outcome {
	a, _ = a.Unmark()
	b, _ = b.Unmark()
	switch {
	case IsUnknownLeaf(a) || IsUnknownLeaf(b):
		return Undetermined
	case a.IsNull() || b.IsNull():
		return equalIf(a.IsNull() && b.IsNull())
	case !a.CanIterateElements() || !b.CanIterateElements():
		return equalIf(a.RawEquals(b))
	case a.LengthInt() != b.LengthInt() || IsMapping(a.Type()) != IsMapping(b.Type()):
		return Different
	}
	outcome, counterparts := Equal, maps.Collect(Children(b))
	for key, child := range Children(a) {
		counterpart, found := counterparts[key]
		if !found {
			return Different
		}
		switch CompareContent(child, counterpart) {
		case Different:
			return Different
		case Undetermined:
			outcome = Undetermined
		case Equal:
		}
	}
	return outcome
}

func equalIf(condition bool) Outcome {
	if condition {
		return Equal
	}
	return Different
}

// RawEqualsUnmarked reports whether a and b have the same representation apart from marks. Unlike in a comparison, two
// unknowns of the same type and refinements match. cty.NilVal matches only itself.
func RawEqualsUnmarked(a, b cty.Value) bool {
	if a == cty.NilVal || b == cty.NilVal {
		return a == b
	}
	a, _ = a.UnmarkDeep()
	b, _ = b.UnmarkDeep()
	return ctymem.RawEquals(a, b)
}
