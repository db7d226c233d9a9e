package service

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/loader"
)

// findModule returns the configuration of a module instance, which a reload may have removed.
func (v *View) findModule(module addr.Module) (*loader.Tree, error) {
	if tree := v.evaluator.Tree(module); tree != nil {
		return tree, nil
	}
	return nil, fmt.Errorf("%s is no longer in the configuration; leave it with :cd /", module)
}

// parseInstance parses the address of a module or resource, relative to the module of scope or, after a slash, to the root.
func parseInstance(scope addr.Instance, text string) (addr.Instance, error) {
	text, isAbsolute := strings.CutPrefix(text, "/")
	instance, err := addr.ParseInstance(text)
	if !isAbsolute {
		instance.Module = slices.Concat(scope.Module, instance.Module)
	}
	return instance, err
}

// ResolveScope returns the module or resource instance at path, which must exist in from.Mode. The path is relative to
// from.Scope, and ".." is the parent. A leading slash, or an empty path, stands for the root module.
func (v *View) ResolveScope(from EvalContext, path string) (addr.Instance, error) {
	scope := from.Scope
	if rest, isAbsolute := strings.CutPrefix(path, "/"); isAbsolute || path == "" {
		scope, path = addr.Instance{}, rest
	}
	for path == ".." || strings.HasPrefix(path, "../") {
		path = strings.TrimPrefix(path[len(".."):], "/")
		if !scope.IsModule() {
			scope = addr.Instance{Module: scope.Module}
		} else if len(scope.Module) > 0 {
			scope.Module = scope.Module[:len(scope.Module)-1]
		}
	}
	if path == "" {
		return scope, nil
	}
	scope, err := parseInstance(scope, path)
	if err != nil {
		return scope, err
	}
	return scope, v.evaluator.CheckScope(scope, from.Mode)
}

// HasFrame reports whether diagnostic is non-nil and arose in a scope other than that of its query.
func HasFrame(diagnostic *diag.Diagnostic) bool {
	return diagnostic != nil && diagnostic.Frame != nil && (diagnostic.Address != "" || len(diagnostic.Frame.Bindings) > 0)
}

// EnterFrame returns a View that defines the local names in the frame of failure, for which HasFrame must be true.
// The EvalContext has the frame's scope. Its mode is from.Mode if that scope exists there, and otherwise that of failure.
func (v *View) EnterFrame(from EvalContext, failure *diag.Diagnostic) (*View, EvalContext, error) {
	inside := EvalContext{Scope: failure.Frame.Scope, Mode: from.Mode}
	if v.evaluator.CheckScope(inside.Scope, inside.Mode) != nil {
		inside.Mode = failure.Mode
		if err := v.evaluator.CheckScope(inside.Scope, inside.Mode); err != nil {
			return nil, from, err
		}
	}
	return v.derive(func(inputs *viewInputs) { inputs.bindings = failure.Frame.Bindings }), inside, nil
}

// LeaveFrame returns a View without the names that EnterFrame has defined.
func (v *View) LeaveFrame() *View {
	if v.bindings == nil {
		return v
	}
	return v.derive(func(inputs *viewInputs) { inputs.bindings = nil })
}
