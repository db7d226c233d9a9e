package ctymem

import (
	"maps"
	"math/big"
	"reflect"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/set"
)

// SameType is a.Equals(b), but does not look into the parts that the two share.
func SameType(a, b cty.Type) bool {
	switch {
	case a.IsObjectType() && b.IsObjectType():
		return maps.Equal(a.OptionalAttributes(), b.OptionalAttributes()) &&
			(typeID(a) == typeID(b) || maps.EqualFunc(a.AttributeTypes(), b.AttributeTypes(), SameType))
	case a.IsTupleType() && b.IsTupleType():
		return typeID(a) == typeID(b) || slices.EqualFunc(a.TupleElementTypes(), b.TupleElementTypes(), SameType)
	case a.IsListType() && b.IsListType(), a.IsMapType() && b.IsMapType(), a.IsSetType() && b.IsSetType():
		return SameType(a.ElementType(), b.ElementType())
	default:
		return a.Equals(b)
	}
}

// Identical reports whether two collections, tuples or objects are one and the same in memory, and so are RawEquals.
func Identical(a, b cty.Value) bool {
	id, ok := IDOf(a)
	return ok && id == payloadID(payloadOf(b)) && SameType(a.Type(), b.Type())
}

// RawEquals is a.RawEquals(b), but also takes cty.NilVal, and is many times faster on strings and on values that share their parts.
func RawEquals(a, b cty.Value) bool {
	if a == cty.NilVal || b == cty.NilVal {
		return (a == cty.NilVal) == (b == cty.NilVal)
	}
	if text, ok := payloadOf(a).(string); ok {
		other, ok := payloadOf(b).(string)
		return ok && text == other
	}
	return Identical(a, b) || a.RawEquals(b)
}

// areInterchangeable reports whether no operation can distinguish a from b. It returns false for large values that do not share
// memory.
func areInterchangeable(a, b cty.Value) bool {
	if a.IsMarked() || b.IsMarked() {
		plainA, marksA := a.Unmark()
		plainB, marksB := b.Unmark()
		return marksA.Equal(marksB) && areInterchangeable(plainA, plainB)
	}
	budget := memoThreshold
	return samePayload(payloadOf(a), payloadOf(b), &budget) && SameType(a.Type(), b.Type())
}

func samePayload(a, b any, budget *int) bool {
	*budget--
	if *budget < 0 {
		return false
	}
	samePart := func(a, b any) bool { return samePayload(a, b, budget) }
	switch a := a.(type) {
	case nil, string, bool:
		return a == b
	case *big.Float:
		// Precision and the sign of a zero affect later arithmetic.
		b, ok := b.(*big.Float)
		return ok && a.Cmp(b) == 0 && a.Prec() == b.Prec() && a.Signbit() == b.Signbit()
	case []any:
		b, ok := b.([]any)
		return ok && (sliceID(a) == sliceID(b) || slices.EqualFunc(a, b, samePart))
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && (mapID(a) == mapID(b) || maps.EqualFunc(a, b, samePart))
	case set.Set[any]:
		b, ok := b.(set.Set[any])
		return ok && (payloadID(a) == payloadID(b) || len(bucketsOf(a))+len(bucketsOf(b)) == 0)
	default:
		// An unknown or a capsule is a pointer. A marked part is not, and counts as different.
		return reflect.TypeOf(a).Kind() == reflect.Pointer && a == b
	}
}
