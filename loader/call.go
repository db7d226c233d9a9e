package loader

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/lang/release"
)

func (d *decoder) decodeCall(block *hclsyntax.Block) *Call {
	d.checkName(block, 0, code.InvalidModuleInstanceName)
	c := d.decodeContent(block, &moduleGrammar)
	call := &Call{
		Name:      block.Labels[0],
		Arguments: make(map[string]*Attribute, len(c.otherArgs)),
		DependsOn: d.decodeDependsOn(c.expr("depends_on")),
		source:    c.expr("source"),
		version:   c.expr("version"),
	}
	for _, attr := range d.decodeBody(c).Attributes {
		call.Arguments[attr.Name] = attr
	}
	if d.admits(release.NestedDeprecations) {
		call.IgnoreNestedDeprecations = d.decodeBool(c.expr("ignore_nested_deprecations"), false)
	}
	var lifecycle content
	if nested := d.findSingleBlock(c, "lifecycle", code.DuplicateLifecycleBlock); nested != nil {
		lifecycle = d.decodeContent(nested, moduleGrammar.findBlock("lifecycle"))
	}
	call.Repetition = d.decodeRepetition(c, lifecycle)
	if expr := c.expr("providers"); expr != nil {
		d.decodePassedProviders(call, expr)
	}
	if call.source != nil && !call.isComputed() {
		call.Source, _ = extractStringLiteral(call.source)
		call.Version, _ = extractStringLiteral(call.version)
		d.failWith(call.checkSource())
	}
	d.recordIfComputed(release.ComputedModuleSource, call.source, call.version)
	return call
}

// isComputed reports whether the source or version is more than a plain string.
func (c *Call) isComputed() bool {
	_, plainSource := extractStringLiteral(c.source)
	_, plainVersion := extractStringLiteral(c.version)
	return c.source != nil && (!plainSource || c.version != nil && !plainVersion)
}

func (d *decoder) decodePassedProviders(call *Call, expr hclsyntax.Expression) {
	object, ok := expr.(*hclsyntax.ObjectConsExpr)
	if !ok {
		d.fail(expr.StartRange(), code.InvalidExpression, "This must be a map written out in braces.")
		return
	}
	call.Providers = make(map[ProviderRef]ProviderRef, len(object.Items))
	for _, item := range object.Items {
		inChild, _ := d.decodeProviderRef(unwrapKey(item))
		inCaller, key := d.decodeProviderRef(item.ValueExpr)
		if _, duplicate := call.Providers[inChild]; duplicate && inChild.Name != "" {
			d.reject(item.KeyExpr.Range(), code.DuplicateProviderAddress, "The module is given %s twice.", inChild)
		}
		call.Providers[inChild] = inCaller
		if inChild.Name != "" && inCaller.Name != "" {
			call.Passed = append(call.Passed, PassedProvider{inChild, inCaller, key, hcl.RangeBetween(item.KeyExpr.Range(), item.ValueExpr.Range())})
		}
		if key != nil {
			call.ProviderKeys = append(call.ProviderKeys, key)
		}
	}
}

func unwrapKey(item hclsyntax.ObjectConsItem) hclsyntax.Expression {
	if key, ok := item.KeyExpr.(*hclsyntax.ObjectConsKeyExpr); ok {
		return key.Wrapped
	}
	return item.KeyExpr
}

func (r ProviderRef) String() string {
	return strings.TrimSuffix(r.Name+"."+r.Alias, ".")
}
