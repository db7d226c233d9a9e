package graph

import (
	"slices"
	"strings"
)

// Cycle is a cycle of references. All nodes of one strongly connected component share one.
type Cycle struct {
	// Edges is a path that starts and ends at the target of the last edge.
	Edges []Edge
}

// Cycle returns a cycle that prevents the evaluation of n, or nil if n is in none.
func (g *Graph) Cycle(n Node) *Cycle {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.components.search(n)
	return g.cycles[n]
}

func (g *Graph) successors(n Node) []Node {
	edges := g.edgesOf(n)
	nodes := make([]Node, len(edges))
	for i, edge := range edges {
		nodes[i] = edge.To
	}
	return nodes
}

// recordCycle starts at the first node by name, so that the report does not depend on the query.
func (g *Graph) recordCycle(members []Node) {
	from := slices.MinFunc(members, func(a, b Node) int {
		if a.String() == b.String() && a.Expansion {
			return -1
		}
		return strings.Compare(a.String(), b.String())
	})
	cycle := &Cycle{}
	for _, to := range findShortestCycle(from, members, g.successors) {
		edges := g.edgesOf(from)
		cycle.Edges = append(cycle.Edges, edges[slices.IndexFunc(edges, func(e Edge) bool { return e.To == to })])
		from = to
	}
	for _, member := range members {
		g.cycles[member] = cycle
	}
}
