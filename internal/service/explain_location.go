package service

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/eval"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/graph"
	"github.com/hclconsole/hclconsole/internal/value"
	"github.com/hclconsole/hclconsole/loader"
)

// Definition describes the value that is defined at a Location.
type Definition struct {
	// Address is absolute. For a meta-argument it is a phrase such as "count of aws_vpc.main".
	Address string
	// InstanceCount is the number of instances of the module or block, of which one is explained.
	InstanceCount int
}

// ExplainLocation explains the error at location, or else the value that is defined there, and then sets Explanation.Definition.
// Of several instances it takes the one in from.Scope, or else the first.
func (v *View) ExplainLocation(from EvalContext, location Location, newQuery QueryFactory) (Explanation, error) {
	location.Filename = v.resolveFilename(location.Filename)
	if explanation, found := v.explainErrorAt(location); found {
		return explanation, nil
	}
	subject, trees := v.findDeclarationAt(location)
	switch {
	case len(trees) == 0 && v.snapshot.Project.RawSource(location.Filename) == nil:
		return Explanation{}, fmt.Errorf("there is no error at %s, and no configuration or variable file of that name, relative to the root module", location)
	case len(trees) == 0:
		return Explanation{}, fmt.Errorf("there is no error at %s, and no variable, local, output, resource or module call", location)
	}
	f := definitionFinder{View: v, from: from, location: location, subject: subject}
	if subject.Kind == addr.ResourceRef && from.Mode == evalmode.Known {
		// In mode known a resource has the values of the state, not those of its block.
		f.from.Mode = v.selectPlanMode()
	}
	var modules []addr.Module
	for _, tree := range trees {
		for _, module := range v.evaluator.Pass(f.from.Mode).ListModuleInstances(tree) {
			modules = append(modules, module.Addr())
		}
	}
	if len(modules) == 0 {
		return Explanation{}, fmt.Errorf("%s is in %s, which has no known instance in mode %s", location, trees[0].Path, f.from.Mode)
	}
	index := slices.IndexFunc(modules, func(module addr.Module) bool { return isPrefix(module, from.Scope.Module) })
	if index < 0 {
		// A block that has instances says more than one that a call has disabled.
		index = slices.IndexFunc(modules, func(module addr.Module) bool { return len(v.evaluator.Keys(module, subject, f.from.Mode)) > 0 })
	}
	f.module, f.instanceCount = modules[max(0, index)], len(modules)
	return f.explain(newQuery)
}

func isPrefix(prefix, module addr.Module) bool {
	return len(prefix) <= len(module) && slices.Equal(prefix, module[:len(prefix)])
}

// findDeclarationAt returns what is declared or assigned at location, and each call of the module that declares it.
func (v *View) findDeclarationAt(location Location) (found addr.Subject, trees []*loader.Tree) {
	project := v.snapshot.Project
	for _, subject := range graph.Subjects(project.Root.Module) {
		for input := project.Inputs[subject.Name]; input != nil && subject.Kind == addr.VariableRef; input = input.Overridden {
			if input.Range != nil && location.isIn(*input.Range) {
				return subject, []*loader.Tree{project.Root}
			}
		}
	}
	for tree := range project.Root.All() {
		for _, subject := range graph.Subjects(tree.Module) {
			if slices.ContainsFunc(graph.Declaration(tree.Module, subject).Ranges, location.isIn) {
				found, trees = subject, append(trees, tree)
				break
			}
		}
	}
	return found, trees
}

// definitionFinder narrows the declaration of subject, in one module instance, to the value at location.
type definitionFinder struct {
	*View
	from          EvalContext
	location      Location
	subject       addr.Subject
	module        addr.Module
	instanceCount int
}

func (f *definitionFinder) explain(newQuery QueryFactory) (explanation Explanation, err error) {
	inModule := EvalContext{Scope: addr.Instance{Module: f.module}, Mode: f.from.Mode}
	var address string
	if name, expr := f.findUnaddressedArgument(); expr != nil {
		address = name + " of " + f.module.Qualify(f.subject.String())
		explanation = f.explainParsed(eval.Query{Expr: expr, Scope: inModule.Scope, Mode: inModule.Mode}, addr.Instance{})
	} else {
		var text string
		inModule.Scope.Module, text = f.findReference()
		query := newQuery(text)
		query.EvalContext, address = inModule, inModule.Scope.Module.Qualify(text)
		explanation, err = f.Explain(query)
	}
	explanation.Definition = &Definition{address, f.instanceCount}
	return explanation, err
}

// findUnaddressedArgument returns the argument at the location if no reference reads it: count, for_each, enabled, or an argument
// for a module that is not installed. It leaves out an expression whose text is redacted.
func (f *definitionFinder) findUnaddressedArgument() (string, hclsyntax.Expression) {
	tree, arguments := f.evaluator.Tree(f.module), map[string]hclsyntax.Expression{}
	var repetition loader.Repetition
	if f.subject.Kind == addr.ResourceRef {
		repetition = tree.Resources[f.subject.Resource].Repetition
	} else if f.subject.Kind == addr.ModuleRef {
		repetition = tree.Calls[f.subject.Name].Repetition
		if child, _ := tree.Child(f.subject.Name); child == nil && eval.RepetitionKindOf(repetition) == eval.NotRepeated {
			for name, argument := range tree.Calls[f.subject.Name].Arguments {
				arguments[name] = argument.Expr
			}
		}
	}
	arguments["count"], arguments["for_each"], arguments["enabled"] = repetition.Count, repetition.ForEach, repetition.Enabled
	overlapsSecret := f.evaluator.Config().OverlapsSecret
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		if expr := arguments[name]; expr != nil && f.location.isIn(expr.Range()) && (overlapsSecret == nil || !overlapsSecret(expr.Range())) {
			return name, expr
		}
	}
	return "", nil
}

// findReference returns a reference to the value at the location, and the module instance in which to evaluate it.
func (f *definitionFinder) findReference() (addr.Module, string) {
	tree, text := f.evaluator.Tree(f.module), f.subject.String()
	switch f.subject.Kind {
	case addr.LocalRef:
		text += f.findElementPath(tree.Locals[f.subject.Name].Expr)
	case addr.OutputRef:
		if output := tree.Outputs[f.subject.Name]; output.Type == cty.DynamicPseudoType && !output.Sensitive && !output.Ephemeral {
			text += f.findElementPath(output.Expr)
		}
	case addr.ResourceRef:
		if key, found := f.selectKey(tree.Resources[f.subject.Resource].Repetition); found {
			text += key.String() + f.findArgumentPath(tree.Resources[f.subject.Resource].Body)
		}
	case addr.ModuleRef:
		child, _ := tree.Child(f.subject.Name)
		for _, name := range slices.Sorted(maps.Keys(tree.Calls[f.subject.Name].Arguments)) {
			if child == nil || !f.location.isIn(tree.Calls[f.subject.Name].Arguments[name].Expr.Range()) {
				continue
			}
			if key, found := f.selectKey(child.Call.Repetition); found {
				return f.module.Child(f.subject.Name, key), "var." + name
			}
		}
	default:
	}
	return f.module, text
}

// selectKey returns the key of the instance of the subject that the scope is in, or else of its first instance.
func (f *definitionFinder) selectKey(repetition loader.Repetition) (_ addr.Key, found bool) {
	if eval.RepetitionKindOf(repetition) == eval.NotRepeated {
		return addr.Key{}, true
	}
	keys, scope := f.evaluator.Keys(f.module, f.subject, f.from.Mode), f.from.Scope
	if len(keys) == 0 {
		return addr.Key{}, false
	}
	f.instanceCount = max(f.instanceCount, len(keys))
	return keys[max(0, slices.IndexFunc(keys, func(key addr.Key) bool {
		if f.subject.Kind == addr.ModuleRef {
			return isPrefix(f.module.Child(f.subject.Name, key), scope.Module)
		}
		return scope.Resource == f.subject.Resource && scope.Key == key
	}))], true
}

// findArgumentPath returns the steps from an instance to the argument of body at the location, or "". A splat leads through
// a nested block, since the blocks of a type may be a set, which has no indexes.
func (f *definitionFinder) findArgumentPath(body *loader.Body) string {
	if body == nil {
		return ""
	}
	for _, attribute := range body.Attributes {
		if f.location.isIn(hcl.RangeOver(attribute.NameRange, attribute.Expr.Range())) {
			return "." + attribute.Name
		}
	}
	for _, block := range body.Blocks {
		if inner := f.findArgumentPath(block.Body); inner != "" {
			return "." + block.Type + "[*]" + inner
		}
		if f.location.isIn(block.Header) || block.Dynamic != nil && f.location.isIn(block.Dynamic.ForEach.Range()) {
			return "." + block.Type
		}
	}
	return ""
}

// findElementPath returns the steps through object and tuple constructors to the element of expr that has the line to itself.
func (f *definitionFinder) findElementPath(expr hclsyntax.Expression) string {
	if expr == nil || expr.Range().Start.Line == f.location.Line {
		return ""
	}
	if overlapsSecret := f.evaluator.Config().OverlapsSecret; overlapsSecret != nil && overlapsSecret(expr.Range()) {
		return ""
	}
	var steps []string
	add := func(key value.Key, element hclsyntax.Expression) {
		if f.location.isIn(element.Range()) {
			steps = append(steps, value.Path{key}.String()+f.findElementPath(element))
		}
	}
	switch expr := expr.(type) {
	case *hclsyntax.ObjectConsExpr:
		for _, item := range expr.Items {
			if name, isConstant := loader.EvaluateConstant(item.KeyExpr); isConstant && name.Type() == cty.String && !name.IsNull() {
				add(value.Name(name.AsString()), item.ValueExpr)
			}
		}
	case *hclsyntax.TupleConsExpr:
		for index, element := range expr.Exprs {
			add(value.Index(index), element)
		}
	}
	if len(steps) != 1 {
		return ""
	}
	return steps[0]
}
