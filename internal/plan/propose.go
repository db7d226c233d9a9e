package plan

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/value"
)

// Fit measures how closely an object that would be deleted matches an instance that would be created.
type Fit struct {
	// Same and Changed count the instance's known arguments that equal, and that differ from, those of the object.
	Same, Changed int
	Replaces      bool
}

// Pair is a proposed move: from an object that would be destroyed to an instance that would be created.
type Pair struct{ From, To addr.Instance }

// Ambiguity is a group of objects and instances that has more than one plausible pairing.
type Ambiguity struct{ From, To []addr.Instance }

// maxComparisons limits the number of pairs of one type that are compared individually.
const maxComparisons = 2500

// Match pairs the objects that a plan destroys with the instances that it creates. fit is called only for pairs of one type.
func Match(p *Plan, fit func(deleted, created *Change) Fit) ([]Pair, []Ambiguity) {
	pools := map[string]*matcher{}
	for _, change := range p.Changes {
		if change.Deposed != "" || change.IsRecorded || change.Action != Delete && (change.Action != Create || change.Gone != "") {
			continue
		}
		kind := change.Provider.String() + " " + change.Addr.Resource.Type
		if pools[kind] == nil {
			pools[kind] = &matcher{fit: fit}
		}
		if change.Action == Delete {
			pools[kind].deleted = append(pools[kind].deleted, change)
		} else {
			pools[kind].created = append(pools[kind].created, change)
		}
	}
	var pairs []Pair
	var ambiguities []Ambiguity
	for _, kind := range slices.Sorted(maps.Keys(pools)) {
		one := pools[kind]
		one.matchEqual()
		one.matchNearest()
		pairs, ambiguities = append(pairs, one.pairs...), append(ambiguities, one.ambiguities...)
	}
	return pairs, ambiguities
}

// matcher holds the objects and instances of one type that are not paired yet.
type matcher struct {
	deleted, created []*Change
	fit              func(deleted, created *Change) Fit
	pairs            []Pair
	ambiguities      []Ambiguity
}

// listAddressKeys returns functions that each map similar addresses to one key, the most specific first. The last maps all to one.
func listAddressKeys() []func(addr.Instance) string {
	return []func(addr.Instance) string{
		func(at addr.Instance) string { return at.Resource.Name + at.Key.String() + moduleKeys(at) },
		func(at addr.Instance) string { return at.Module.String() + at.Key.String() },
		func(at addr.Instance) string { return at.Module.Qualify(at.Resource.Name) },
		func(addr.Instance) string { return "" },
	}
}

func moduleKeys(at addr.Instance) string {
	var keys strings.Builder
	for _, step := range at.Module {
		keys.WriteString(step.Key.String())
	}
	return keys.String()
}

// matchEqual pairs by hashing, so that thousands of renamed instances cost no more each than one does.
func (p *matcher) matchEqual() {
	if len(p.deleted) == 0 {
		return
	}
	for _, addressKey := range listAddressKeys() {
		byNames := map[string][]*Change{}
		for _, created := range p.created {
			names := strings.Join(listKnownArguments(created), " ")
			byNames[names] = append(byNames[names], created)
		}
		for _, names := range slices.Sorted(maps.Keys(byNames)) {
			p.matchOn(strings.Fields(names), byNames[names], addressKey)
		}
	}
}

// listKnownArguments names the primitive arguments of a new instance that can be compared already.
func listKnownArguments(created *Change) []string {
	return slices.DeleteFunc(slices.Clone(created.Changed), func(name string) bool {
		v := lookupPath(created.After, value.Path{value.Name(name)})
		return v == cty.NilVal || !v.IsKnown() || !v.Type().IsPrimitiveType()
	})
}

func (p *matcher) matchOn(names []string, created []*Change, addressKey func(addr.Instance) string) {
	signature := func(object cty.Value, at addr.Instance) string {
		var text strings.Builder
		for _, name := range names {
			if v := lookupPath(object, value.Path{value.Name(name)}); v != cty.NilVal {
				key, _ := value.KeyOf(v)
				text.WriteString(key.Name())
			}
			text.WriteByte(0)
		}
		return text.String() + addressKey(at)
	}
	objects, instances := map[string][]*Change{}, map[string]int{}
	for _, deleted := range p.deleted {
		id := signature(deleted.Before, deleted.Addr)
		objects[id] = append(objects[id], deleted)
	}
	for _, instance := range created {
		instances[signature(instance.After, instance.Addr)]++
	}
	paired := map[*Change]bool{}
	for _, instance := range created {
		id := signature(instance.After, instance.Addr)
		if len(objects[id]) != 1 || instances[id] != 1 {
			continue
		}
		// A difference in a list, a map or a block may still indicate another pairing.
		if fit := p.fit(objects[id][0], instance); !fit.Replaces && fit.Changed == 0 && (fit.Same > 0 || addressKey(instance.Addr) != "" || p.isOneToOne()) {
			p.pair(objects[id][0], instance, paired)
		}
	}
	p.remove(paired)
}

func (p *matcher) isOneToOne() bool { return len(p.deleted) == 1 && len(p.created) == 1 }

func (p *matcher) pair(deleted, created *Change, paired map[*Change]bool) {
	p.pairs = append(p.pairs, Pair{deleted.Addr, created.Addr})
	paired[deleted], paired[created] = true, true
}

func (p *matcher) remove(paired map[*Change]bool) {
	isPaired := func(c *Change) bool { return paired[c] }
	p.deleted, p.created = slices.DeleteFunc(p.deleted, isPaired), slices.DeleteFunc(p.created, isPaired)
}

// candidate is an object that could be updated to an instance.
type candidate struct {
	deleted, created *Change
	// distance is the number of changed arguments, then the index of the first address key that is equal.
	distance [2]int
}

// matchNearest pairs an object and an instance if each is the other's unique nearest candidate. The remainder is ambiguous.
func (p *matcher) matchNearest() {
	if len(p.deleted)*len(p.created) > maxComparisons {
		p.ambiguities = append(p.ambiguities, Ambiguity{listAddresses(p.deleted), listAddresses(p.created)})
		return
	}
	candidates := p.findCandidates()
	for {
		paired := map[*Change]bool{}
		for _, c := range candidates {
			hasCompetitor := slices.ContainsFunc(candidates, func(other candidate) bool {
				return other != c && (other.deleted == c.deleted || other.created == c.created) && slices.Compare(other.distance[:], c.distance[:]) <= 0
			})
			if !hasCompetitor {
				p.pair(c.deleted, c.created, paired)
			}
		}
		if len(paired) == 0 {
			break
		}
		candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return paired[c.deleted] || paired[c.created] })
	}
	var left Ambiguity
	for _, c := range candidates {
		left.From, left.To = append(left.From, c.deleted.Addr), append(left.To, c.created.Addr)
	}
	if len(candidates) > 0 {
		p.ambiguities = append(p.ambiguities, Ambiguity{sortDistinct(left.From), sortDistinct(left.To)})
	}
}

// findCandidates returns the pairs that need no replacement, and that have the same name or more equal arguments than changed ones.
func (p *matcher) findCandidates() []candidate {
	var found []candidate
	for _, deleted := range p.deleted {
		for _, created := range p.created {
			fit := p.fit(deleted, created)
			sameName := deleted.Addr.Resource.Name == created.Addr.Resource.Name && deleted.Addr.Key == created.Addr.Key
			if fit.Replaces || fit.Changed > 0 && fit.Same <= fit.Changed && !sameName {
				continue
			}
			keyIndex := slices.IndexFunc(listAddressKeys(), func(addressKey func(addr.Instance) string) bool {
				return addressKey(deleted.Addr) == addressKey(created.Addr)
			})
			found = append(found, candidate{deleted, created, [2]int{fit.Changed, keyIndex}})
		}
	}
	return found
}

func listAddresses(changes []*Change) []addr.Instance {
	all := make([]addr.Instance, len(changes))
	for n, change := range changes {
		all[n] = change.Addr
	}
	return all
}

func sortDistinct(all []addr.Instance) []addr.Instance {
	slices.SortFunc(all, compareInstances)
	return slices.CompactFunc(all, sameInstance)
}
