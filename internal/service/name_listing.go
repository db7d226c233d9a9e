package service

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/eval"
	"github.com/hclconsole/hclconsole/internal/graph"
	"github.com/hclconsole/hclconsole/internal/lang/syntax"
	"github.com/hclconsole/hclconsole/loader"
)

// Name is a declaration in one instance of a module.
type Name struct {
	// Address is relative to the module of the request.
	Address string
	// Header is the range of the block's header, or of the local's name.
	Header hcl.Range
	// Description is that of a variable or output.
	Description string
	// Evaluate returns the value or the errors. It is nil if the module has no instance, or if its instances are unknown.
	Evaluate func() Result
}

// ListNames returns the declarations whose address contains text: those of the module of at.Scope, and then those of the modules below.
// The text must reach into the declaration's own address, unless it names the module, with or without instance keys.
// An empty text selects only the current module, and so does the start of one of its addresses that includes a dot.
func (v *View) ListNames(at EvalContext, text string) ([]Name, error) {
	tree, err := v.findModule(at.Scope.Module)
	if err != nil {
		return nil, err
	}
	lister := nameLister{view: v, at: at, text: text, redactResult: v.newListingRedactor()}
	if lister.pattern, err = compileSubstring(text); err != nil {
		return nil, err
	}
	lister.isPrefix = text == "" ||
		strings.Contains(text, ".") && slices.ContainsFunc(listAddresses(tree), func(address string) bool { return strings.HasPrefix(address, text) })
	lister.visitModule(tree, nil, true)
	return lister.names, nil
}

// nameLister accumulates the result of ListNames.
type nameLister struct {
	view    *View
	at      EvalContext
	text    string
	pattern *regexp.Regexp
	// isPrefix is true if text must be at the start of an address.
	isPrefix     bool
	names        []Name
	redactResult func(Result) Result
}

// visitModule adds the names of the module instance at path, which is relative to l.at, and of the instances below it.
func (l *nameLister) visitModule(tree *loader.Tree, path addr.Module, exists bool) {
	var keylessPath addr.Module
	for _, step := range path {
		keylessPath = keylessPath.Child(step.Name, addr.Key{})
	}
	module, subjects := slices.Concat(l.at.Scope.Module, path), graph.Subjects(tree.Module)
	keyedAddress, keylessAddress := path.String(), keylessPath.String()
	for _, subject := range subjects {
		if name := subject.String(); l.matchesName(keyedAddress, name) || l.matchesName(keylessAddress, name) {
			l.addName(tree, path, subject, exists)
		}
	}
	for _, subject := range subjects {
		if subject.Kind != addr.ModuleRef || l.isPrefix && l.text != keylessPath.Qualify(subject.String()) {
			continue
		}
		child := l.view.evaluator.Tree(module.Child(subject.Name, addr.Key{}))
		if child == nil {
			continue
		}
		var keys []addr.Key
		if exists {
			keys = l.view.evaluator.Keys(module, subject, l.at.Mode)
		}
		for _, key := range keys {
			l.visitModule(child, path.Child(subject.Name, key), true)
		}
		if len(keys) == 0 {
			l.visitModule(child, path.Child(subject.Name, addr.Key{}), false)
		}
	}
}

func (l *nameLister) matchesName(moduleAddress, name string) bool {
	switch {
	case moduleAddress == "" && l.isPrefix:
		return strings.HasPrefix(name, l.text)
	case moduleAddress == "":
		return l.pattern.MatchString(name)
	case l.text == moduleAddress:
		return true
	}
	// A match in this suffix of the address includes the dot that precedes name, or starts after it.
	prefix := moduleAddress + "."
	return l.pattern.MatchString(prefix[max(0, len(prefix)-len(l.text)):] + name)
}

func (l *nameLister) addName(tree *loader.Tree, path addr.Module, subject addr.Subject, exists bool) {
	name := Name{Address: path.Qualify(subject.String()), Header: graph.Declaration(tree.Module, subject).Header}
	switch subject.Kind {
	case addr.VariableRef:
		name.Description = tree.Variables[subject.Name].Description
	case addr.OutputRef:
		name.Description = tree.Outputs[subject.Name].Description
	default:
	}
	if exists {
		name.Evaluate = func() Result {
			at := EvalContext{Scope: addr.Instance{Module: slices.Concat(l.at.Scope.Module, path)}, Mode: l.at.Mode}
			return l.redactResult(l.view.evaluateName(at, subject.String()))
		}
	}
	l.names = append(l.names, name)
}

// evaluateName returns the result of a declared name, which fails if the name is no identifier.
func (v *View) evaluateName(at EvalContext, name string) Result {
	expr, diagnostics := syntax.ParseExpression([]byte(name), "")
	if diagnostics.HasErrors() {
		return eval.NewResult(cty.DynamicVal, nil, diagnostics)
	}
	return v.evaluator.EvaluateWithoutSteps(eval.Query{Expr: expr, Scope: at.Scope, Mode: at.Mode})
}
