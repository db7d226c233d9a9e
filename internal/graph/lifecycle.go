package graph

import (
	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/loader"
)

// CreateBeforeDestroy reports whether the managed resource n is replaced by creating first: if its block sets that, or the block
// of any transitive dependent does. It reads the whole tree.
func (g *Graph) CreateBeforeDestroy(n Node) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.createdFirst == nil {
		g.createdFirst = map[Node]bool{}
		for _, node := range g.findReachable(findCreateBeforeDestroyBlocks(findRoot(n.Tree)), true) {
			g.createdFirst[node] = true
		}
	}
	return g.createdFirst[n]
}

func findCreateBeforeDestroyBlocks(root *loader.Tree) []Edge {
	var edges []Edge
	for tree := range root.All() {
		for address, r := range tree.Resources {
			if r.CreateBeforeDestroy {
				edges = append(edges, Edge{To: ResourceNode(tree, address)})
			}
		}
	}
	return edges
}

// ResourceNode returns the node of a resource block.
func ResourceNode(tree *loader.Tree, r addr.Resource) Node {
	return Node{Tree: tree, Kind: addr.ResourceRef, Resource: r}
}

func findRoot(tree *loader.Tree) *loader.Tree {
	for tree.Parent != nil {
		tree = tree.Parent
	}
	return tree
}
