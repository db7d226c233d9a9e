package interp

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/value/fastcty"
)

// constant is a node that needs no evaluation.
type constant struct {
	value cty.Value
	diags hcl.Diagnostics
}

func (c *constant) evaluate(*node, *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	return c.value, c.diags
}

// transparent is parentheses or a lone "${...}".
type transparent struct{ inner *node }

func (t *transparent) evaluate(_ *node, ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	return t.inner.Value(ctx)
}

type tupleLiteral struct{ wrapped *hclsyntax.TupleConsExpr }

func (t *tupleLiteral) evaluate(_ *node, ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	return t.wrapped.Value(ctx)
}

type objectLiteral struct{ wrapped *hclsyntax.ObjectConsExpr }

func (o *objectLiteral) evaluate(_ *node, ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	return o.wrapped.Value(ctx)
}

type template struct{ parts []*node }

func (t *template) evaluate(n *node, ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	f := n.machine.frame
	parts := make([]evaluatedExpr, len(t.parts))
	length, allText := 0, true
	for i, part := range t.parts {
		value, diags := part.Value(ctx)
		if isPlain(value) && value.Type() == cty.Number {
			value = cty.StringVal(fastcty.NumberText(value))
		}
		parts[i] = evaluatedExpr{part.Expression, value, diags}
		length, allText = length+textLength(value), allText && len(diags) == 0 && isPlain(value) && value.Type() == cty.String
		f.checkString(length, n)
	}
	if f.halted != nil {
		return cty.DynamicVal, nil
	}
	if allText {
		var text strings.Builder
		text.Grow(length)
		for _, part := range parts {
			text.WriteString(part.value.AsString())
		}
		value := cty.StringVal(text.String())
		f.chargeValue(value, n)
		return value, nil
	}
	joined := hclsyntax.TemplateExpr{Parts: make([]hclsyntax.Expression, len(parts)), SrcRange: n.Range()}
	for i := range parts {
		joined.Parts[i] = &parts[i]
	}
	value, diags := joined.Value(ctx)
	f.chargeValue(value, n)
	return value, diags
}

// templateJoin is a %{ for } directive, which joins the results of a for expression.
type templateJoin struct{ tuple *node }

func (t *templateJoin) evaluate(n *node, ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	value, diags := (&hclsyntax.TemplateJoinExpr{Tuple: t.tuple}).Value(ctx)
	n.machine.frame.chargeValue(value, n)
	return value, diags
}
