package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/graph"
)

// addressedExpr is a console expression whose references may be absolute addresses inside child modules, as in a plan.
type addressedExpr struct{ hclsyntax.Expression }

// WithAddresses returns q with references into child modules enabled, as in module.vpc.aws_subnet.private[1].tags. A query
// that succeeds without them is returned unchanged.
func (e *Evaluator) WithAddresses(q Query) Query {
	for _, from := range []addr.Module{q.Scope.Module, nil} {
		isAbsoluteAddress := func(traversal hcl.Traversal) bool {
			_, _, ok := e.splitAddress(from, traversal)
			return ok
		}
		if !slices.ContainsFunc(q.Expr.Variables(), isAbsoluteAddress) {
			continue
		}
		if e.evaluatePasses(q).Failed() {
			q.Expr = addressedExpr{q.Expr}
			if len(from) < len(q.Scope.Module) {
				q.Scope = addr.Instance{}
			}
		}
		break
	}
	return q
}

// splitAddress splits traversal into the module instance that it addresses and a reference within it. An output of the same name has precedence.
func (e *Evaluator) splitAddress(from addr.Module, traversal hcl.Traversal) (module addr.Module, inside hcl.Traversal, ok bool) {
	module = from
	for len(traversal) > 2 && traversal.RootName() == "module" {
		name, key, rest := extractFirstName(traversal[1:]), addr.Key{}, traversal[2:]
		if index, isIndex := rest[0].(hcl.TraverseIndex); isIndex {
			key, _ = addr.KeyOf(index.Key)
			rest = rest[1:]
		}
		tree := e.Tree(module.Child(name, key))
		if tree == nil || len(rest) == 0 || tree.Outputs[extractFirstName(rest)] != nil {
			break
		}
		inner := slices.Concat(hcl.Traversal{hcl.TraverseRoot{Name: extractFirstName(rest), SrcRange: rest[0].SourceRange()}}, rest[1:])
		if ref, err := addr.RefOf(inner); err != nil || graph.Declaration(tree.Module, ref.Subject) == nil {
			break
		}
		module, traversal, ok = module.Child(name, key), inner, true
	}
	return module, traversal, ok
}

// resolveAddress resolves a reference into a child module. ok is false if traversal is none, or the scope does not allow it.
func (s *Scope) resolveAddress(traversal hcl.Traversal) (found Evaluation, rest hcl.Traversal, ok bool) {
	if !s.allowsAddresses {
		return Evaluation{}, nil, false
	}
	module, inside, ok := s.module.pass.evaluator.splitAddress(s.module.addr, traversal)
	if !ok {
		return Evaluation{}, nil, false
	}
	inner, d := s.module.pass.resolveScope(addr.Instance{Module: module})
	if d == nil {
		d = inner.checkReference(inside)
	}
	if d != nil {
		return newFailure(d), nil, true
	}
	found, rest = inner.resolveTraversal(inside)
	return found, rest, true
}
