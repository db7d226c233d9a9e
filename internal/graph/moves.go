package graph

import (
	"slices"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/loader"
)

// MovesAllInstances reports whether move applies to every instance of a resource or module call. If either endpoint has a key, it
// applies to one.
func MovesAllInstances(move *loader.Move) bool {
	return lastKey(move.From).IsNone() && lastKey(move.To).IsNone()
}

func lastKey(at addr.Instance) addr.Key {
	if at.IsModule() && len(at.Module) > 0 {
		return at.Module[len(at.Module)-1].Key
	}
	return at.Key
}

// moveEndpoint is one endpoint of a move, with the addresses that enclose it. A whole block's address ends in [*].
type moveEndpoint struct {
	address   string
	enclosing []string
}

func newMoveEndpoint(tree *loader.Tree, at addr.Instance, whole bool) moveEndpoint {
	var path []string
	var prefix string
	add := func(name string, key addr.Key) {
		path = append(path, prefix+name+"[*]", prefix+name+key.String())
		prefix += name + key.String() + "."
	}
	// A block in a module applies to all its instances. It is matched only with addresses that give the module no key.
	var callers []string
	for ; tree.Call != nil; tree = tree.Parent {
		callers = append(callers, tree.Call.Name)
	}
	for _, name := range slices.Backward(callers) {
		add("module."+name, addr.Key{})
	}
	for _, step := range at.Module {
		add("module."+step.Name, step.Key)
	}
	if !at.IsModule() {
		add(at.Resource.String(), at.Key)
	}
	if whole {
		path = path[:len(path)-1]
	}
	return moveEndpoint{path[len(path)-1], path[:len(path)-1]}
}

// MoveCycle returns moved blocks that form a cycle, each chained to the one before and the first to the last, or nil.
func MoveCycle(root *loader.Tree) []*loader.Move {
	var moves []*loader.Move
	var trees []*loader.Tree
	for tree := range root.All() {
		moves, trees = append(moves, tree.Moves...), append(trees, slices.Repeat([]*loader.Tree{tree}, len(tree.Moves))...)
	}
	type junction struct{ relation, address string }
	d := newDigraph[junction](len(moves))
	for n, move := range moves {
		from, to := newMoveEndpoint(trees[n], move.From, MovesAllInstances(move)), newMoveEndpoint(trees[n], move.To, MovesAllInstances(move))
		if from.address == to.address {
			continue
		}
		d.connect(n, d.junction(junction{"at", to.address}))
		d.connect(d.junction(junction{"at", from.address}), n)
		for _, outer := range to.enclosing {
			d.connect(n, d.junction(junction{"inside", outer}))
		}
		for _, outer := range from.enclosing {
			d.connect(d.junction(junction{"around", outer}), n)
		}
		// If only the key of a module changes, the moves inside it apply in any order.
		if !move.From.IsModule() || !slices.EqualFunc(move.From.Module, move.To.Module, func(a, b addr.ModuleStep) bool { return a.Name == b.Name }) {
			d.connect(d.junction(junction{"inside", from.address}), n)
			d.connect(n, d.junction(junction{"around", to.address}))
		}
	}
	var cycle []*loader.Move
	for _, n := range d.findCycle() {
		cycle = append(cycle, moves[n])
	}
	return cycle
}
