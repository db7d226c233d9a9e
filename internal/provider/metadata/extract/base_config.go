package extract

import (
	"slices"
	"strings"
	"unicode"
)

// findBase returns the smallest configuration that the provider plans.
func (p *prober) findBase() (config, error) {
	seeded := p.Seeds.buildBase(p.typeName, p.root)
	base, err := p.fixConfig(seeded, p.root)
	if err != nil {
		return nil, err
	}
	p.observe(base, nil)
	// An argument that was added to the base may be optional when it alone is omitted.
	for _, f := range p.root.children {
		if f.minimum == unset && base.choiceOf(f) != unset {
			p.observeOnly(f, p.planCreate(base.with(f, unset)))
		}
	}
	return base, nil
}

// fixConfig returns a variant of c that the provider accepts, trying small changes inside block.
func (p *prober) fixConfig(c config, block *field) (config, error) {
	const maxTrials = 40
	err := p.planCreate(c).err
	if completed, ok := p.addRequiredFields(c); ok {
		return completed, nil
	}
	var others, additions, unknowns []config
	allUnknown := c
	var visit func(*field)
	visit = func(parent *field) {
		for _, f := range parent.children {
			switch {
			case !f.isProbed() || f.isNested() && !f.isExpanded():
			case c.choiceOf(f) == unset:
				additions = append(additions, c.with(f, 1))
			case f.isNested():
				visit(f)
			default:
				if f.samples.exhaustive {
					others = append(others, c.with(f, 2))
				}
				unknowns, allUnknown = append(unknowns, c.with(f, unknown)), allUnknown.with(f, unknown)
			}
		}
	}
	visit(block)
	trials := slices.Concat(others, unknowns, []config{allUnknown}, additions)
	for _, trial := range trials[:min(len(trials), maxTrials)] {
		if p.planCreate(trial).err == nil {
			return trial, nil
		}
	}
	return nil, err
}

// addRequiredFields sets the unset fields that the provider's diagnostic for c names, and reports whether the provider accepts
// the result. Such diagnostics mostly read "x must be set when y is".
func (p *prober) addRequiredFields(c config) (config, bool) {
	const maxRounds = 4
	for range maxRounds {
		err := p.planCreate(c).err
		if err == nil {
			return c, true
		}
		words := strings.FieldsFunc(err.Error(), func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		before := c
		p.root.walk(func(f *field) {
			isSettable := f.isProbed() && (!f.isNested() || f.isExpanded()) && before.has(f.parent)
			if isSettable && before.choiceOf(f) == unset && slices.Contains(words, f.name) {
				c = c.with(f, 1)
			}
		})
	}
	return c, p.planCreate(c).err == nil
}
