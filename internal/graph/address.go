package graph

import (
	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/loader"
)

// ModuleAddress returns the address of a module without any key.
func ModuleAddress(tree *loader.Tree) addr.Module {
	if tree.Parent == nil {
		return nil
	}
	return ModuleAddress(tree.Parent).Child(tree.Call.Name, addr.Key{})
}

// FindDeclaration finds the block that an address names, whatever its keys. It is not certain if a module on the way cannot be read.
func FindDeclaration(tree *loader.Tree, at addr.Instance) (decl *loader.Declaration, certain bool) {
	for n, step := range at.Module {
		decl = Declaration(tree.Module, addr.Subject{Kind: addr.ModuleRef, Name: step.Name})
		if decl == nil || at.IsModule() && n == len(at.Module)-1 {
			return decl, !tree.Incomplete
		}
		tree, _ = tree.Child(step.Name)
		if tree == nil {
			return nil, false
		}
	}
	return Declaration(tree.Module, addr.Subject{Kind: addr.ResourceRef, Resource: at.Resource}), !tree.Incomplete
}
