package extract

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/provider/metadata"
	"github.com/hclconsole/hclconsole/internal/value"
)

// maxStored is the most values of one argument that are tried in the state.
const maxStored = 10

// emptyBlock is the index of the stored block that sets nothing. The two before it set every argument.
const emptyBlock = 2

// probeSuppressed finds the top-level arguments whose prior value SDKv2 keeps although the configuration omits them. The provider
// sets those itself, so their absence is not a removal.
func (p *prober) probeSuppressed(found metadata.Attributes) {
	created := p.planCreate(p.base)
	candidates := slices.DeleteFunc(slices.Clone(p.root.children), func(f *field) bool {
		return !f.isProbed() || f.isComputed() || f.isNested() && !f.isExpanded() || !value.IsEmpty(created.planned.GetAttr(f.name))
	})
	if !p.sdkV2 || len(candidates) == 0 {
		return
	}
	tried, kept := map[*field]int{}, map[*field][]cty.Value{}
	for nth := range maxStored {
		round := slices.DeleteFunc(slices.Clone(candidates), func(f *field) bool { return nth >= f.countStoredSamples() })
		for _, f := range round {
			tried[f]++
		}
		for _, f := range p.findKeptFields(created, round, nth, false) {
			kept[f] = append(kept[f], f.storedSample(nth))
		}
	}
	// An argument that has no effect in the base is kept whatever is configured, which implies nothing for other configurations.
	suspects := slices.DeleteFunc(candidates, func(f *field) bool { return len(kept[f]) == 0 })
	ineffective := p.findKeptFields(created, suspects, 0, true)
	for _, f := range suspects {
		always := len(kept[f]) == tried[f]
		// A synthetic string is kept only if it happens to equal another argument.
		isCoincidence := !always && !f.isNested() && containsText(cty.TupleVal(kept[f]), syntheticMarker)
		if isCoincidence || slices.Contains(ineffective, f) {
			continue
		}
		if found[f.name] == nil {
			found[f.name] = &metadata.Attribute{}
		}
		switch a := found[f.name]; {
		case always:
			a.AlwaysSuppressed = true
		case f.isNested():
			a.EmptySuppressed = true
		default:
			a.SuppressedValues, a.SuppressedOnCreate = kept[f], p.plansNull(created, f, kept[f][0])
		}
	}
}

// plansNull reports whether a creation plans null when f is set to v, because the provider treats v as unset.
func (p *prober) plansNull(created *creation, f *field, v cty.Value) bool {
	config := created.config.AsValueMap()
	config[f.name] = v
	p.planCount++
	planned, err := p.Provider.Plan(p.ctx, p.typeName, p.root.body, cty.NullVal(p.root.ty), cty.ObjectVal(config))
	return err == nil && !planned.Value.IsNull() && planned.Value.GetAttr(f.name).IsNull()
}

// findKeptFields returns the fields whose nth sample, as the prior value, survives a plan. The configuration omits them, or sets
// the next sample if againstNext is true.
func (p *prober) findKeptFields(created *creation, fields []*field, nth int, againstNext bool) []*field {
	if len(fields) == 0 {
		return nil
	}
	prior, config := p.apply(created.planned).AsValueMap(), created.config.AsValueMap()
	for _, f := range fields {
		prior[f.name] = f.storedSample(nth)
		if againstNext {
			config[f.name] = f.storedSample(nth + 1)
		}
	}
	// These few plans are exempt from the budget, which the blocks may have exhausted.
	p.planCount++
	planned, err := p.Provider.Plan(p.ctx, p.typeName, p.root.body, cty.ObjectVal(prior), cty.ObjectVal(config))
	if err != nil || planned.Value.IsNull() {
		if half := len(fields) / 2; half > 0 && nth <= emptyBlock {
			return slices.Concat(p.findKeptFields(created, fields[:half], nth, againstNext), p.findKeptFields(created, fields[half:], nth, againstNext))
		}
		return nil
	}
	return slices.DeleteFunc(slices.Clone(fields), func(f *field) bool {
		return !f.isKept(prior[f.name], planned.Value.GetAttr(f.name))
	})
}

func (f *field) countStoredSamples() int {
	switch {
	case f.isNested():
		return emptyBlock + 1
	case f.ty == cty.Bool:
		return 1
	default:
		return len(f.samples.values)
	}
}

// storedSample returns the nth value of f to try in the prior state.
func (f *field) storedSample(nth int) cty.Value {
	switch {
	case f.ty == cty.Bool:
		return cty.BoolVal(nth == 0)
	case !f.isNested():
		return f.samples.values[nth%len(f.samples.values)]
	}
	object := makeZeroValue(f.body.Type()).AsValueMap()
	for _, child := range f.children {
		if nth != emptyBlock && child.isProbed() && !child.isNested() {
			object[child.name] = child.storedSample(nth)
		}
	}
	return f.collect([]cty.Value{cty.ObjectVal(object)})
}

// isKept reports whether planned preserves stored. In a block, SDKv2 may convert an empty value to null.
func (f *field) isKept(stored, planned cty.Value) bool {
	if !f.isNested() {
		return stored.RawEquals(planned)
	}
	before, _ := f.firstObject(stored)
	after, found := f.firstObject(planned)
	return found && !slices.ContainsFunc(f.children, func(child *field) bool {
		was, is := before.GetAttr(child.name), after.GetAttr(child.name)
		return hasContent(was) && !was.RawEquals(is)
	})
}
