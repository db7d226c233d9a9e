package service

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/graph"
	"github.com/hclconsole/hclconsole/internal/lang/syntax"
	"github.com/hclconsole/hclconsole/internal/redact"
	"github.com/hclconsole/hclconsole/internal/value"
)

// Completion lists the replacements for the end of a text.
type Completion struct {
	// Prefix is the end of the text. Each candidate starts with it, and replaces it.
	Prefix string
	// Candidates is sorted, and has no duplicates.
	Candidates []string
}

// NewCompletion returns the Completion with those of choices that start with prefix.
func NewCompletion(prefix string, choices []string) Completion {
	candidates := slices.DeleteFunc(slices.Clone(choices), func(choice string) bool { return !strings.HasPrefix(choice, prefix) })
	slices.Sort(candidates)
	return Completion{prefix, slices.Compact(candidates)}
}

// CompleteExpression completes the name, attribute, key or file path at the end of text. It never offers the keys of a secret, unless ShowsSensitive is true.
func (v *View) CompleteExpression(at EvalContext, text string) Completion {
	prefix := syntax.ParsePrefix(text)
	loops := prefix.ListLoops()
	if function, start, isPath := findPathArgument(prefix); isPath {
		return v.completePath(at, text[start:], loops, function != "fileset")
	}
	partial := parsePartialTraversal(text)
	switch partial.stepKind {
	case noStep:
		return Completion{}
	case rootStep:
		return NewCompletion(partial.step, append(v.listRootNames(at.Scope), listLoopVariableNames(loops)...))
	}
	var choices []string
	canFollowDot := !v.isForEachResource(at.Scope.Module, partial.base)
	for _, key := range v.listMembers(at, partial.base, loops) {
		if partial.stepKind == indexStep {
			choices = append(choices, key.String())
		} else if name, isName := key.Name(); isName && canFollowDot && hclsyntax.ValidIdentifier(name) {
			choices = append(choices, name)
		}
	}
	return NewCompletion(partial.step, choices)
}

// isForEachResource reports whether address names a whole resource with for_each, whose instance keys need brackets.
func (v *View) isForEachResource(module addr.Module, address string) bool {
	instance, err := addr.ParseInstance(address)
	if err != nil || instance.IsModule() || !instance.Key.IsNone() {
		return false
	}
	tree := v.evaluator.Tree(slices.Concat(module, instance.Module))
	return tree != nil && tree.Resources[instance.Resource] != nil && tree.Resources[instance.Resource].ForEach != nil
}

// listReferences returns the declared and built-in addresses that an expression in scope can refer to.
func (v *View) listReferences(scope addr.Instance) []string {
	addresses := []string{"path.module", "path.root", "path.cwd", "terraform.workspace"}
	if tree := v.evaluator.Tree(scope.Module); tree != nil {
		addresses = append(addresses, listAddresses(tree)...)
	}
	if _, isIndex := scope.Key.Index(); isIndex {
		addresses = append(addresses, "count.index")
	} else if !scope.Key.IsNone() {
		addresses = append(addresses, "each.key", "each.value")
	}
	return addresses
}

// listRootNames returns what can start a traversal or a call, each with the dot or parenthesis that must follow it.
func (v *View) listRootNames(scope addr.Instance) []string {
	names := []string{"true", "false", "null"}
	for _, address := range v.listReferences(scope) {
		root, _, _ := strings.Cut(address, ".")
		names = append(names, root+".")
	}
	for _, function := range v.ListFunctionNames() {
		names = append(names, function+"(")
	}
	for _, override := range v.overrides {
		if override.Name != "" {
			names = append(names, override.Name)
		}
	}
	if !scope.IsModule() {
		names = append(names, "self")
	}
	return names
}

// listMembers returns what can follow the traversal base: declared names, or the attributes and keys of its value in loops.
func (v *View) listMembers(at EvalContext, base string, loops []syntax.Loop) []addr.Key {
	var keys []addr.Key
	for _, address := range v.listReferences(at.Scope) {
		if rest, found := strings.CutPrefix(address, base+"."); found {
			name, _, _ := strings.Cut(rest, ".")
			keys = append(keys, addr.StringKey(name))
		}
	}
	if len(keys) > 0 {
		return keys
	}
	if instance, err := addr.ParseInstance(base); err == nil && instance.IsModule() && len(instance.Module) == 1 {
		return v.listModuleMembers(at, instance.Module[0])
	}
	// A plan knows the attributes of an instance that the state lacks.
	for _, at.Mode = range []evalmode.Mode{at.Mode, evalmode.Plan} {
		containers := slices.DeleteFunc(v.sampleValues(at, replaceSplats(base), loops), func(container cty.Value) bool {
			return container.Type() == cty.DynamicPseudoType
		})
		for _, container := range containers {
			keys = append(keys, v.listValueKeys(container)...)
		}
		if len(containers) > 0 {
			return keys
		}
	}
	return nil
}

// listModuleMembers returns the instance keys of a module call, or the outputs of one instance, without evaluating the outputs.
func (v *View) listModuleMembers(at EvalContext, call addr.ModuleStep) []addr.Key {
	instanceKeys := v.evaluator.Keys(at.Scope.Module, addr.Subject{Kind: addr.ModuleRef, Name: call.Name}, at.Mode)
	if call.Key.IsNone() && !slices.Contains(instanceKeys, addr.Key{}) {
		return instanceKeys
	}
	if tree := v.evaluator.Tree(at.Scope.Module.Child(call.Name, call.Key)); tree != nil {
		return listMapKeys(tree.Outputs)
	}
	return nil
}

func (v *View) listValueKeys(container cty.Value) []addr.Key {
	const maxIndexes = 1000
	if !v.ShowsSensitive() && (redact.IsSecret(container) || container.Type().IsObjectType() && v.IsSecretType(container.Type())) {
		return nil
	}
	var keys []addr.Key
	switch container, _ = container.Unmark(); {
	case container.Type().IsObjectType():
		keys = listMapKeys(container.Type().AttributeTypes())
	case !container.IsKnown() || container.IsNull():
	case container.Type().IsMapType():
		keys = listMapKeys(container.AsValueMap())
	case value.IsIndexed(container.Type()):
		for index := range min(container.LengthInt(), maxIndexes) {
			keys = append(keys, addr.IntKey(index))
		}
	}
	return keys
}

func listMapKeys[Element any](elements map[string]Element) []addr.Key {
	var keys []addr.Key
	for name := range elements {
		keys = append(keys, addr.StringKey(name))
	}
	return keys
}

// CompleteScope completes a path for ResolveScope with the module calls, resources and instances of the deepest module in it.
func (v *View) CompleteScope(at EvalContext, path string) Completion {
	module, modulePrefix := at.Scope.Module, ""
	for index := 1; index < len(path); index++ {
		if path[index] != '.' {
			continue
		}
		if instance, err := addr.ParseInstance(path[:index]); err == nil && instance.IsModule() {
			module, modulePrefix = slices.Concat(at.Scope.Module, instance.Module), path[:index+1]
		}
	}
	tree := v.evaluator.Tree(module)
	if tree == nil {
		return Completion{Prefix: path}
	}
	var choices []string
	for _, subject := range graph.Subjects(tree.Module) {
		switch address := modulePrefix + subject.String(); {
		case subject.Kind != addr.ModuleRef && subject.Kind != addr.ResourceRef:
		case strings.HasPrefix(path, address):
			for _, key := range v.evaluator.Keys(module, subject, at.Mode) {
				choices = append(choices, address+key.String())
			}
		default:
			choices = append(choices, address)
		}
	}
	return NewCompletion(path, choices)
}
