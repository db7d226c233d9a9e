package eval

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/graph"
)

// Use is a reference, and the declaration that contains it.
type Use struct {
	// User is the address of that declaration, without instance keys.
	User  string
	Range hcl.Range
	// Via is the address that the reference names, if that is not the target itself.
	Via string
	// Final is true if the value takes effect in User: a resource, a root output, a provider, a check or a module's count.
	Final bool
}

// Uses lists the references to a declared target, and then one reference for each indirect dependent, nearest first. It is
// a static analysis, so a reference in an untaken branch counts.
func (e *Evaluator) Uses(target addr.Target) (direct, indirect []Use) {
	module, subject := target.Module, target.Subject
	if len(module) > 0 && (subject == addr.Subject{Kind: addr.OutputRef} || e.Tree(module) == nil) {
		module, subject = module[:len(module)-1], addr.Subject{Kind: addr.ModuleRef, Name: module[len(module)-1].Name}
	}
	tree := e.Tree(module)
	if tree == nil {
		return nil, nil
	}
	export := func(uses []graph.Use) []Use {
		exported := make([]Use, len(uses))
		for n, use := range uses {
			exported[n] = Use(use)
		}
		return exported
	}
	near, far := graph.FindUses(e.config.Project.Root, graph.Node{Tree: tree, Subject: subject}, target.Rest)
	return export(near), export(far)
}
