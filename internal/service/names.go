package service

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/diag/suggest"
	"github.com/hclconsole/hclconsole/internal/eval"
	"github.com/hclconsole/hclconsole/internal/graph"
	"github.com/hclconsole/hclconsole/internal/lang/funcs"
	"github.com/hclconsole/hclconsole/loader"
)

// Declaration is a variable, local, resource, module call or output.
type Declaration struct {
	Address string
	// Header is the range of the block's header, or of the local's name.
	Header hcl.Range
	// Ranges holds the whole declaration, and then its parts in override files.
	Ranges []hcl.Range
}

// FindDeclaration returns the declaration that address names, relative to the module from. The result has the absolute address.
func (v *View) FindDeclaration(from addr.Module, address string) (Declaration, error) {
	target, declared, err := v.resolveTarget(from, address)
	if err != nil {
		return Declaration{}, err
	}
	target.Rest = nil
	return Declaration{target.String(), declared.Header, declared.Ranges}, nil
}

// References is the result of View.FindReferences.
type References struct {
	// Address is absolute.
	Address string
	// Direct holds the references to Address. Indirect holds the reference through which each other dependant uses it, nearest first.
	Direct, Indirect []eval.Use
}

// FindReferences returns what depends on address, which is relative to the module from. A reference in an untaken branch counts.
func (v *View) FindReferences(from addr.Module, address string) (References, error) {
	target, _, err := v.resolveTarget(from, address)
	if err != nil {
		return References{}, err
	}
	direct, indirect := v.evaluator.Uses(target)
	return References{target.String(), direct, indirect}, nil
}

// resolveTarget parses address relative to the module from, and finds its declaration. The target is set even if it is not declared.
func (v *View) resolveTarget(from addr.Module, address string) (addr.Target, *loader.Declaration, error) {
	target, err := addr.ParseTarget(address, from, func(module addr.Module, name string) bool {
		tree := v.evaluator.Tree(module)
		return tree == nil || tree.Outputs[name] != nil
	})
	if err != nil {
		return target, nil, err
	}
	module, subject := target.Module, target.Subject
	// Any output of a module that is not installed is assumed to exist, and is declared by the call.
	if len(module) > 0 && (isModuleCall(target) || subject.Kind == addr.OutputRef && v.evaluator.Tree(module) == nil) {
		module, subject = module[:len(module)-1], addr.Subject{Kind: addr.ModuleRef, Name: module[len(module)-1].Name}
	}
	tree := v.evaluator.Tree(module)
	if tree == nil {
		return target, nil, fmt.Errorf("there is no %s, or it is not installed", module)
	}
	declaration := graph.Declaration(tree.Module, subject)
	if declaration == nil {
		suggestion := suggest.FormatSuggestion(subject.String(), slices.Values(listAddresses(tree)))
		return target, nil, errors.New(module.Qualify(subject.String()) + " is not declared." + suggestion)
	}
	return target, declaration, nil
}

// isModuleCall reports whether target stands for all outputs of its module.
func isModuleCall(target addr.Target) bool {
	return target.Subject == addr.Subject{Kind: addr.OutputRef}
}

func listAddresses(tree *loader.Tree) []string {
	var addresses []string
	for _, subject := range graph.Subjects(tree.Module) {
		addresses = append(addresses, subject.String())
	}
	return addresses
}

// Function documents a function of the Terraform language.
type Function struct {
	funcs.Doc
	// MissingIn is the chosen release if that lacks the function, and otherwise empty.
	MissingIn string
}

// ListFunctionNames returns the functions of the chosen release.
func (v *View) ListFunctionNames() []string {
	return funcs.New(funcs.Options{Release: v.snapshot.Choice.Release}).Names()
}

// DescribeFunction returns the documentation of a function of any release.
func (v *View) DescribeFunction(name string) (Function, error) {
	doc, found := funcs.Describe(name)
	if !found {
		return Function{}, fmt.Errorf("there is no function named %q.%s", name, suggest.FormatSuggestion(name, slices.Values(v.ListFunctionNames())))
	}
	function := Function{Doc: doc}
	if chosen := v.snapshot.Choice.Release; !chosen.HasFunction(doc.Name) {
		function.MissingIn = chosen.String()
	}
	return function, nil
}
