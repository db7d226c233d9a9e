package eval

import (
	"maps"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/schema"
)

// inferSchema returns a substitute for a missing schema. Each attribute that the module refers to, or that a stored
// instance of the type has, is optional and computed.
func (r *Resource) inferSchema() *schema.Block {
	if r.inferred != nil {
		return r.inferred
	}
	attributes := map[string]*schema.Attribute{}
	computed := func(name string, ty cty.Type) {
		attributes[name] = &schema.Attribute{Type: ty, Optional: true, Computed: true}
	}
	computed("id", cty.String)
	for _, name := range r.module.pass.graph.ReferencedAttributes(r.module.tree.Module, r.decl.Addr) {
		computed(name, cty.DynamicPseudoType)
	}
	if sample := r.module.pass.config.State().Sample(r.decl.Addr.Mode, r.decl.Addr.Type); sample != nil {
		if value, err := sample.Value(nil); err == nil {
			for name, ty := range value.Type().AttributeTypes() {
				// The state does not distinguish a list from a set, or a map from an object.
				if !ty.IsPrimitiveType() {
					ty = cty.DynamicPseudoType
				}
				computed(name, ty)
			}
		}
	}
	r.inferred = &schema.Block{Attributes: attributes}
	return r.inferred
}

func newInferredBlock() *schema.NestedBlock {
	return &schema.NestedBlock{Nesting: schema.List, Max: schema.Unbounded, Block: &schema.Block{}}
}

// withAttribute returns a copy of block in which name is an attribute.
func withAttribute(block *schema.Block, name string, spec *schema.Attribute) *schema.Block {
	extended := copyBlockWithout(block, name)
	extended.Attributes[name] = spec
	return extended
}

// withBlock returns a copy of block in which name is a nested block.
func withBlock(block *schema.Block, name string, spec *schema.NestedBlock) *schema.Block {
	extended := copyBlockWithout(block, name)
	extended.Blocks[name] = spec
	return extended
}

func copyBlockWithout(block *schema.Block, name string) *schema.Block {
	reduced := &schema.Block{Attributes: map[string]*schema.Attribute{}, Blocks: map[string]*schema.NestedBlock{}}
	maps.Copy(reduced.Attributes, block.Attributes)
	maps.Copy(reduced.Blocks, block.Blocks)
	delete(reduced.Attributes, name)
	delete(reduced.Blocks, name)
	return reduced
}
