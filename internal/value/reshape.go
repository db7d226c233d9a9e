package value

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/value/ctymem"
)

// SequenceLike makes a list or set, as like is, if the elements allow it, and otherwise a tuple.
func SequenceLike(like cty.Type, elements []cty.Value) cty.Value {
	switch {
	case !like.IsListType() && !like.IsSetType() || len(elements) > 0 && !cty.CanListVal(elements):
		return cty.TupleVal(elements)
	case len(elements) == 0 && like.IsSetType():
		return cty.SetValEmpty(like.ElementType())
	case len(elements) == 0:
		return cty.ListValEmpty(like.ElementType())
	case like.IsSetType():
		return ctymem.SetVal(elements)
	default:
		return cty.ListVal(elements)
	}
}

// MappingLike makes a map if like is one and the elements allow it, and otherwise an object.
func MappingLike(like cty.Type, elements map[string]cty.Value) cty.Value {
	switch {
	case !like.IsMapType() || len(elements) > 0 && !cty.CanMapVal(elements):
		return cty.ObjectVal(elements)
	case len(elements) == 0:
		return cty.MapValEmpty(like.ElementType())
	default:
		return cty.MapVal(elements)
	}
}

// MapChildren replaces each element or attribute of a known collection, object or tuple.
func MapChildren(v cty.Value, replace func(Key, cty.Value) cty.Value) cty.Value {
	if IsMapping(v.Type()) {
		elements := map[string]cty.Value{}
		for key, child := range Children(v) {
			elements[key.Name()] = replace(key, child)
		}
		return MappingLike(v.Type(), elements).WithSameMarks(v)
	}
	var elements []cty.Value
	for key, child := range Children(v) {
		elements = append(elements, replace(key, child))
	}
	return SequenceLike(v.Type(), elements).WithSameMarks(v)
}

// WithEntry sets one name in a known map or object; cty.NilVal removes it.
func WithEntry(v cty.Value, name string, entry cty.Value) cty.Value {
	elements := map[string]cty.Value{}
	for key, child := range Children(v) {
		elements[key.Name()] = child
	}
	elements[name] = entry
	if entry == cty.NilVal {
		delete(elements, name)
	}
	return MappingLike(v.Type(), elements).WithSameMarks(v)
}

// CopyMarks returns v with the marks that model has at the same paths.
func CopyMarks(v, model cty.Value) cty.Value {
	if plain, _ := v.Unmark(); plain.IsKnown() && !plain.IsNull() && plain.CanIterateElements() && ctymem.ContainsMarked(model) {
		v = MapChildren(v, func(key Key, child cty.Value) cty.Value {
			if _, counterpart, ok := Child(model, key); ok {
				return CopyMarks(child, counterpart)
			}
			return child
		})
	}
	return v.WithSameMarks(model)
}
