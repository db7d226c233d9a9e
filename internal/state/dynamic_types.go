package state

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/schema"
	"github.com/hclconsole/hclconsole/internal/value"
	"github.com/hclconsole/hclconsole/internal/value/fastcty"
)

// LacksDynamicTypes reports whether the instance comes from terraform show -json, which omits the types of dynamic attributes.
func (i *Instance) LacksDynamicTypes() bool { return i.form == shownForm }

// RestoreTypes converts each dynamic attribute of stored, an object from terraform show -json, to its type in configured,
// provided that the conversion leaves its JSON unchanged. A computed attribute that repeats such an attribute gets the same type.
// stored may be cty.NilVal, and block may be nil.
func RestoreTypes(stored, configured cty.Value, block *schema.Block) cty.Value {
	if stored == cty.NilVal || block == nil || !block.Type().HasDynamicTypes() {
		return stored
	}
	restored := restoreTypes(stored, configured, block.Type())
	return value.MapChildren(restored, func(name value.Key, attribute cty.Value) cty.Value {
		if spec := block.Attributes[name.Name()]; spec == nil || !spec.Computed || spec.Optional || spec.Type != cty.DynamicPseudoType {
			return attribute
		}
		for argumentName, argument := range value.Children(restored) {
			spec := block.Attributes[argumentName.Name()]
			if spec != nil && !spec.Computed && spec.Type == cty.DynamicPseudoType && !attribute.IsNull() && haveSameJSON(attribute, argument) {
				return convertLosslessly(attribute, argument.Type())
			}
		}
		return attribute
	})
}

// restoreTypes descends to the parts of stored for which schemaType is dynamic.
func restoreTypes(stored, configured cty.Value, schemaType cty.Type) cty.Value {
	if schemaType == cty.DynamicPseudoType {
		return convertLosslessly(stored, configured.Type())
	}
	if !schemaType.HasDynamicTypes() || !isContainer(stored) {
		return stored
	}
	return value.MapChildren(stored, func(key value.Key, child cty.Value) cty.Value {
		_, counterpart, found := value.Child(configured, key)
		switch {
		case found && schemaType.IsCollectionType():
			return restoreTypes(child, counterpart, schemaType.ElementType())
		case found && schemaType.IsObjectType() && schemaType.HasAttribute(key.Name()):
			return restoreTypes(child, counterpart, schemaType.AttributeType(key.Name()))
		default:
			return child
		}
	})
}

// convertLosslessly returns v as targetType, or v itself if the conversion fails or changes the JSON of v.
func convertLosslessly(v cty.Value, targetType cty.Type) cty.Value {
	if converted, err := fastcty.Convert(v, targetType); err == nil && haveSameJSON(v, converted) {
		return converted
	}
	return v
}

// haveSameJSON reports whether a and b are equal apart from marks and the types of containers, nulls and unknowns.
func haveSameJSON(a, b cty.Value) bool {
	a, _ = a.Unmark()
	b, _ = b.Unmark()
	switch {
	case !a.IsKnown() || !b.IsKnown():
		return a.IsKnown() == b.IsKnown()
	case a.IsNull() || b.IsNull():
		return a.IsNull() == b.IsNull()
	case !isContainer(a) || !isContainer(b):
		return a.RawEquals(b)
	case a.LengthInt() != b.LengthInt() || value.IsMapping(a.Type()) != value.IsMapping(b.Type()):
		return false
	}
	for left, right := a.ElementIterator(), b.ElementIterator(); left.Next() && right.Next(); {
		leftKey, leftElement := left.Element()
		rightKey, rightElement := right.Element()
		if value.IsMapping(a.Type()) && !leftKey.RawEquals(rightKey) || !haveSameJSON(leftElement, rightElement) {
			return false
		}
	}
	return true
}

func isContainer(v cty.Value) bool {
	v, _ = v.Unmark()
	return v.IsKnown() && !v.IsNull() && v.CanIterateElements()
}
