package tftest

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/loader"
)

// findArgument returns the expression of the argument name, or nil if block does not set it.
func findArgument(block *hclsyntax.Block, name string) hclsyntax.Expression {
	if attr := block.Body.Attributes[name]; attr != nil {
		return attr.Expr
	}
	return nil
}

// decodeKeyword returns the keyword in the argument name, or choices[0] if it is unset.
func (d *decoder) decodeKeyword(block *hclsyntax.Block, name string, choices ...string) string {
	expr := findArgument(block, name)
	if expr == nil {
		return choices[0]
	}
	word := hcl.ExprAsKeyword(expr)
	if !slices.Contains(choices, word) {
		d.reject(expr.Range(), code.InvalidKeyword.With(name), "Write %s, without quotes.", strings.Join(choices, " or "))
	}
	return word
}

func (d *decoder) decodeString(expr hclsyntax.Expression) string {
	if expr == nil {
		return ""
	}
	if template, ok := expr.(*hclsyntax.TemplateExpr); ok && template.IsStringLiteral() {
		if text, _ := template.Value(nil); text.Type() == cty.String && !text.IsNull() {
			return text.AsString()
		}
	}
	d.reject(expr.Range(), code.UnsuitableValueType, "This must be a plain string.")
	return ""
}

func (d *decoder) decodeList(expr hclsyntax.Expression) []hclsyntax.Expression {
	if tuple, ok := expr.(*hclsyntax.TupleConsExpr); ok {
		return tuple.Exprs
	}
	if expr != nil {
		d.reject(expr.Range(), code.InvalidExpression, "This must be a list written out in brackets.")
	}
	return nil
}

func (d *decoder) decodeAddress(expr hclsyntax.Expression) addr.Instance {
	traversal, diags := hcl.AbsTraversalForExpr(expr)
	instance, err := addr.InstanceOf(traversal)
	if diags.HasErrors() || err != nil {
		d.reject(expr.Range(), code.InvalidAddress, "This must be the address of a module or resource, with constant keys at most.")
	}
	return instance
}

// decodeExpectedFailure parses an entry of expect_failures: the address of an object that can have conditions.
func (d *decoder) decodeExpectedFailure(expr hclsyntax.Expression) expectation {
	traversal, diags := hcl.AbsTraversalForExpr(expr)
	ref, err := addr.RefOf(traversal)
	switch {
	case diags.HasErrors() || err != nil:
	case ref.Kind == addr.ResourceRef:
		// A check block's address is written like a resource's.
		return expectation{ref.Subject, d.decodeAddress(expr).String(), expr.Range()}
	case ref.Kind == addr.VariableRef || ref.Kind == addr.OutputRef:
		return expectation{ref.Subject, ref.Subject.String(), expr.Range()}
	}
	d.reject(expr.Range(), code.InvalidTestFile, "Only a variable, output, resource, data source or check block of the root module can be expected to fail.")
	return expectation{}
}

func (d *decoder) decodeProviderMap(expr hclsyntax.Expression) map[loader.ProviderRef]loader.ProviderRef {
	if expr == nil {
		return nil
	}
	pairs, diags := hcl.ExprMap(expr)
	if diags.HasErrors() {
		d.reject(expr.Range(), code.InvalidExpression, "This must be a map written out in braces.")
	}
	providers := map[loader.ProviderRef]loader.ProviderRef{}
	for _, pair := range pairs {
		providers[d.decodeProviderRef(pair.Key)] = d.decodeProviderRef(pair.Value)
	}
	return providers
}

func (d *decoder) decodeProviderRef(expr hcl.Expression) loader.ProviderRef {
	traversal, diags := hcl.AbsTraversalForExpr(expr)
	if diags.HasErrors() || len(traversal) > 2 {
		d.reject(expr.Range(), code.InvalidProviderConfigurationReference, "Write the provider's local name, or NAME.ALIAS.")
		return loader.ProviderRef{}
	}
	alias, _ := traversal[len(traversal)-1].(hcl.TraverseAttr)
	return loader.ProviderRef{Name: traversal.RootName(), Alias: alias.Name}
}
