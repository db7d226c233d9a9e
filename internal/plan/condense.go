package plan

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/addr"
)

// Condense merges pairs into the fewest equivalent moved blocks: one for a whole module or resource if all of its objects move together.
// before is the plan without any of the pairs.
func Condense(before *Plan, pairs []Pair, isDeclared func(addr.Module) bool) []Pair {
	objects := map[string]int{}
	for _, change := range before.Changes {
		if change.Before == cty.NilVal {
			continue
		}
		for n := range change.Addr.Module {
			objects[change.Addr.Module[:n+1].String()]++
		}
		objects[stripKey(change.Addr).String()]++
	}
	for _, widen := range []func(Pair) (Pair, bool){widenToModules, widenToResources} {
		groups := map[string]int{}
		for _, pair := range pairs {
			if wide, ok := widen(pair); ok && !pair.From.IsModule() && isUndeclared(before.At(pair.From)) {
				groups[wide.String()]++
			}
		}
		for n, pair := range pairs {
			wide, ok := widen(pair)
			movesTogether := ok && !pair.From.IsModule() && groups[wide.String()] == objects[wide.From.String()] && objects[wide.To.String()] == 0
			if movesTogether && (!wide.From.IsModule() || !isDeclared(wide.From.Module)) {
				pairs[n] = wide
			}
		}
	}
	slices.SortFunc(pairs, func(a, b Pair) int { return cmp.Or(compareInstances(a.From, b.From), compareInstances(a.To, b.To)) })
	return slices.CompactFunc(pairs, func(a, b Pair) bool { return a.String() == b.String() })
}

func (p Pair) String() string { return p.From.String() + " -> " + p.To.String() }

func isUndeclared(deleted *Change) bool {
	return deleted != nil && (deleted.Reason == NoResource || deleted.Reason == NoModule)
}

func stripKey(at addr.Instance) addr.Instance {
	at.Key = addr.Key{}
	return at
}

func widenToResources(pair Pair) (Pair, bool) {
	return Pair{stripKey(pair.From), stripKey(pair.To)}, pair.From.Key == pair.To.Key
}

// widenToModules strips the common suffix of the pair's addresses, and reports whether the result is a valid module move.
func widenToModules(pair Pair) (Pair, bool) {
	from, to := pair.From.Module, pair.To.Module
	for len(from) > 1 && len(to) > 1 && from[len(from)-1] == to[len(to)-1] {
		from, to = from[:len(from)-1], to[:len(to)-1]
	}
	isAlike := pair.From.Resource == pair.To.Resource && pair.From.Key == pair.To.Key && len(from) > 0 && len(to) > 0
	widened := Pair{addr.Instance{Module: from}, addr.Instance{Module: to}}
	return widened, isAlike && (len(to) == len(from) || !containsAddress(widened.From, widened.To))
}
