package extract

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/provider/metadata"
)

// change is one edit of a configuration.
type change struct {
	field    *field
	from, to choice
}

// changeObservations holds the results of the planned updates of a field.
type changeObservations struct {
	// tested holds the changes of the field that were planned, in that order.
	tested []outcome
	// enclosing is a configuration in which the provider accepts the block.
	enclosing config
	// kept is true if some in-place update left the unset field known. unknownAfter names the top-level arguments whose update
	// made it unknown.
	kept         bool
	unknownAfter []string
	// derived is true if some in-place update gave the field another known value.
	derived bool
}

type outcome struct {
	change
	replaces bool
}

// testChanges determines which changes require replacement. It applies them all at once to enclosing, and bisects if the result
// has more than one possible cause.
func (p *prober) testChanges(enclosing config, changes []change) []outcome {
	if len(changes) == 0 {
		return nil
	}
	from := maps.Clone(enclosing)
	for _, c := range changes {
		from.set(c.field, c.from)
	}
	to := maps.Clone(from)
	for _, c := range changes {
		to.set(c.field, c.to)
	}
	created := p.planCreate(from)
	u, err := p.planUpdate(created, to.buildObject(p.root, 0))
	if err != nil {
		return p.testHalves(enclosing, changes)
	}
	var outcomes []outcome
	var rest []change
	for _, c := range changes {
		if p.requiresReplace(u, c.field) {
			outcomes = append(outcomes, outcome{c, true})
		} else {
			rest = append(rest, c)
		}
	}
	switch {
	case len(outcomes) > 0:
		return append(outcomes, p.testChanges(from, rest)...)
	case !slices.ContainsFunc(u.replacePaths, func(f *field) bool { return !slices.Contains(p.planUnchanged(created).replacePaths, f) }):
		return p.recordInPlace(from, created, u, changes)
	case len(changes) == 1:
		return []outcome{{changes[0], true}}
	}
	return p.testHalves(from, changes)
}

func (p *prober) testHalves(enclosing config, changes []change) []outcome {
	if len(changes) < 2 || p.isOverBudget() {
		return nil
	}
	half := len(changes) / 2
	return append(p.testChanges(enclosing, changes[:half]), p.testChanges(enclosing, changes[half:])...)
}

// requiresReplace reports whether u lists f as requiring replacement. The plugin framework lists a block for any change in it.
// SDKv2 lists a set when one of its ForceNew members changes, which does not identify the member.
func (p *prober) requiresReplace(u *update, f *field) bool {
	return slices.ContainsFunc(u.replacePaths, func(forcing *field) bool { return f.contains(forcing) || !p.sdkV2 && forcing.contains(f) })
}

// recordInPlace returns the outcomes of an update that requires no replacement. A suppressed change has no outcome.
func (p *prober) recordInPlace(from config, created *creation, u *update, changes []change) []outcome {
	var outcomes []outcome
	var suppressed []change
	for _, c := range changes {
		before, _ := c.field.valueIn(u.prior)
		after, found := c.field.valueIn(u.planned)
		if found && before != cty.NilVal && before.RawEquals(after) {
			suppressed = append(suppressed, c)
		} else {
			outcomes = append(outcomes, outcome{c, false})
		}
	}
	top := changes[0].field.topLevel()
	if len(outcomes) > 0 && len(u.replacePaths) == 0 && !slices.ContainsFunc(changes, func(c change) bool { return c.field.topLevel() != top }) {
		p.observeUpdate(created, u, top)
	}
	if len(changes) > 1 {
		for _, c := range suppressed {
			outcomes = append(outcomes, p.testChanges(from, []change{c})...)
		}
	}
	return outcomes
}

// observeUpdate records which unset fields become unknown when one top-level argument changes.
func (p *prober) observeUpdate(created *creation, u *update, changed *field) {
	visitUnset(p.root, u.config, u.planned, func(f *field, planned cty.Value) {
		before, existed := f.valueIn(u.prior)
		if !existed || f == changed || f.isInSet() && changed.contains(f) {
			// A new block, which a changed member of a set is too, is planned as in a creation.
			return
		}
		if planned.IsKnown() {
			f.changes.kept = true
			isExplained := changed.contains(f) || slices.Contains(f.unset.arguments, changed.name)
			if f.isComputed() && !isExplained && !isSameOutcome(before, planned) && !p.drifts(created, f) {
				f.changes.derived, p.deriving = true, insertName(p.deriving, changed.name)
			}
			return
		}
		if !p.sdkV2 || !p.drifts(created, f) {
			f.changes.unknownAfter = insertName(f.changes.unknownAfter, changed.name)
		}
	})
}

// drifts reports whether a field changes even if the configuration does not.
func (p *prober) drifts(created *creation, f *field) bool {
	before, _ := f.valueIn(created.applied)
	after, found := f.valueIn(p.planUnchanged(created).planned)
	return found && !isSameOutcome(before, after)
}

func recordOutcomes(outcomes []outcome) {
	for _, o := range outcomes {
		o.field.changes.tested = append(o.field.changes.tested, o)
	}
}

func (p *prober) summarizeChange(f *field, a *metadata.Attribute) {
	found := f.changes
	if len(found.unknownAfter) > 0 && !found.kept && !p.sdkV2 {
		a.UnknownOnAnyUpdate = true
	} else {
		a.UnknownAfter = found.unknownAfter
	}
	if found.derived {
		a.DerivedAfter = p.deriving
	}
	replacing := slices.DeleteFunc(slices.Clone(found.tested), func(o outcome) bool { return !o.replaces })
	switch {
	case !f.isProbed() || f.isNested() && f.minimum != unset && f.holdsOne():
	case len(found.tested) == 0:
		a.OnChange = metadata.Untested
	case len(replacing) == 0:
	case len(replacing) == len(found.tested):
		a.OnChange = metadata.Replaces
	case !slices.ContainsFunc(found.tested, func(o outcome) bool { return o.replaces != f.decreases(o.change) }):
		a.ReplacesOnDecrease = true
	case f.samples.exhaustive && len(f.samples.values) <= maxTransitions:
		a.ReplacesFor = listTransitions(replacing)
	default:
		a.OnChange = metadata.Replaces
	}
}

func (f *field) decreases(c change) bool {
	if f.isNested() {
		return c.to < c.from
	}
	return f.ty == cty.Number && c.to > unset && c.from > unset && f.sample(c.to).LessThan(f.sample(c.from)).True()
}

func listTransitions(outcomes []outcome) []metadata.Transition {
	var all []metadata.Transition
	for _, o := range outcomes {
		if o.from > unset && o.to > unset {
			all = append(all, metadata.Transition{From: o.field.sample(o.from), To: o.field.sample(o.to)})
		}
	}
	return all
}
