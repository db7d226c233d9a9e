package graph

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/hclconsole/hclconsole/internal/lang/syntax"
	"github.com/hclconsole/hclconsole/loader"
)

// References returns the traversals in expr that name something in a module,
// whether or not evaluation would reach them. A nil expr has none.
func References(expr hclsyntax.Expression) []hcl.Traversal {
	if expr == nil {
		return nil
	}
	traversals := syntax.Variables(expr)
	if !slices.ContainsFunc(traversals, func(t hcl.Traversal) bool { return len(t) == 1 }) {
		return traversals
	}
	// A bare name may be a type keyword in the second argument of convert.
	_ = hclsyntax.VisitAll(expr, func(n hclsyntax.Node) hcl.Diagnostics {
		if call, ok := n.(*hclsyntax.FunctionCallExpr); ok && strings.TrimPrefix(call.Name, "core::") == "convert" && len(call.Args) == 2 {
			traversals = slices.DeleteFunc(traversals, func(t hcl.Traversal) bool {
				return call.Args[1].Range().ContainsOffset(t.SourceRange().Start.Byte)
			})
		}
		return nil
	})
	return traversals
}

// findBodyReferences leaves out the references to the iterators of dynamic blocks.
func findBodyReferences(body *loader.Body) []hcl.Traversal {
	if body == nil {
		return nil
	}
	var traversals []hcl.Traversal
	for _, attr := range body.Attributes {
		traversals = append(traversals, References(attr.Expr)...)
	}
	for _, block := range body.Blocks {
		inner := findBodyReferences(block.Body)
		if dynamic := block.Dynamic; dynamic != nil {
			for _, label := range dynamic.Labels {
				inner = append(inner, References(label)...)
			}
			inner = slices.DeleteFunc(inner, func(t hcl.Traversal) bool { return t.RootName() == dynamic.Iterator })
			inner = append(inner, References(dynamic.ForEach)...)
		}
		traversals = append(traversals, inner...)
	}
	return traversals
}

func findConditionReferences(groups ...[]*loader.Condition) []hcl.Traversal {
	var traversals []hcl.Traversal
	for _, condition := range slices.Concat(groups...) {
		traversals = slices.Concat(traversals, References(condition.Expr), References(condition.Message))
	}
	return traversals
}

func findRepetitionReferences(r loader.Repetition) []hcl.Traversal {
	return slices.Concat(References(r.Count), References(r.ForEach), References(r.Enabled))
}
