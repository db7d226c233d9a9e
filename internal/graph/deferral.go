package graph

import (
	"iter"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/loader"
)

// WaitKind is the kind of dependency through which a data source waits for a managed resource.
type WaitKind uint8

// The kinds of dependency, in the order in which they are searched.
const (
	DirectReference WaitKind = iota
	DependsOn
	ModuleDependsOn
	// Condition makes a data source with a precondition or postcondition wait for all its transitive dependencies.
	Condition
)

// Wait is a managed resource whose pending change would defer a data source until apply. It is a module call if the change is the
// destruction of a resource that the module no longer declares.
type Wait struct {
	Resource Node
	Kind     WaitKind
	// Range is the reference, depends_on entry or condition responsible.
	Range hcl.Range
}

// UnchangedNodes holds nodes for which neither they nor their transitive dependencies have a pending change, in any module instance.
type UnchangedNodes map[Node]bool

// Waits yields the pending dependencies that the data source or ephemeral resource n waits for, nearest first for each kind. It
// is lazy and skips the nodes in settled, so a chain of modules is walked only once.
func (g *Graph) Waits(n Node, isPending func(Node) bool, settled UnchangedNodes) iter.Seq[Wait] {
	return func(yield func(Wait) bool) {
		r := n.Tree.Resources[n.Resource]
		w := waitSearch{graph: g, tree: n.Tree, isPending: isPending, settled: settled, yield: yield}
		for _, edge := range ResolveEdges(n.Tree, findArgumentReferences(r)) {
			w.yieldIfPending(Wait{edge.To, DirectReference, edge.Range})
		}
		for _, edge := range ResolveEdges(n.Tree, r.DependsOn) {
			if edge.To.Kind == addr.ResourceRef {
				w.yieldIfPending(Wait{edge.To, DependsOn, edge.Range})
			} else {
				w.search(edge, DependsOn)
			}
		}
		for tree := n.Tree; tree.Call != nil; tree = tree.Parent {
			for _, edge := range ResolveEdges(tree.Parent, tree.Call.DependsOn) {
				w.search(edge, ModuleDependsOn)
			}
		}
		if conditions := slices.Concat(r.Preconditions, r.Postconditions); len(conditions) > 0 {
			w.search(Edge{To: n, Range: conditions[0].Header}, Condition)
		}
	}
}

type waitSearch struct {
	graph     *Graph
	tree      *loader.Tree
	isPending func(Node) bool
	settled   UnchangedNodes
	yield     func(Wait) bool
	stopped   bool
}

// yieldIfPending yields wait if its resource qualifies and has a pending change, and reports whether it did.
func (w *waitSearch) yieldIfPending(wait Wait) bool {
	node := wait.Resource
	isManaged := node.Kind == addr.ResourceRef && node.Resource.Mode == addr.Managed
	isCall := wait.Kind != DirectReference && node.Kind == addr.ModuleRef && !node.Expansion
	if w.stopped || !isManaged && !isCall || !w.isPending(node) {
		return false
	}
	w.stopped = !w.yield(wait)
	return true
}

// search visits the target of start and its transitive dependencies, in the order of Ancestors.
func (w *waitSearch) search(start Edge, tie WaitKind) {
	var nodes []Node
	seen := map[Node]bool{}
	add := func(edges ...Edge) {
		for _, edge := range edges {
			if !seen[edge.To] && !w.settled[edge.To] && !edge.ViaProvider {
				seen[edge.To], nodes = true, append(nodes, edge.To)
			}
		}
	}
	add(start)
	settles := true
	for i := 0; i < len(nodes) && !w.stopped; i++ {
		// Among the resources of its own module, a data source waits only for those in its own module instance.
		if w.yieldIfPending(Wait{nodes[i], tie, start.Range}) || nodes[i].Tree == w.tree && w.tree.Parent != nil {
			settles = false
		}
		w.graph.mu.Lock()
		add(w.graph.edgesOf(nodes[i])...)
		w.graph.mu.Unlock()
	}
	if settles && !w.stopped {
		maps.Copy(w.settled, seen)
	}
}
