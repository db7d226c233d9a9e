package state

import (
	"maps"
	"slices"

	"github.com/tidwall/gjson"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// inferAttribute decodes a top-level attribute with an inferred type. There an object of primitives is usually a map, such as tags.
func (d decoder) inferAttribute(node gjson.Result, unknown *pathTrie) cty.Value {
	if !node.IsObject() || unknown.isWhole() {
		return d.infer(node, unknown)
	}
	if value, ty, found := unwrap(node); found && d.isWrapped {
		return d.decodeTyped(value, ty, unknown)
	}
	values := decodeMembers(node, unknown, d.infer)
	for _, value := range values {
		if ty := value.Type(); !ty.IsPrimitiveType() && ty != cty.DynamicPseudoType {
			return cty.ObjectVal(values)
		}
	}
	return buildMap(values, cty.DynamicPseudoType)
}

// infer decodes a nested value with an inferred type. There {"type": "string", "value": "x"} is probably a block, so only a
// compound type identifies a wrapper.
func (d decoder) infer(node gjson.Result, unknown *pathTrie) cty.Value {
	switch {
	case node.Type != gjson.JSON || unknown.isWhole():
		return d.decodeTyped(node, cty.DynamicPseudoType, unknown)
	case node.IsArray():
		return buildList(decodeElements(node, unknown, d.infer), cty.DynamicPseudoType)
	}
	if value, ty, found := unwrap(node); found && d.isWrapped && !ty.IsPrimitiveType() {
		return d.decodeTyped(value, ty, unknown)
	}
	return cty.ObjectVal(decodeMembers(node, unknown, d.infer))
}

// buildList returns a list, or a tuple if values have no common type. ifEmpty is the element type of an empty list.
func buildList(values []cty.Value, ifEmpty cty.Type) cty.Value {
	if len(values) == 0 {
		return cty.ListValEmpty(ifEmpty)
	}
	if aligned, ok := unifyValues(values); ok {
		return cty.ListVal(aligned)
	}
	return cty.TupleVal(values)
}

func buildSet(values []cty.Value, ifEmpty cty.Type) cty.Value {
	if len(values) == 0 {
		return cty.SetValEmpty(ifEmpty)
	}
	if aligned, ok := unifyValues(values); ok {
		return cty.SetVal(aligned)
	}
	return cty.TupleVal(values)
}

// buildMap returns a map, or an object if values have no common type. ifEmpty is the element type of an empty map.
func buildMap(values map[string]cty.Value, ifEmpty cty.Type) cty.Value {
	if len(values) == 0 {
		return cty.MapValEmpty(ifEmpty)
	}
	keys := slices.Collect(maps.Keys(values))
	ordered := make([]cty.Value, len(keys))
	for i, key := range keys {
		ordered[i] = values[key]
	}
	aligned, ok := unifyValues(ordered)
	if !ok {
		return cty.ObjectVal(values)
	}
	for i, key := range keys {
		values[key] = aligned[i]
	}
	return cty.MapVal(values)
}

// unifyValues converts values to one type, if their types differ only where a null, an unknown or an empty collection left them
// dynamic. Unlike cty's unification it never converts a number to a string.
func unifyValues(values []cty.Value) ([]cty.Value, bool) {
	common, same := values[0].Type(), true
	for _, value := range values[1:] {
		if value.Type().Equals(common) {
			continue
		}
		var ok bool
		common, ok = mergeTypes(common, value.Type())
		if !ok {
			return nil, false
		}
		same = false
	}
	if same {
		return values, true
	}
	aligned := make([]cty.Value, len(values))
	for i, value := range values {
		var err error
		aligned[i], err = convert.Convert(value, common)
		if err != nil || !aligned[i].Type().Equals(common) {
			return nil, false
		}
	}
	return aligned, true
}

// mergeTypes returns the type that replaces each dynamic part of a or b with the other's type. It reports false if they conflict.
func mergeTypes(a, b cty.Type) (cty.Type, bool) {
	switch {
	case a == cty.DynamicPseudoType:
		return b, true
	case b == cty.DynamicPseudoType:
		return a, true
	case a.IsListType() && b.IsListType():
		return mergeElementTypes(cty.List, a, b)
	case a.IsSetType() && b.IsSetType():
		return mergeElementTypes(cty.Set, a, b)
	case a.IsMapType() && b.IsMapType():
		return mergeElementTypes(cty.Map, a, b)
	case a.IsObjectType() && b.IsObjectType():
		return mergeAttributeTypes(a.AttributeTypes(), b.AttributeTypes())
	default:
		return a, a.Equals(b)
	}
}

func mergeElementTypes(of func(cty.Type) cty.Type, a, b cty.Type) (cty.Type, bool) {
	element, ok := mergeTypes(a.ElementType(), b.ElementType())
	return of(element), ok
}

func mergeAttributeTypes(a, b map[string]cty.Type) (cty.Type, bool) {
	filled := make(map[string]cty.Type, len(a))
	for name, ty := range a {
		other, ok := b[name]
		if ok {
			filled[name], ok = mergeTypes(ty, other)
		}
		if !ok {
			return cty.NilType, false
		}
	}
	return cty.Object(filled), len(a) == len(b)
}
