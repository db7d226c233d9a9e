package loader

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/hclconsole/hclconsole/internal/diag/code"
)

func isOverrideFile(name string) bool {
	stem, _ := cutExtension(name)
	return stem == "override" || strings.HasSuffix(stem, "_override")
}

// mergeOverrides applies the overrides in layers[1:] to layers[0].
func mergeOverrides(layers []*hclsyntax.Block) *hclsyntax.Block {
	block := layers[0]
	for _, override := range layers[1:] {
		block = applyOverride(block, override)
		if block.Body.Attributes["count"] != nil {
			// Terraform accepts count and for_each from different files, and uses count.
			delete(block.Body.Attributes, "for_each")
		}
	}
	return block
}

// applyOverride returns a copy of base in which each argument of override replaces the one of the same name, and its blocks
// replace all of the same type. lifecycle and escaping blocks are merged recursively.
func applyOverride(base, override *hclsyntax.Block) *hclsyntax.Block {
	body := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}, Blocks: slices.Clone(base.Body.Blocks)}
	maps.Copy(body.Attributes, base.Body.Attributes)
	remove := func(name string) {
		delete(body.Attributes, name)
		body.Blocks = slices.DeleteFunc(body.Blocks, func(b *hclsyntax.Block) bool { return resolveBlockType(b) == name })
	}
	for name, attr := range override.Body.Attributes {
		if !hasNoEffect(attr) {
			remove(name)
			body.Attributes[name] = attr
		}
	}
	var added hclsyntax.Blocks
	for _, block := range override.Body.Blocks {
		i := slices.IndexFunc(body.Blocks, func(b *hclsyntax.Block) bool { return b.Type == block.Type })
		switch {
		case isCondition(block):
		case i >= 0 && (block.Type == "lifecycle" || block.Type == "_"):
			body.Blocks[i] = applyOverride(body.Blocks[i], block)
		case block.Type == "lifecycle":
			empty := *block
			empty.Body = &hclsyntax.Body{}
			added = append(added, applyOverride(&empty, block))
		default:
			remove(resolveBlockType(block))
			added = append(added, block)
		}
	}
	body.Blocks = append(body.Blocks, added...)
	result := *base
	result.Body = body
	return &result
}

// hasNoEffect reports whether Terraform leaves the argument as it was when an override file sets it.
func hasNoEffect(attr *hclsyntax.Attribute) bool {
	list, isList := attr.Expr.(*hclsyntax.TupleConsExpr)
	return attr.Name == "depends_on" || attr.Name == "replace_triggered_by" || attr.Name == "ignore_changes" && isList && len(list.Exprs) == 0
}

func resolveBlockType(block *hclsyntax.Block) string {
	if block.Type == "dynamic" && len(block.Labels) > 0 {
		return block.Labels[0]
	}
	return block.Type
}

func isCondition(block *hclsyntax.Block) bool {
	return block.Type == "precondition" || block.Type == "postcondition"
}

// checkOverride reports the parts of a block that an override file cannot change.
func (d *decoder) checkOverride(block *hclsyntax.Block) {
	if attr := block.Body.Attributes["depends_on"]; attr != nil && len(attr.Expr.Variables()) > 0 {
		d.reject(attr.Expr.Range(), code.UnsupportedOverride, "An override file cannot change depends_on.")
	}
	for _, nested := range block.Body.Blocks {
		if nested.Type == "lifecycle" {
			d.checkOverride(nested)
		} else if isCondition(nested) || nested.Type == "validation" && block.Type == "variable" {
			d.reject(headerOf(nested), code.CannotOverrideCondition.With(nested.Type), "Move the block to an ordinary file.")
		}
	}
}

func (id declarationID) selectMissingBaseTitle() code.Titled {
	switch id.kind {
	case "variable":
		return code.MissingBaseVariableDeclarationToOverride
	case "local":
		return code.MissingBaseLocalValueDefinitionToOverride
	case "output":
		return code.MissingBaseOutputDefinitionToOverride
	case "provider":
		return code.MissingBaseProviderConfigurationForOverride
	case "module":
		return code.MissingModuleCallToOverride
	case "resource":
		return code.MissingResourceToOverride
	}
	return code.MissingBlockToOverride.With(id.kind)
}

// failOverriddenDeclarations sets the Failure of each declaration that the unparsed parts of an override file may change.
func (a *assembler) failOverriddenDeclarations(unparsed []unparsedText) {
	for _, decl := range a.blocks {
		decl.Failure = cmp.Or(decl.Failure, findMention(unparsed, cmp.Or(decl.second, decl.first)))
	}
}
