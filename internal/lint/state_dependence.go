package lint

import (
	"slices"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/eval"
	"github.com/hclconsole/hclconsole/internal/graph"
)

// DependsOnState reports whether diagnostic might not occur with another state: its declaration depends, transitively, on a managed
// resource, or it concerns the resource's own object. It returns true if that is undetermined.
func DependsOnState(p *eval.Pass, diagnostic diag.Diagnostic) bool {
	e := p.Evaluator()
	target, err := addr.ParseTarget(diagnostic.Address, nil, func(module addr.Module, name string) bool {
		return e.Tree(module) != nil && e.Tree(module).Outputs[name] != nil
	})
	if err != nil || diagnostic.Code == code.ResourcePostconditionFailed {
		return true
	}
	module, subject := target.Module, target.Subject
	isCall := subject == addr.Subject{Kind: addr.OutputRef} && len(module) > 0
	if isCall {
		module, subject = module[:len(module)-1], addr.Subject{Kind: addr.ModuleRef, Name: module[len(module)-1].Name}
	}
	tree := e.Tree(module)
	if tree == nil || graph.Declaration(tree.Module, subject) == nil {
		return true
	}
	failing := graph.Node{Tree: tree, Subject: subject, Expansion: isCall}
	return slices.ContainsFunc(p.Graph().Ancestors([]graph.Edge{{To: failing}}), func(n graph.Node) bool {
		return n != failing && n.Kind == addr.ResourceRef && n.Resource.Mode == addr.Managed
	})
}
