package extract

import (
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/value"
)

// chooseSamples derives samples from names and corrects them by validating one configuration that sets everything. Seeds take
// precedence.
func (p *prober) chooseSamples() {
	everything := config{}
	p.root.walk(func(f *field) {
		if !f.isNested() {
			guesses := []cty.Value{p.sampler.generateFromName(f.name, f.ty, 0), p.sampler.generateFromName(f.name, f.ty, 1)}
			f.samples = samples{values: guesses, exhaustive: f.ty == cty.Bool}
		}
		if f.minimum == unset && f.isProbed() && (!f.isNested() || f.isExpanded()) {
			everything[f] = 1
		}
	})
	// SDKv2 does not validate the value of an argument that conflicts with another.
	for _, f := range p.correctSamples(everything) {
		p.correctSamples(config{}.with(f, 1))
	}
	p.root.walk(func(f *field) {
		if seeded, found := p.Seeds.findSamples(p.typeName, f); found {
			f.samples = seeded
		}
	})
}

// correctSamples updates the samples from the diagnostics for c, and returns the fields that conflict with others.
func (p *prober) correctSamples(c config) (conflicting []*field) {
	for _, diagnostic := range p.Provider.Validate(p.ctx, p.typeName, p.root.body, c.buildObject(p.root, 0)) {
		f := p.findSubject(diagnostic)
		if f != p.root && p.sampler.conflict.MatchString(diagnostic.Text) {
			conflicting = append(conflicting, f)
		} else if generated, found := p.sampler.generateFromDiagnostic(f.ty, diagnostic.Text); found && !f.isNested() {
			f.samples = generated
		}
	}
	return conflicting
}

// findSubject returns the field that a diagnostic concerns. It also parses the text, because protocol paths end at a set.
func (p *prober) findSubject(diagnostic Diagnostic) *field {
	f := p.root.findField(diagnostic.Path)
	if !f.isNested() {
		return f
	}
	text := p.sampler.setMember.ReplaceAllString(diagnostic.Text, "")
	named := p.sampler.argument.FindStringSubmatch(text)
	if named == nil {
		return f
	}
	var path value.Path
	for name := range strings.SplitSeq(named[1], ".") {
		path = append(path, value.Name(name))
	}
	if inner := p.root.findField(path); f.contains(inner) {
		return inner
	}
	return f
}
