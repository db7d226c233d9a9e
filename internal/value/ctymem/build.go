package ctymem

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/set"
)

// SetVal is cty.SetVal. Unknowns all have the same hash, so the library compares each member that contains one with all earlier
// members, although no two are equal. SetVal appends them to their bucket directly.
func SetVal(elements []cty.Value) cty.Value {
	var memo Memo
	ty := elements[0].Type()
	if slices.ContainsFunc(elements, func(v cty.Value) bool { return !SameType(v.Type(), ty) || memo.ContainsMarked(v) }) {
		return cty.SetVal(elements)
	}
	result := cty.SetValEmpty(ty)
	members, _ := payloadOf(result).(set.Set[any])
	buckets := bucketsOf(members)
	for _, element := range elements {
		if memo.IsWhollyKnown(element) {
			members.Add(payloadOf(element))
		} else {
			hash := element.Hash()
			buckets[hash] = append(buckets[hash], payloadOf(element))
		}
	}
	return result
}

// SortedStrings returns the members of a set in the library's order, if all are strings that are known and not null. The library
// sorts them again for each walk, with a comparison that costs ten times as much.
func SortedStrings(v cty.Value) ([]cty.Value, bool) {
	members, ok := payloadOf(v).(set.Set[any])
	if !ok || v.Type().ElementType() != cty.String {
		return nil, false
	}
	texts := make([]string, 0, len(bucketsOf(members)))
	for _, bucket := range bucketsOf(members) {
		for _, member := range bucket {
			text, ok := member.(string)
			if !ok {
				return nil, false
			}
			texts = append(texts, text)
		}
	}
	slices.Sort(texts)
	sorted := make([]cty.Value, len(texts))
	for n, text := range texts {
		sorted[n] = valueOf(cty.String, text)
	}
	return sorted, true
}

// MergeObjects returns an object with the attributes of all objects, of which later ones take precedence. It returns false unless
// each is known, not null and without a mark of its own.
func MergeObjects(objects []cty.Value) (cty.Value, bool) {
	size := 0
	for _, object := range objects {
		attrs, ok := payloadOf(object).(map[string]any)
		if !ok || !object.Type().IsObjectType() || len(object.Type().OptionalAttributes()) > 0 {
			return cty.NilVal, false
		}
		size = max(size, len(attrs))
	}
	types, merged := make(map[string]cty.Type, size), make(map[string]any, size)
	for _, object := range objects {
		attrs, _ := payloadOf(object).(map[string]any)
		maps.Copy(types, object.Type().AttributeTypes())
		maps.Copy(merged, attrs)
	}
	return valueOf(cty.Object(types), merged), true
}

// ObjectLike is cty.ObjectVal, but reuses the type model if the result has that type. The library builds the type twice for each
// object, which for a resource of a hundred attributes costs more than evaluating its arguments.
func ObjectLike(model cty.Type, attrs map[string]cty.Value) cty.Value {
	if !model.IsObjectType() || len(model.AttributeTypes()) != len(attrs) || len(model.OptionalAttributes()) > 0 {
		return cty.ObjectVal(attrs)
	}
	types, parts := model.AttributeTypes(), make(map[string]any, len(attrs))
	for name, attr := range attrs {
		if ty, ok := types[name]; !ok || !SameType(ty, attr.Type()) {
			return cty.ObjectVal(attrs)
		}
		parts[name] = payloadOf(attr)
	}
	return valueOf(model, parts)
}
