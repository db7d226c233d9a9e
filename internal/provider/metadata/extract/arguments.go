package extract

import (
	"github.com/zclconf/go-cty/cty"
)

const (
	// maxEnumeration is how many values of an enumeration are tried, unless one has an effect on other arguments.
	maxEnumeration = 4
	// maxTransitions is the largest enumeration for which every transition is tried.
	maxTransitions = 6
	// maxCases is the most values of an argument whose effect on others is recorded.
	maxCases = 16
)

// probeTopLevel sets and changes each top-level argument alone.
func (p *prober) probeTopLevel() {
	var arguments, changed []*field
	for _, f := range p.root.children {
		if !f.isProbed() || f.isNested() {
			continue
		}
		arguments = append(arguments, f)
		p.probeEffects(f)
		if p.probeChange(p.base, f) {
			changed = append(changed, f)
		}
	}
	p.probeTogether()
	p.probeCombinations(arguments)
	p.probeOtherChanges(p.base, changed)
}

// probeEffects records how setting f affects the planned values of unset attributes.
func (p *prober) probeEffects(f *field) {
	isSet := p.base.choiceOf(f) != unset
	if !isSet && f.unset.planned != cty.NilVal && f.unset.planned.RawEquals(f.sample(1)) {
		// Setting an argument to its default would show nothing.
		f.samples.values[0], f.samples.values[1] = f.samples.values[1], f.samples.values[0]
	}
	count := 1
	if isSet {
		count = 2
	}
	if f.samples.exhaustive && f.ty != cty.Bool {
		count = maxEnumeration
	}
	for i := 1; i <= min(count, len(f.samples.values)); i++ {
		if p.observe(p.base.with(f, choice(i)), f) && f.samples.exhaustive {
			count = maxCases
		}
	}
}

// probeChange reports whether it could test a change from one sample to another.
func (p *prober) probeChange(base config, f *field) bool {
	from := max(1, base.choiceOf(f))
	to := 1 + from%2
	if completed, ok := p.addRequiredFields(base.with(f, from)); ok {
		base = completed.with(f, base.choiceOf(f))
	}
	// If a value is rejected, try another sample, then null, then unknown.
	trials := []change{{f, from, to}}
	for other := choice(3); int(other) <= min(len(f.samples.values), maxEnumeration); other++ {
		trials = append(trials, change{f, from, other}, change{f, to, other})
	}
	if f.minimum == unset {
		trials = append(trials, change{f, unset, from}, change{f, unset, to})
	}
	trials = append(trials, change{f, base.choiceOf(f), unknown})
	for _, trial := range trials {
		if outcomes := p.testChanges(base, []change{trial}); len(outcomes) > 0 {
			recordOutcomes(outcomes)
			return trial.from > unset && trial.to > unset
		}
	}
	return false
}

// probeTogether changes every argument of the base configuration at once. It covers arguments that must agree with another and so
// cannot be changed alone, such as a table's key and its attribute.
func (p *prober) probeTogether() {
	var changes []change
	untested := false
	p.root.walk(func(f *field) {
		if from := p.base.choiceOf(f); from > unset && f.isProbed() && !f.isNested() && p.base.has(f.parent) {
			changes = append(changes, change{f, from, 1 + from%2})
			untested = untested || f.isTopLevel() && len(f.changes.tested) == 0
		}
	})
	if !untested {
		return
	}
	for _, o := range p.testChanges(p.base, changes) {
		if o.field.isTopLevel() && len(o.field.changes.tested) == 0 {
			recordOutcomes([]outcome{o})
		}
	}
}

// probeOtherChanges detects replacements that depend on the direction of a change. These are rare, so each round changes many
// arguments at once, and only an unexpected outcome is retested alone.
func (p *prober) probeOtherChanges(base config, arguments []*field) {
	var rounds [][]change
	for _, f := range arguments {
		for i, c := range listOtherChanges(f) {
			if i == len(rounds) {
				rounds = append(rounds, nil)
			}
			rounds[i] = append(rounds[i], c)
		}
	}
	for _, round := range rounds {
		for _, o := range p.testChanges(base, round) {
			if o.replaces == o.field.changes.tested[0].replaces {
				recordOutcomes([]outcome{o})
			} else {
				recordOutcomes(p.testChanges(base, []change{o.change}))
			}
		}
	}
}

func listOtherChanges(f *field) []change {
	first := f.changes.tested[0].change
	count := choice(len(f.samples.values))
	if !f.samples.exhaustive || count > maxTransitions {
		if f.ty == cty.Number {
			return []change{{f, first.to, first.from}}
		}
		return nil
	}
	var changes []change
	for from := choice(1); from <= count; from++ {
		for to := choice(1); to <= count; to++ {
			if c := (change{f, from, to}); from != to && c != first {
				changes = append(changes, c)
			}
		}
	}
	return changes
}
