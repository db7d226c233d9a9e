package bundled

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/provider/metadata"
	"github.com/hclconsole/hclconsole/internal/schema"
)

// Replacement states whether a change of an argument requires replacement of the object.
type Replacement string

// The values of Replacement. It is empty for an attribute that cannot be set, and for a data source.
const (
	AlwaysReplaces       Replacement = "yes"
	NeverReplaces        Replacement = "no"
	SometimesReplaces    Replacement = "depends"
	UndeterminedReplaces Replacement = "undetermined"
)

// FieldDescription documents an attribute or a nested block type.
type FieldDescription struct {
	Name string
	Type cty.Type

	IsBlock, IsRequired, IsOptional, IsSensitive bool
	// IsComputed is true if the provider chooses the value of the unset field.
	IsComputed bool
	// Default is cty.NilVal if the field has no constant default.
	Default         cty.Value
	RequiresReplace Replacement
	// ListNested is nil unless the field holds objects with fields of their own.
	ListNested func() []FieldDescription
}

// Catalog documents the types of one provider from its schema and bundled metadata. It starts no provider.
type Catalog struct{ *bundled }

// OpenCatalog takes the arguments of New.
func OpenCatalog(name addr.Provider, schemas *schema.Catalog, constraints []string, locked string) Catalog {
	return Catalog{New(name, schemas, constraints, locked).(*bundled)}
}

// DescribeType returns the fields of a type sorted by name, or false if there is no schema for it.
func (c Catalog) DescribeType(mode addr.ResourceMode, typeName string) ([]FieldDescription, bool) {
	types := c.Schema(mode, typeName)
	if types == nil {
		return nil, false
	}
	t := &resourceType{schema: types, unread: true}
	if mode == addr.Managed {
		t = c.resourceType(typeName)
	}
	return (&planner{resourceType: t}).describeFields(t.buildFields(types.Block), types.Block), true
}

func (p *planner) describeFields(fields *fieldSet, block *schema.Block) []FieldDescription {
	descriptions := make([]FieldDescription, len(fields.fields))
	for index, f := range fields.fields {
		description := FieldDescription{Name: f.name, Type: f.ty, IsBlock: f.isBlock, IsSensitive: f.sensitive, IsComputed: f.isComputed()}
		var nested *schema.Block
		if f.isBlock {
			description.IsRequired, nested = block.Blocks[f.name].Min > 0, block.Blocks[f.name].Block
		} else if attribute := block.Attributes[f.name]; f.inner != nil {
			description.IsRequired, nested = attribute.Required, attribute.Members().Block
		} else {
			description.IsRequired = attribute.Required
		}
		// SDKv2 declares id as optional, although it cannot be set.
		description.IsOptional = f.optional && !description.IsRequired && (f.schemaPath != "id" || !f.computed || p.unread)
		if f.WhenUnset == metadata.Default && len(f.VariesWith) == 0 {
			description.Default, _ = convert.Convert(f.Default, f.ty)
		}
		if !p.unread && (description.IsRequired || description.IsOptional) {
			description.RequiresReplace = p.classifyReplacement(f)
		}
		if nested != nil {
			description.ListNested = func() []FieldDescription { return p.describeFields(f.inner(), nested) }
		}
		descriptions[index] = description
	}
	return descriptions
}

func (p *planner) classifyReplacement(f *field) Replacement {
	switch {
	case f.OnChange == metadata.Replaces && !f.isBlock, p.vendor == "terraform" && p.rules.replaced[f.schemaPath] != nil:
		return AlwaysReplaces
	case p.lacksReplacementRule(f):
		return UndeterminedReplaces
	case p.canForce(f):
		return SometimesReplaces
	default:
		return NeverReplaces
	}
}
