package local

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/provider"
	"github.com/hclconsole/hclconsole/internal/value"
)

// sortInSDKOrder returns the members of a set in the order in which an SDKv2 provider sees them: by the checksum of their
// content, compared as text. That order affects what the provider renders.
func sortInSDKOrder(members []cty.Value) []cty.Value {
	if len(members) < 2 {
		return members
	}
	byChecksum := make(map[string]cty.Value, len(members))
	for _, member := range members {
		var content strings.Builder
		writeForChecksum(&content, member)
		byChecksum[checksum(content.String())] = member
	}
	ordered := make([]cty.Value, 0, len(members))
	for _, key := range slices.Sorted(maps.Keys(byChecksum)) {
		ordered = append(ordered, byChecksum[key])
	}
	return ordered
}

func writeForChecksum(to *strings.Builder, v cty.Value) {
	ty := v.Type()
	if ty.IsObjectType() {
		for name, attr := range value.Children(v) {
			to.WriteString(name.Name() + ":")
			writeForChecksum(to, attr)
		}
		return
	}
	if !value.IsSequence(ty) {
		to.WriteString(toString(v) + ";")
		return
	}
	var members []cty.Value
	if !v.IsNull() {
		members = v.AsValueSlice()
	}
	opening, closing := "(", ");"
	if ty.IsSetType() {
		members, opening, closing = sortInSDKOrder(members), "{", "};"
	}
	to.WriteString(opening)
	for _, member := range members {
		if member.Type().IsObjectType() {
			to.WriteString("<")
			writeForChecksum(to, member)
			to.WriteString(">;")
		} else {
			writeForChecksum(to, member)
		}
	}
	to.WriteString(closing)
}

// makeZeroValue returns what SDKv2 stores for an unset argument inside a block.
func makeZeroValue(ty cty.Type) cty.Value {
	switch {
	case ty == cty.String:
		return cty.StringVal("")
	case ty.IsListType():
		return cty.ListValEmpty(ty.ElementType())
	case ty.IsSetType():
		return cty.SetValEmpty(ty.ElementType())
	default:
		return cty.NullVal(ty)
	}
}

// withZeros fills in what is unset in some blocks, from defaults or else with zero values.
func withZeros(blocks cty.Value, defaults map[string]string) cty.Value {
	if blocks.IsNull() || !blocks.IsKnown() || !blocks.CanIterateElements() {
		return blocks
	}
	return value.MapChildren(blocks, func(key value.Key, v cty.Value) cty.Value {
		switch {
		case !v.IsNull():
			return withZeros(v, defaults)
		case v.Type() == cty.String:
			return cty.StringVal(defaults[key.Name()])
		default:
			return makeZeroValue(v.Type())
		}
	})
}

// setBlocks stores nested blocks as SDKv2 does: with zero values or defaults for what is unset, and null for none.
func (r *readOperation) setBlocks(name string, defaults map[string]string) {
	blocks := getAttribute(r.config, name)
	if blocks.IsKnown() && len(getElements(r.config, name)) == 0 {
		blocks = cty.NullVal(blocks.Type())
	}
	r.set(name, withZeros(blocks, defaults), provider.AttributeSource{Kind: provider.Configured})
}
