package graph

import "slices"

// digraph holds items, numbered from 0, and junctions between them. A junction stands for
// an edge from everything that leads into it to everything that it leads to, which keeps the graph linear.
type digraph[J comparable] struct {
	items      int
	junctions  map[J]int
	successors [][]int
}

func newDigraph[J comparable](items int) *digraph[J] {
	return &digraph[J]{items: items, junctions: map[J]int{}, successors: make([][]int, items)}
}

func (d *digraph[J]) junction(name J) int {
	n, found := d.junctions[name]
	if !found {
		n = len(d.successors)
		d.junctions[name], d.successors = n, append(d.successors, nil)
	}
	return n
}

func (d *digraph[J]) connect(from, to int) { d.successors[from] = append(d.successors[from], to) }

// findCycle returns two or more items of which each leads to the next and the last to the first, or nil.
func (d *digraph[J]) findCycle() []int {
	var cycle []int
	isJunction := func(n int) bool { return n >= d.items }
	search := components[int]{successors: func(n int) []int { return d.successors[n] }}
	search.onCycle = func(members []int) {
		items := slices.DeleteFunc(slices.Clone(members), isJunction)
		if cycle != nil || len(items) < 2 {
			return
		}
		start := slices.Min(items)
		cycle = slices.DeleteFunc(findShortestCycle(start, members, search.successors), isJunction)
		if len(cycle) < 2 {
			// The shortest path leads from the item directly back to it, which is not a cycle between items.
			cycle = slices.Sorted(slices.Values(items))
			return
		}
		cycle = append([]int{start}, cycle[:len(cycle)-1]...)
	}
	for n := 0; n < d.items && cycle == nil; n++ {
		search.search(n)
	}
	return cycle
}
