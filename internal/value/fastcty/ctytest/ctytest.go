// Package ctytest generates random types and values for tests that compare a fast path with the library.
package ctytest

import (
	"maps"
	"slices"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"github.com/hclconsole/hclconsole/internal/value"
)

// Check runs the property once for each seed from 0 up, so every run draws the same cases.
func Check(t *testing.T, seeds int, property func(*rapid.T) error) {
	t.Helper()
	type outcome struct{ err error }
	cases := rapid.Custom(func(t *rapid.T) outcome { return outcome{property(t)} })
	for seed := range seeds {
		if err := cases.Example(seed).err; err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

// Pick draws one of the choices, each as likely as the others.
func Pick[T any](t *rapid.T, choices ...T) T { return choices[drawUniform(t, len(choices))] }

// drawUniform avoids rapid's integers, which favour small values.
func drawUniform(t *rapid.T, count int) int {
	n := 0
	for range 7 {
		n *= 2
		if rapid.Bool().Draw(t, "bit") {
			n++
		}
	}
	return n % count
}

// Type draws a type constraint, which may contain any and optional attributes.
func Type(t *rapid.T, depth int) cty.Type {
	if depth == 0 || drawUniform(t, 5) == 0 {
		return Pick(t, cty.String, cty.String, cty.Number, cty.Bool, cty.DynamicPseudoType)
	}
	switch drawUniform(t, 6) {
	case 0, 1:
		return cty.List(Type(t, depth-1))
	case 2:
		return cty.Set(Type(t, depth-1))
	case 3:
		return cty.Map(Type(t, depth-1))
	case 4:
		return cty.Tuple([]cty.Type{Type(t, depth-1), Type(t, depth-1)})
	}
	attrs := map[string]cty.Type{"a": Type(t, depth-1), "b": Type(t, depth-1)}
	return cty.ObjectWithOptionalAttrs(attrs, Pick(t, nil, []string{"b"}, []string{"a", "b"}))
}

// Value draws a value that mostly converts to ty. Parts of it may be null, unknown or marked.
func Value(t *rapid.T, ty cty.Type) cty.Value {
	if ty == cty.DynamicPseudoType {
		ty = Type(t, drawUniform(t, 2))
	}
	var v cty.Value
	switch drawUniform(t, 40) {
	case 0:
		v = cty.NullVal(ty.WithoutOptionalAttributesDeep())
	case 1:
		v = cty.UnknownVal(ty.WithoutOptionalAttributesDeep())
	case 2:
		v = Pick(t, cty.DynamicVal, cty.NullVal(cty.DynamicPseudoType), cty.UnknownVal(cty.String).RefineNotNull())
	case 3:
		v = drawKnown(t, Type(t, 1))
	default:
		v = drawKnown(t, ty)
	}
	if drawUniform(t, 16) == 0 {
		v = v.Mark(Pick(t, value.Sensitive, value.Ephemeral))
	}
	return v
}

func drawKnown(t *rapid.T, ty cty.Type) cty.Value {
	switch {
	case ty == cty.Number:
		return Pick(t, cty.Zero, cty.Zero.Negate(), cty.NumberIntVal(1), cty.NumberFloatVal(0.1), cty.MustParseNumberVal("0.1"), cty.StringVal("1"))
	case ty == cty.Bool:
		return Pick(t, cty.True, cty.False, cty.StringVal("true"))
	case ty.IsListType() || ty.IsSetType():
		return drawSequence(t, slices.Repeat([]cty.Type{ty.ElementType()}, drawUniform(t, 5)))
	case ty.IsTupleType():
		return drawSequence(t, ty.TupleElementTypes())
	case ty.IsMapType():
		return drawMapping(t, map[string]cty.Type{"a": ty.ElementType(), "b": ty.ElementType(), "c": ty.ElementType()})
	case ty.IsObjectType():
		return drawMapping(t, ty.AttributeTypes())
	}
	return Pick(t, cty.StringVal("a"), cty.StringVal("b"), cty.StringVal("1"), cty.StringVal(""), cty.NumberIntVal(2))
}

func drawSequence(t *rapid.T, types []cty.Type) cty.Value {
	elements := make([]cty.Value, len(types))
	for i, ty := range types {
		elements[i] = Value(t, ty)
	}
	if len(elements) == 0 || !sameType(elements) {
		return cty.TupleVal(elements)
	}
	return Pick(t, cty.TupleVal, cty.ListVal, cty.ListVal, cty.SetVal)(elements)
}

func drawMapping(t *rapid.T, types map[string]cty.Type) cty.Value {
	attrs := map[string]cty.Value{}
	for _, name := range slices.Sorted(maps.Keys(types)) {
		if drawUniform(t, 6) > 0 {
			attrs[name] = Value(t, types[name])
		}
	}
	if len(attrs) == 0 || !sameType(slices.Collect(maps.Values(attrs))) {
		return cty.ObjectVal(attrs)
	}
	return Pick(t, cty.ObjectVal, cty.MapVal)(attrs)
}

func sameType(values []cty.Value) bool {
	return !slices.ContainsFunc(values, func(v cty.Value) bool { return !v.Type().Equals(values[0].Type()) })
}
