package syntax

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Variables is expr.Variables() without its allocation at every node. Each expression of a module is searched several times.
func Variables(expr hclsyntax.Expression) []hcl.Traversal {
	var s variableSearch
	s.visit(expr)
	return s.found
}

type variableSearch struct {
	found []hcl.Traversal
	// bound holds the variables of the for expressions around the node.
	bound []string
}

func (s *variableSearch) add(traversals ...hcl.Traversal) {
	for _, traversal := range traversals {
		if len(s.bound) == 0 || !slices.Contains(s.bound, traversal.RootName()) {
			s.found = append(s.found, traversal)
		}
	}
}

func (s *variableSearch) visit(exprs ...hclsyntax.Expression) {
	for _, expr := range exprs {
		switch e := expr.(type) {
		case nil, *hclsyntax.LiteralValueExpr, *hclsyntax.AnonSymbolExpr:
		case *hclsyntax.ScopeTraversalExpr:
			s.add(e.Traversal)
		case *hclsyntax.RelativeTraversalExpr:
			s.visit(e.Source)
		case *hclsyntax.IndexExpr:
			s.visit(e.Collection, e.Key)
		case *hclsyntax.SplatExpr:
			s.visit(e.Source, e.Each)
		case *hclsyntax.FunctionCallExpr:
			s.visit(e.Args...)
		case *hclsyntax.ConditionalExpr:
			s.visit(e.Condition, e.TrueResult, e.FalseResult)
		case *hclsyntax.BinaryOpExpr:
			s.visit(e.LHS, e.RHS)
		case *hclsyntax.UnaryOpExpr:
			s.visit(e.Val)
		case *hclsyntax.ParenthesesExpr:
			s.visit(e.Expression)
		case *hclsyntax.TemplateExpr:
			s.visit(e.Parts...)
		case *hclsyntax.TemplateWrapExpr:
			s.visit(e.Wrapped)
		case *hclsyntax.TupleConsExpr:
			s.visit(e.Exprs...)
		case *hclsyntax.ObjectConsExpr:
			for _, item := range e.Items {
				s.visit(item.KeyExpr, item.ValueExpr)
			}
		case *hclsyntax.ObjectConsKeyExpr:
			if hcl.ExprAsKeyword(e.Wrapped) == "" {
				s.visit(e.Wrapped)
			}
		case *hclsyntax.ForExpr:
			s.visit(e.CollExpr)
			outer := s.bound
			s.bound = append(outer, e.KeyVar, e.ValVar)
			s.visit(e.KeyExpr, e.ValExpr, e.CondExpr)
			s.bound = s.bound[:len(outer)]
		default:
			s.add(expr.Variables()...)
		}
	}
}
