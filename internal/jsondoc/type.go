package jsondoc

import (
	"github.com/tidwall/gjson"
	"github.com/zclconf/go-cty/cty"
)

// ParseType parses a type in cty's JSON notation, such as ["list","string"], and makes optional attributes required. A state can
// hold a type for every instance, for which cty's own parser is too slow.
func ParseType(node gjson.Result) (cty.Type, bool) {
	switch node.Str {
	case "string":
		return cty.String, true
	case "number":
		return cty.Number, true
	case "bool":
		return cty.Bool, true
	case "dynamic":
		return cty.DynamicPseudoType, true
	}
	if parts := node.Array(); len(parts) == 2 || len(parts) == 3 && parts[0].Str == "object" {
		return parseCompoundType(parts[0].Str, parts[1])
	}
	return cty.NilType, false
}

func parseCompoundType(kind string, inner gjson.Result) (cty.Type, bool) {
	switch kind {
	case "list":
		return parseCollectionType(cty.List, inner)
	case "set":
		return parseCollectionType(cty.Set, inner)
	case "map":
		return parseCollectionType(cty.Map, inner)
	case "object":
		return parseObjectType(inner)
	case "tuple":
		return parseTupleType(inner)
	}
	return cty.NilType, false
}

func parseCollectionType(of func(cty.Type) cty.Type, inner gjson.Result) (cty.Type, bool) {
	element, ok := ParseType(inner)
	return of(element), ok
}

func parseObjectType(inner gjson.Result) (cty.Type, bool) {
	attrs := make(map[string]cty.Type)
	for name, member := range inner.All() {
		ty, ok := ParseType(member)
		if !ok {
			return cty.NilType, false
		}
		attrs[name.Str] = ty
	}
	return cty.Object(attrs), inner.IsObject()
}

func parseTupleType(inner gjson.Result) (cty.Type, bool) {
	var elements []cty.Type
	for member := range inner.Values() {
		ty, ok := ParseType(member)
		if !ok {
			return cty.NilType, false
		}
		elements = append(elements, ty)
	}
	return cty.Tuple(elements), inner.IsArray()
}
