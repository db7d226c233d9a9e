package graph

import "slices"

// components is Tarjan's search for strongly connected components, with its state kept between queries. It uses an explicit
// stack, because a chain can be as long as the configuration.
type components[N comparable] struct {
	successors func(N) []N
	// onCycle is called for each component that contains a cycle.
	onCycle func(members []N)

	visits map[N]*visit
	open   []N
}

type visit struct {
	order, lowest int
	// index is the node's index in open, while isOpen is true.
	index            int
	isOpen, selfEdge bool
}

// search closes every component that can be reached from start.
func (c *components[N]) search(start N) {
	if c.visits[start] != nil {
		return
	}
	type frame struct {
		*visit
		node N
		rest []N
	}
	enter := func(n N) frame {
		if c.visits == nil {
			c.visits = map[N]*visit{}
		}
		v := &visit{order: len(c.visits), lowest: len(c.visits), index: len(c.open), isOpen: true}
		c.visits[n], c.open = v, append(c.open, n)
		return frame{v, n, c.successors(n)}
	}
	for path := []frame{enter(start)}; len(path) > 0; {
		top := &path[len(path)-1]
		if len(top.rest) == 0 {
			c.close(top.visit)
			path = path[:len(path)-1]
			continue
		}
		next := c.visits[top.rest[0]]
		if next == nil {
			// The edge stays in rest, and is examined again when the search backtracks.
			path = append(path, enter(top.rest[0]))
			continue
		}
		if next.isOpen {
			top.lowest = min(top.lowest, next.lowest)
		}
		top.selfEdge = top.selfEdge || next == top.visit
		top.rest = top.rest[1:]
	}
}

// close completes the component whose root is v, if v is a root.
func (c *components[N]) close(v *visit) {
	if v.lowest != v.order {
		return
	}
	members := c.open[v.index:]
	for _, member := range members {
		c.visits[member].isOpen = false
	}
	if len(members) > 1 || v.selfEdge {
		c.onCycle(members)
	}
	c.open = c.open[:v.index]
}

// findShortestCycle returns the shortest path from start back to start within members, ending with start.
func findShortestCycle[N comparable](start N, members []N, successors func(N) []N) []N {
	unreached := make(map[N]bool, len(members))
	for _, member := range members {
		unreached[member] = true
	}
	before := map[N]N{}
	for queue := []N{start}; unreached[start]; queue = queue[1:] {
		for _, next := range successors(queue[0]) {
			if unreached[next] {
				unreached[next], before[next] = false, queue[0]
				queue = append(queue, next)
			}
		}
	}
	cycle := []N{start}
	for at := before[start]; at != start; at = before[at] {
		cycle = append(cycle, at)
	}
	slices.Reverse(cycle)
	return cycle
}
