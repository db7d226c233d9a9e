package extract

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/provider/plugin/client"
	"github.com/hclconsole/hclconsole/internal/schema"
	"github.com/hclconsole/hclconsole/internal/value"
)

// fake plans in the manner of a provider SDK, from a description of one type.
type fake struct {
	sdkV2 bool
	// defaults and forceNew are keyed by paths without indexes, such as disk.size.
	defaults map[string]cty.Value
	forceNew []string
	// enumerations are the allowed values of top-level arguments.
	enumerations map[string][]string
	// customize may change the plan or reject it. Prior is nil for a creation.
	customize func(prior, planned map[string]cty.Value) (forcing []string, err error)
}

func (f fake) Validate(_ context.Context, _ string, _ *schema.Block, config cty.Value) []Diagnostic {
	var diagnostics []Diagnostic
	for name, allowed := range f.enumerations {
		if v := config.GetAttr(name); !v.IsNull() && !slices.Contains(allowed, v.AsString()) {
			text := `expected ` + name + ` to be one of ["` + strings.Join(allowed, `" "`) + `"], got ` + v.AsString()
			diagnostics = append(diagnostics, Diagnostic{value.Path{value.Name(name)}, text})
		}
	}
	return diagnostics
}

func (f fake) Plan(_ context.Context, _ string, block *schema.Block, prior, config cty.Value) (Planned, error) {
	proposed := client.ProposeNewState(block, prior, config)
	// The plugin framework makes computed attributes unknown on any change.
	if !f.sdkV2 && !prior.IsNull() && !f.complete(block, "", proposed).RawEquals(prior) {
		proposed = config
	}
	planned := f.complete(block, "", proposed).AsValueMap()
	var before map[string]cty.Value
	if !prior.IsNull() {
		before = prior.AsValueMap()
	}
	result := Planned{SDKv2: f.sdkV2}
	if f.customize != nil {
		forcing, err := f.customize(before, planned)
		if err != nil {
			return result, err
		}
		for _, name := range forcing {
			result.RequiresReplace = append(result.RequiresReplace, value.Path{value.Name(name)})
		}
	}
	result.Value = cty.ObjectVal(planned)
	for _, route := range f.forceNew {
		outer, inner, isNested := strings.Cut(route, ".")
		path := value.Path{value.Name(outer)}
		if isNested && block.Blocks[outer].Nesting == schema.List {
			path = path.With(value.Index(0), value.Name(inner))
		} else if isNested && before != nil && memberPart(before[outer], inner).RawEquals(memberPart(planned[outer], inner)) {
			continue
		}
		result.RequiresReplace = append(result.RequiresReplace, path)
	}
	return result, nil
}

func memberPart(set cty.Value, name string) cty.Value {
	for _, member := range set.Elements() {
		return member.GetAttr(name)
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

func (f fake) complete(block *schema.Block, prefix string, object cty.Value) cty.Value {
	attrs := maps.Clone(object.AsValueMap())
	for name, attr := range block.Attributes {
		if fallback, found := f.defaults[prefix+name]; found && attrs[name].IsNull() {
			attrs[name] = fallback
		} else if attr.Computed && attrs[name].IsNull() {
			attrs[name] = cty.UnknownVal(attr.Type)
		}
	}
	for name, nested := range block.Blocks {
		attrs[name] = value.MapChildren(attrs[name], func(_ value.Key, inner cty.Value) cty.Value {
			return f.complete(nested.Block, prefix+name+".", inner)
		})
	}
	return cty.ObjectVal(attrs)
}

// parseBlock reads attributes such as "name! size? id= zone?=": required, optional, computed, or both. They are
// strings, but for those named size or count, which are numbers.
func parseBlock(attributes string, blocks map[string]*schema.NestedBlock) *schema.Block {
	block := &schema.Block{Attributes: make(map[string]*schema.Attribute), Blocks: blocks}
	for word := range strings.FieldsSeq(attributes) {
		name, ty := strings.TrimRight(word, "!?="), cty.String
		if name == "size" || name == "count" {
			ty = cty.Number
		}
		block.Attributes[name] = &schema.Attribute{
			Type: ty, Required: strings.Contains(word, "!"), Optional: strings.Contains(word, "?"), Computed: strings.Contains(word, "="),
		}
	}
	return block
}

func isText(v cty.Value, text string) bool { return v.RawEquals(cty.StringVal(text)) }

func isSet(v cty.Value) bool { return v.IsKnown() && !v.IsNull() }
