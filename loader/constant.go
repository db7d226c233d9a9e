package loader

import (
	"context"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/lang/interp"
	"github.com/hclconsole/hclconsole/internal/limit"
	"github.com/hclconsole/hclconsole/internal/provenance"
)

// evaluateConstant evaluates an expression that may use neither references nor functions. The value may be a secret, so the
// diagnostic neither quotes nor retains any part of it.
func evaluateConstant(expr hclsyntax.Expression) (cty.Value, *hcl.Diagnostic) {
	var value cty.Value
	var diags hcl.Diagnostics
	if isLiteralData(expr) {
		value, diags = evaluateLiteralData(expr)
	} else if references := expr.Variables(); len(references) > 0 {
		return cty.DynamicVal, newError(references[0].SourceRange(), code.VariablesNotAllowed,
			"This must be a constant. If a string is meant, put it in double quotes.")
	} else {
		result := interp.NewMachine(context.Background(), interp.Options{}).Eval(interp.Request{Expr: expr, Scope: emptyScope{}})
		value, diags = result.Value, result.Diags
	}
	if !diags.HasErrors() {
		return value, nil
	}
	at := expr.Range()
	if diags[0].Subject != nil {
		at = *diags[0].Subject
	}
	if exceeded := limit.FindError(diags); exceeded != nil {
		return cty.DynamicVal, exceeded.Diagnostic(at)
	}
	return cty.DynamicVal, newError(at, code.Of(diags[0]), "This must be a valid constant, without references or function calls.")
}

// EvaluateConstant returns the value of expr. It reports false if expr has a reference, a function call or an error.
func EvaluateConstant(expr hclsyntax.Expression) (cty.Value, bool) {
	if !isConstant(expr) {
		return cty.NilVal, false
	}
	value, diagnostic := evaluateConstant(expr)
	return value, diagnostic == nil && value.IsWhollyKnown()
}

// isConstant reports whether expr has neither a reference nor a function call.
func isConstant(expr hclsyntax.Expression) bool {
	return isLiteralData(expr) || !callsFunction(expr) && len(expr.Variables()) == 0
}

func callsFunction(expr hclsyntax.Expression) bool {
	calls := false
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		_, isCall := node.(*hclsyntax.FunctionCallExpr)
		calls = calls || isCall
		return nil
	})
	return calls
}

// isLiteralData reports whether expr consists only of literals, tuples and objects, so that its evaluation needs no limits.
func isLiteralData(expr hclsyntax.Expression) bool {
	switch expr := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return true
	case *hclsyntax.TemplateExpr:
		return expr.IsStringLiteral()
	case *hclsyntax.TupleConsExpr:
		return !slices.ContainsFunc(expr.Exprs, func(element hclsyntax.Expression) bool { return !isLiteralData(element) })
	case *hclsyntax.ObjectConsExpr:
		return !slices.ContainsFunc(expr.Items, func(item hclsyntax.ObjectConsItem) bool {
			return !isLiteralData(item.ValueExpr) || hcl.ExprAsKeyword(item.KeyExpr) == "" && !isLiteralData(unwrapKey(item))
		})
	}
	return false
}

// evaluateLiteralData evaluates expr, for which isLiteralData is true. hcl would copy each string, and a variable file can hold tens of thousands.
func evaluateLiteralData(expr hclsyntax.Expression) (cty.Value, hcl.Diagnostics) {
	switch expr := expr.(type) {
	case *hclsyntax.TemplateExpr:
		if text, _ := expr.Parts[0].Value(nil); text.Type() == cty.String && text.IsKnown() && !text.IsNull() {
			return text, nil
		}
	case *hclsyntax.TupleConsExpr:
		elements := make([]cty.Value, len(expr.Exprs))
		var all hcl.Diagnostics
		for n, element := range expr.Exprs {
			value, diags := evaluateLiteralData(element)
			elements[n], all = value, append(all, diags...)
		}
		return cty.TupleVal(elements), all
	}
	return expr.Value(nil)
}

// emptyScope is the scope of a constant: it has no names and no functions.
type emptyScope struct{}

func (emptyScope) Resolve(hcl.Traversal) interp.Resolved {
	return interp.Resolved{Value: cty.DynamicVal}
}

func (emptyScope) Absent(cty.Value, provenance.Origin, string, hcl.Range) (interp.Resolved, bool) {
	return interp.Resolved{}, false
}

func (emptyScope) Function(_ string, at hcl.Range) interp.Callee {
	return interp.Callee{Error: newError(at, code.FunctionCallsNotAllowed, "This must be a constant.")}
}
