package plan

import (
	"cmp"
	"slices"
)

// ChangeGroup is the changes that have one root cause.
type ChangeGroup struct {
	// Location is the root cause. Only its Label is set if the cause is in no file.
	Location
	// Changes has each change after the one that it follows.
	Changes []*Change
}

// Chain returns the changes from change to its root cause, following the first cause of each. It returns at most maxLength changes.
func (p *Plan) Chain(change *Change, maxLength int) []*Change {
	chain, seen := []*Change{change}, map[*Change]bool{change: true}
	for next := p.upstream(change); next != nil && !seen[next] && len(chain) < maxLength; next = p.upstream(next) {
		chain, seen[next] = append(chain, next), true
	}
	return chain
}

func (p *Plan) upstream(change *Change) *Change {
	if len(change.Causes) == 0 || change.Causes[0].Upstream == nil {
		return nil
	}
	return p.At(*change.Causes[0].Upstream)
}

// computeDepth returns the length of the longest chain of causes that ends at change.
func (p *Plan) computeDepth(change *Change, known map[*Change]int) int {
	if depth, ok := known[change]; ok {
		return depth
	}
	// This entry terminates a cycle of causes.
	known[change] = 0
	depth := 0
	for _, cause := range change.Causes {
		if cause.Upstream != nil && p.At(*cause.Upstream) != nil {
			depth = max(depth, 1+p.computeDepth(p.At(*cause.Upstream), known))
		}
	}
	known[change] = depth
	return depth
}

// findRoot returns the last element of the change's Chain.
func (p *Plan) findRoot(change *Change, known map[*Change]*Change) *Change {
	if known[change] == nil {
		known[change] = change
		if next := p.upstream(change); next != nil {
			known[change] = p.findRoot(next, known)
		}
	}
	return known[change]
}

// narrowLocations reduces the candidate locations of each cause to those that are the only candidate of some cause, and so were edited.
func narrowLocations(changes []*Change) {
	isEdited := map[lineKey]bool{}
	for _, change := range changes {
		for _, cause := range change.Causes {
			if len(cause.Locations) == 1 {
				isEdited[cause.Locations[0].lineKey()] = true
			}
		}
	}
	for _, change := range changes {
		for n, cause := range change.Causes {
			if edited := slices.DeleteFunc(slices.Clone(cause.Locations), func(at Location) bool { return !isEdited[at.lineKey()] }); len(edited) > 0 {
				change.Causes[n].Locations = edited
			}
		}
	}
}

// GroupByRootCause groups the listed changes by root cause, the most destructive group first. A root change with several candidate locations
// is assigned to the one that the most changes name.
func (p *Plan) GroupByRootCause() []ChangeGroup {
	listed := slices.DeleteFunc(slices.Clone(p.Changes), func(c *Change) bool { return !c.IsListed() })
	roots, depths, votes := map[*Change]*Change{}, map[*Change]int{}, map[lineKey]int{}
	for _, change := range listed {
		p.computeDepth(change, depths)
		// A dependent change may name the same location, which counts as a vote for it.
		voted := map[lineKey]bool{}
		for _, cause := range change.Causes {
			for _, location := range cause.Locations {
				if !voted[location.lineKey()] {
					voted[location.lineKey()] = true
					votes[location.lineKey()]++
				}
			}
		}
	}

	var groups []ChangeGroup
	indices := map[lineKey]int{}
	for _, change := range listed {
		location := selectRootLocation(p.findRoot(change, roots), votes)
		n, ok := indices[location.lineKey()]
		if !ok {
			n, indices[location.lineKey()] = len(groups), len(groups)
			groups = append(groups, ChangeGroup{Location: location})
		}
		groups[n].Changes = append(groups[n].Changes, change)
	}
	weights := map[*Change]int{}
	for _, group := range groups {
		slices.SortStableFunc(group.Changes, func(a, b *Change) int { return cmp.Compare(depths[a], depths[b]) })
		counts := CountChanges(group.Changes)
		weights[group.Changes[0]] = counts.Destroy + counts.Replace
	}
	slices.SortStableFunc(groups, func(a, b ChangeGroup) int { return cmp.Compare(weights[b.Changes[0]], weights[a.Changes[0]]) })
	return groups
}

func selectRootLocation(root *Change, votes map[lineKey]int) Location {
	switch {
	case len(root.Causes) == 0:
		return Location{}
	case len(root.Causes[0].Locations) == 0:
		return Location{Label: cmp.Or(root.Causes[0].Text, root.Addr.String())}
	default:
		// MaxFunc keeps the first of equals.
		return slices.MaxFunc(root.Causes[0].Locations, func(a, b Location) int { return cmp.Compare(votes[a.lineKey()], votes[b.lineKey()]) })
	}
}
