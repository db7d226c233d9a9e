package schema

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/redact"
	"github.com/hclconsole/hclconsole/internal/value"
	"github.com/hclconsole/hclconsole/internal/value/ctymem"
)

// MarkSensitive returns v with every part marked that the schema calls
// sensitive. A set with such a part is marked whole. Parts of v that do not
// fit the block stay as they are.
func (b *Block) MarkSensitive(v cty.Value) cty.Value {
	if !b.hasSensitive() {
		return v
	}
	bare, outer := v.Unmark()
	if !bare.IsKnown() || bare.IsNull() || !bare.Type().IsObjectType() {
		return v
	}
	attrs := bare.AsValueMap()
	for name, val := range attrs {
		attr, nested := b.Attributes[name], b.Blocks[name]
		switch {
		case attr != nil && attr.Sensitive:
			attrs[name] = val.Mark(value.Sensitive)
		case attr != nil && attr.Nested != nil:
			attrs[name] = attr.Nested.markEach(val, attr.Nested.Nesting)
		case nested != nil:
			attrs[name] = nested.markEach(val, nested.Nesting)
		}
	}
	return ctymem.ObjectLike(bare.Type(), attrs).WithMarks(outer)
}

// markEach follows the value's own type where it can: a state from another release of the provider may hold a list where the
// schema has one object.
func (b *Block) markEach(v cty.Value, nesting Nesting) cty.Value {
	if !b.hasSensitive() {
		return v
	}
	bare, outer := v.Unmark()
	ty := bare.Type()
	switch {
	case !bare.IsKnown() || bare.IsNull() || !bare.CanIterateElements() || bare.LengthInt() == 0:
		return v
	case ty.IsObjectType() && nesting != Map:
		return b.MarkSensitive(v)
	case value.IsMapping(ty):
		members := bare.AsValueMap()
		for key, member := range members {
			members[key] = b.MarkSensitive(member)
		}
		if ty.IsMapType() {
			return cty.MapVal(members).WithMarks(outer)
		}
		return cty.ObjectVal(members).WithMarks(outer)
	}
	members := bare.AsValueSlice()
	for i, member := range members {
		members[i] = b.MarkSensitive(member)
	}
	switch {
	case ty.IsListType():
		return cty.ListVal(members).WithMarks(outer)
	case ty.IsSetType():
		return cty.SetVal(members).WithMarks(outer)
	default:
		return cty.TupleVal(members).WithMarks(outer)
	}
}

// IsSecret reports whether path leads to or into a sensitive or write-only attribute. It holds the names of nested blocks,
// attributes and map keys, without indexes. The for_each of a dynamic block is secret if the block has such an attribute.
func (b *Block) IsSecret(path []string) bool {
	if len(path) == 0 {
		return false
	}
	var nested *Block
	var nesting Nesting
	switch attr, block := b.Attributes[path[0]], b.Blocks[path[0]]; {
	case attr != nil && (attr.Sensitive || attr.WriteOnly):
		return true
	case attr != nil && attr.Nested != nil:
		nested, nesting = attr.Nested.Block, attr.Nested.Nesting
	case block != nil:
		nested, nesting = block.Block, block.Nesting
	default:
		return false
	}
	rest := path[1:]
	return len(rest) > 0 && (nested.IsSecret(rest) || nesting == Map && nested.IsSecret(rest[1:]) || rest[0] == "for_each" && nested.hasSensitive())
}

// MarkCopies is redact.MarkCopies for the attributes that only the provider sets. A nil Block leaves object as it is.
func (b *Block) MarkCopies(object cty.Value) cty.Value {
	if b == nil {
		return object
	}
	return redact.MarkCopies(object, func(name string) bool {
		attribute := b.Attributes[name]
		return attribute != nil && attribute.Computed && !attribute.Optional
	})
}
