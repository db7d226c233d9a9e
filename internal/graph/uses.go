package graph

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/value"
	"github.com/hclconsole/hclconsole/loader"
)

// Use is a reference and the declaration that contains it.
type Use struct {
	// User is the address of that declaration, for all its instances.
	User  string
	Range hcl.Range
	// Via is the address that the reference names, if that is not the queried target.
	Via string
	// Final is true if the value goes no further than the user, or takes effect there: in a resource, a root output or a check.
	Final bool
}

type reference struct {
	Use
	// user is the zero Node for a block that nothing can refer to.
	user Node
	rest hcl.Traversal
}

// FindUses lists the direct references to target, or to its part at path, and then the first reference through which each other
// declaration depends on it, nearest first.
func FindUses(root *loader.Tree, target Node, path hcl.Traversal) (direct, indirect []Use) {
	index := references{}
	for tree := range root.All() {
		index.addModule(tree)
	}
	reached := map[string]bool{target.String(): true}
	queue := []Node{target}
	if target.Kind == addr.ModuleRef {
		// A reference that names an output is indexed under that output.
		if child, _ := target.Tree.Child(target.Name); child != nil {
			for _, output := range listSubjects(addr.OutputRef, child.Outputs) {
				queue = append(queue, Node{Tree: child, Subject: output})
			}
		}
	}
	targetCount, listed := len(queue), map[Use]bool{}
	for i := 0; i < len(queue); i++ {
		for _, ref := range index[queue[i]] {
			switch {
			case i < targetCount && (!overlaps(ref.rest, path) || listed[ref.Use]), i >= targetCount && reached[ref.User]:
				continue
			case i < targetCount:
				direct, listed[ref.Use] = append(direct, ref.Use), true
			default:
				ref.Via = queue[i].String()
				indirect = append(indirect, ref.Use)
			}
			if !reached[ref.User] && ref.user.Tree != nil {
				queue = append(queue, ref.user)
			}
			reached[ref.User] = true
		}
	}
	slices.SortStableFunc(direct, func(a, b Use) int {
		return cmp.Or(cmp.Compare(a.Range.Filename, b.Range.Filename), cmp.Compare(a.Range.Start.Byte, b.Range.Start.Byte))
	})
	return direct, indirect
}

// overlaps reports whether two paths may lead to the same part. A key on one side alone may be that of an instance.
func overlaps(a, b hcl.Traversal) bool {
	for len(a) > 0 && len(b) > 0 {
		first, firstKnown := value.KeyOfStep(a[0])
		second, secondKnown := value.KeyOfStep(b[0])
		_, firstIsKey := a[0].(hcl.TraverseIndex)
		_, secondIsKey := b[0].(hcl.TraverseIndex)
		switch {
		case !firstKnown || !secondKnown || first.Name() == second.Name():
			a, b = a[1:], b[1:]
		case firstIsKey && !secondIsKey:
			a = a[1:]
		default:
			return false
		}
	}
	return true
}

// references holds the references to each node.
type references map[Node][]reference

func (all references) addModule(tree *loader.Tree) {
	prefix := strings.TrimPrefix(tree.Path+".", ".")
	block := func(label string, traversals []hcl.Traversal) {
		all.add(tree, reference{User: prefix + label, Final: true}, traversals)
	}
	for _, subject := range Subjects(tree.Module) {
		n := Node{Tree: tree, Subject: subject}
		holder := reference{User: n.String(), user: n}
		switch subject.Kind {
		case addr.VariableRef:
			block("var."+n.Name+" (validation)", findConditionReferences(tree.Variables[n.Name].Validations))
		case addr.LocalRef:
			all.add(tree, holder, References(tree.Locals[n.Name].Expr))
		case addr.OutputRef:
			output := tree.Outputs[n.Name]
			holder.Final = tree.Parent == nil
			all.add(tree, holder, slices.Concat(References(output.Expr), output.DependsOn, findConditionReferences(output.Preconditions)))
		case addr.ResourceRef:
			holder.Final = true
			all.add(tree, holder, findResourceReferences(tree.Resources[n.Resource]))
		default:
			all.addCall(holder, tree.Calls[n.Name])
		}
	}
	for _, config := range tree.Providers {
		block(strings.TrimSuffix("provider."+config.Ref.Name+"."+config.Ref.Alias, "."), slices.Concat(References(config.ForEach), findBodyReferences(config.Body)))
	}
	for _, check := range tree.Checks {
		block("check."+check.Name, findConditionReferences(check.Assertions))
	}
	for _, imported := range tree.Imports {
		block("import", slices.Concat(References(imported.To), References(imported.ID), References(imported.ForEach)))
	}
}

func findResourceReferences(r *loader.Resource) []hcl.Traversal {
	traversals := slices.Concat(findArgumentReferences(r), r.DependsOn)
	for _, trigger := range r.ReplaceTriggeredBy {
		traversals = append(traversals, References(trigger)...)
	}
	for _, provisioner := range r.Provisioners {
		traversals = append(traversals, findBodyReferences(provisioner)...)
	}
	return traversals
}

func (all references) addCall(holder reference, call *loader.Call) {
	tree := holder.user.Tree
	holder.Final = true
	all.add(tree, holder, append(findRepetitionReferences(call.Repetition), call.DependsOn...))
	child, _ := tree.Child(call.Name)
	for _, name := range slices.Sorted(maps.Keys(call.Arguments)) {
		user := holder
		if child != nil {
			variable := Node{Tree: child, Kind: addr.VariableRef, Name: name}
			user = reference{User: variable.String(), user: variable}
		}
		all.add(tree, user, References(call.Arguments[name].Expr))
	}
}

func (all references) add(tree *loader.Tree, holder reference, traversals []hcl.Traversal) {
	for _, traversal := range traversals {
		for _, edge := range ResolveEdges(tree, []hcl.Traversal{traversal}) {
			holder.Range, holder.rest = edge.Range, nil
			if ref, _ := addr.RefOf(traversal); ref.Kind != addr.ModuleRef {
				holder.rest = ref.Rest
			}
			all[edge.To] = append(all[edge.To], holder)
			all.addWholeModule(edge.To, holder)
		}
	}
}

// addWholeModule counts a reference to a whole module as one to each of its outputs.
func (all references) addWholeModule(to Node, holder reference) {
	if to.Kind != addr.ModuleRef {
		return
	}
	if child, _ := to.Tree.Child(to.Name); child != nil {
		for name := range child.Outputs {
			output := Node{Tree: child, Kind: addr.OutputRef, Name: name}
			all[output] = append(all[output], holder)
		}
	}
}
