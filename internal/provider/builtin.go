package provider

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/schema"
)

// IsBuiltIn reports whether the provider is the one inside Terraform, which needs no plugin and no requirement.
func IsBuiltIn(name addr.Provider) bool { return name.Namespace == "builtin" }

// Imported returns the object that an import of id produces, or cty.NilVal if that requires a remote system. An imported terraform_data has
// only its id.
func Imported(name addr.Provider, block *schema.Block, id cty.Value) cty.Value {
	id, err := convert.Convert(id, cty.String)
	if !IsBuiltIn(name) || err != nil || !id.IsKnown() || id.IsNull() || id.IsMarked() {
		return cty.NilVal
	}
	attributes := map[string]cty.Value{}
	for attribute, ty := range block.Type().AttributeTypes() {
		attributes[attribute] = cty.NullVal(ty)
	}
	attributes["id"] = id
	return cty.ObjectVal(attributes)
}
