package value

import (
	"reflect"

	"github.com/zclconf/go-cty/cty"
)

// IsMapping reports whether ty is a map or object type.
func IsMapping(ty cty.Type) bool { return ty.IsMapType() || ty.IsObjectType() }

// IsSequence reports whether ty is a tuple, list or set type.
func IsSequence(ty cty.Type) bool { return ty.IsTupleType() || ty.IsListType() || ty.IsSetType() }

// IsIndexed reports whether ty is a tuple or list type, whose elements, unlike a set's, have indexes.
func IsIndexed(ty cty.Type) bool { return ty.IsTupleType() || ty.IsListType() }

// typeResult keeps the whole argument of type(), because the type alone does not record which parts are sensitive.
type typeResult struct{ of cty.Value }

// NewTypeCapsule returns a type for the results of type(). Two results are equal if the types that they show are.
func NewTypeCapsule() cty.Type {
	return cty.CapsuleWithOps("type", reflect.TypeFor[typeResult](), &cty.CapsuleOps{
		RawEquals: func(a, b any) bool { return a.(*typeResult).of.Type().Equals(b.(*typeResult).of.Type()) },
	})
}

// TypeResult is the result of type(of), in a type from NewTypeCapsule.
func TypeResult(capsule cty.Type, of cty.Value) cty.Value {
	return cty.CapsuleVal(capsule, &typeResult{of})
}

// TypeOf returns x from a result of type(x), and false for any other value.
func TypeOf(v cty.Value) (cty.Value, bool) {
	if !v.Type().IsCapsuleType() || !v.IsKnown() || v.IsNull() {
		return cty.NilVal, false
	}
	v, _ = v.Unmark()
	result, ok := v.EncapsulatedValue().(*typeResult)
	if !ok {
		return cty.NilVal, false
	}
	return result.of, true
}
