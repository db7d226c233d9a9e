package graph

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/loader"
)

// Subjects lists what a module declares: variables, locals, resources, calls and outputs, each sorted by name.
func Subjects(module *loader.Module) []addr.Subject {
	subjects := slices.Concat(listSubjects(addr.VariableRef, module.Variables), listSubjects(addr.LocalRef, module.Locals))
	for _, r := range slices.SortedFunc(maps.Keys(module.Resources), addr.Resource.Compare) {
		subjects = append(subjects, addr.Subject{Kind: addr.ResourceRef, Resource: r})
	}
	return slices.Concat(subjects, listSubjects(addr.ModuleRef, module.Calls), listSubjects(addr.OutputRef, module.Outputs))
}

func listSubjects[T any](kind addr.Kind, declared map[string]T) []addr.Subject {
	subjects := make([]addr.Subject, 0, len(declared))
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		subjects = append(subjects, addr.Subject{Kind: kind, Name: name})
	}
	return subjects
}

// Declaration returns the declaration of subject in module, or nil if there is none.
func Declaration(module *loader.Module, subject addr.Subject) *loader.Declaration {
	switch subject.Kind {
	case addr.VariableRef:
		if v := module.Variables[subject.Name]; v != nil {
			return &v.Declaration
		}
	case addr.LocalRef:
		if l := module.Locals[subject.Name]; l != nil {
			return &l.Declaration
		}
	case addr.OutputRef:
		if o := module.Outputs[subject.Name]; o != nil {
			return &o.Declaration
		}
	case addr.ModuleRef:
		if c := module.Calls[subject.Name]; c != nil {
			return &c.Declaration
		}
	case addr.ResourceRef:
		if r := module.Resources[subject.Resource]; r != nil {
			return &r.Declaration
		}
	default:
	}
	return nil
}

// ReferencedAttributes returns the attributes of resource that module references by name, such as arn in aws_vpc.main[0].arn.
func (g *Graph) ReferencedAttributes(module *loader.Module, resource addr.Resource) []string {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.referencedAttributes[module] == nil {
		g.referencedAttributes[module] = findReferencedAttributes(module)
	}
	return g.referencedAttributes[module][resource]
}

func findReferencedAttributes(module *loader.Module) map[addr.Resource][]string {
	var traversals []hcl.Traversal
	for _, local := range module.Locals {
		traversals = append(traversals, References(local.Expr)...)
	}
	for _, output := range module.Outputs {
		traversals = append(traversals, References(output.Expr)...)
	}
	for _, r := range module.Resources {
		traversals = append(traversals, findArgumentReferences(r)...)
	}
	for _, call := range module.Calls {
		for _, argument := range call.Arguments {
			traversals = append(traversals, References(argument.Expr)...)
		}
	}
	names := map[addr.Resource][]string{}
	for _, traversal := range traversals {
		if ref, err := addr.RefOf(traversal); err == nil && ref.Kind == addr.ResourceRef && ref.Attribute() != "" {
			names[ref.Resource] = append(names[ref.Resource], ref.Attribute())
		}
	}
	return names
}

// Expressions returns the expressions that give a declaration its value or its instances. A variable has none in its own module.
func Expressions(module *loader.Module, subject addr.Subject) []hclsyntax.Expression {
	var exprs []hclsyntax.Expression
	switch subject.Kind {
	case addr.LocalRef:
		exprs = append(exprs, module.Locals[subject.Name].Expr)
	case addr.OutputRef:
		exprs = append(exprs, module.Outputs[subject.Name].Expr)
	case addr.ResourceRef:
		r := module.Resources[subject.Resource]
		exprs = append(BodyExpressions(r.Body), r.Count, r.ForEach, r.Enabled)
	case addr.ModuleRef:
		call := module.Calls[subject.Name]
		for _, name := range slices.Sorted(maps.Keys(call.Arguments)) {
			exprs = append(exprs, call.Arguments[name].Expr)
		}
		exprs = append(exprs, call.Count, call.ForEach, call.Enabled)
	default:
	}
	return slices.DeleteFunc(exprs, func(expr hclsyntax.Expression) bool { return expr == nil })
}

// BodyExpressions lists the expressions in a body and in its nested blocks.
func BodyExpressions(body *loader.Body) []hclsyntax.Expression {
	var exprs []hclsyntax.Expression
	for _, attr := range body.Attributes {
		exprs = append(exprs, attr.Expr)
	}
	for _, block := range body.Blocks {
		if block.Dynamic != nil {
			exprs = append(exprs, block.Dynamic.ForEach)
		}
		exprs = append(exprs, BodyExpressions(block.Body)...)
	}
	return exprs
}
