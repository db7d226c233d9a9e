package fastcty

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/hclconsole/hclconsole/internal/value/ctymem"
)

// Unify returns the type that convert.UnifyUnsafe finds, or cty.NilType.
func Unify(types []cty.Type) cty.Type {
	if len(types) == 0 {
		return cty.NilType
	}
	if isUniform(types) {
		return types[0]
	}
	types = removeDuplicates(types)
	if common, ok := unifyByShape(types); ok {
		return common
	}
	common, _ := convert.UnifyUnsafe(types)
	return common
}

// isUniform reports whether unification would leave all of types unchanged.
func isUniform(types []cty.Type) bool {
	return allEqual(types[1:], types[0]) && !hasOptionalAttributes(types[0])
}

func allEqual(types []cty.Type, expected cty.Type) bool {
	return !slices.ContainsFunc(types, func(ty cty.Type) bool { return !ctymem.SameType(ty, expected) })
}

// maxTracked bounds the search for duplicates, which would itself be quadratic among types that all differ.
const maxTracked = 32

// removeDuplicates keeps the first and the last occurrence of each type: those two indexes determine its rank in the library's
// order of preference.
func removeDuplicates(types []cty.Type) []cty.Type {
	var tracked []cty.Type
	var last []int
	keep := make([]bool, len(types))
	for i, ty := range types {
		if seen := slices.IndexFunc(tracked, ty.Equals); seen >= 0 {
			last[seen] = i
			continue
		}
		keep[i] = true
		if len(tracked) < maxTracked {
			tracked, last = append(tracked, ty), append(last, i)
		}
	}
	for _, i := range last {
		keep[i] = true
	}
	var kept []cty.Type
	for i, ty := range types {
		if keep[i] {
			kept = append(kept, ty)
		}
	}
	return kept
}

// unifyByShape follows the library into tuples and objects, so that duplicates are dropped at every level. It returns false where
// the library would fall back to another strategy.
func unifyByShape(types []cty.Type) (cty.Type, bool) {
	var tuples, objects, lists, mapTypes int
	for _, ty := range types {
		switch {
		case ty.IsTupleType():
			tuples++
		case ty.IsObjectType():
			objects++
		case ty.IsListType():
			lists++
		case ty.IsMapType():
			mapTypes++
		}
	}
	switch len(types) {
	case lists, mapTypes:
		return cty.NilType, false
	case tuples:
		return unifyTuples(types)
	case objects:
		return unifyObjects(types)
	case tuples + lists:
		return unifyWithCollections(types, cty.List)
	case objects + mapTypes:
		return unifyWithCollections(types, cty.Map)
	}
	return cty.NilType, false
}

func unifyTuples(types []cty.Type) (cty.Type, bool) {
	length := types[0].Length()
	if slices.ContainsFunc(types, func(ty cty.Type) bool { return ty.Length() != length }) {
		return unifyAsCollection(types, cty.List)
	}
	elements := make([]cty.Type, length)
	for i := range elements {
		elements[i] = unifyAcross(types, func(ty cty.Type) cty.Type { return ty.TupleElementType(i) })
		if elements[i] == cty.NilType {
			return cty.NilType, false
		}
	}
	return requireConvertible(types, cty.Tuple(elements))
}

func unifyObjects(types []cty.Type) (cty.Type, bool) {
	first := types[0].AttributeTypes()
	for _, ty := range types[1:] {
		if !maps.EqualFunc(first, ty.AttributeTypes(), func(_, _ cty.Type) bool { return true }) {
			return unifyAsCollection(types, cty.Map)
		}
	}
	attrs := make(map[string]cty.Type, len(first))
	for name := range first {
		attrs[name] = unifyAcross(types, func(ty cty.Type) cty.Type { return ty.AttributeType(name) })
		if attrs[name] == cty.NilType {
			return cty.NilType, false
		}
	}
	return requireConvertible(types, cty.Object(attrs))
}

func unifyAcross(types []cty.Type, part func(cty.Type) cty.Type) cty.Type {
	parts := make([]cty.Type, len(types))
	for i, ty := range types {
		parts[i] = part(ty)
	}
	return Unify(parts)
}

// unifyAsCollection finds the list that all the tuples fit, or the map that all the objects fit.
func unifyAsCollection(types []cty.Type, collection func(cty.Type) cty.Type) (cty.Type, bool) {
	var parts []cty.Type
	for _, ty := range types {
		if ty.IsTupleType() {
			parts = append(parts, ty.TupleElementTypes()...)
		} else {
			parts = slices.AppendSeq(parts, maps.Values(ty.AttributeTypes()))
		}
	}
	element := Unify(parts)
	if element == cty.NilType {
		return cty.NilType, false
	}
	return requireConvertible(types, collection(element))
}

// unifyWithCollections unifies tuples with lists, or objects with maps.
func unifyWithCollections(types []cty.Type, collection func(cty.Type) cty.Type) (cty.Type, bool) {
	structural := slices.DeleteFunc(slices.Clone(types), cty.Type.IsCollectionType)
	replacement, ok := unifyAsCollection(structural, collection)
	if !ok {
		return cty.NilType, false
	}
	common := unifyAcross(types, func(ty cty.Type) cty.Type {
		if ty.IsCollectionType() {
			return ty
		}
		return replacement
	})
	return common, common != cty.NilType
}

// requireConvertible returns common if all of types convert to it.
func requireConvertible(types []cty.Type, common cty.Type) (cty.Type, bool) {
	for _, ty := range types {
		if !ty.Equals(common) && convert.GetConversionUnsafe(ty, common) == nil {
			return cty.NilType, false
		}
	}
	return common, true
}
