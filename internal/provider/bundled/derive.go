package bundled

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/provider"
	"github.com/hclconsole/hclconsole/internal/value"
)

// deriver computes an attribute at plan time. It returns false if the metadata determines the attribute instead.
type deriver func(*planner) (derivation, bool)

// derivation is a value that a provider computes at plan time.
type derivation struct {
	value  cty.Value
	source provider.AttributeSource
	// isArgument is true if the value acts as an argument: the object changes if it differs from the stored one. Any other value is recomputed
	// only when one of its arguments changes.
	isArgument bool
	// replaces is true if a replacement is required even if the value equals the stored one.
	replaces bool
	// always is true if the value applies even if no argument changes.
	always bool
}

// newDerivation returns the value v, derived from the named arguments.
func newDerivation(v cty.Value, arguments ...string) derivation {
	return derivation{value: v, source: provider.AttributeSource{Kind: provider.Derived}}.withArguments(arguments...)
}

func (d derivation) withArguments(arguments ...string) derivation {
	for _, name := range arguments {
		d.source.Arguments = append(d.source.Arguments, value.Path{value.Name(name)})
	}
	return d
}

func newMissingDerivation(ty cty.Type, reason string) derivation {
	return derivation{value: cty.UnknownVal(ty), source: provider.AttributeSource{Kind: provider.Missing, Reason: reason}}
}

// derive runs rule, if it is non-nil and this release has the attributes that it refers to.
func (p *planner) derive(name string, rule deriver) (derivation, bool) {
	if rule == nil || p.root.field(name) == nil {
		return derivation{}, false
	}
	d, ok := rule(p)
	for _, source := range d.source.Arguments {
		ok = ok && p.root.field(source[0].Name()) != nil
	}
	return d, ok
}

// recordDerivation records the source of a top-level attribute, and returns its value.
func (p *planner) recordDerivation(name string, d derivation) cty.Value {
	if d.source.Kind != provider.Stored && d.value.IsKnown() {
		d.source.Assumptions |= p.releaseAssumptions
	}
	if p.sources == nil {
		p.sources = map[string]provider.AttributeSource{}
	}
	p.sources[name] = d.source
	p.assumptions |= d.source.Assumptions
	return d.value
}

// deriveFromSettings derives an unset argument from the provider's argument of the same name.
func deriveFromSettings(name string) deriver {
	return func(p *planner) (derivation, bool) {
		if f := p.root.field(name); f == nil || !f.optional || !f.computed || !p.isTreatedAsUnset(f, p.lookupArgument(name)) {
			return derivation{}, false
		}
		setting := lookupAttribute(p.Settings, name)
		if _, fallback := p.root.field(name).ResolveUnset(p.Config, p.Settings); fallback != cty.NilVal {
			// The provider has a default of its own for the setting.
			return derivation{}, false
		}
		d := newMissingDerivation(cty.String, "the provider takes its "+name+" from the environment or from a configuration that is not available")
		if !setting.IsKnown() && p.Settings.IsKnown() {
			d = newDerivation(cty.UnknownVal(cty.String))
		} else if stringOrEmpty(setting) != "" {
			d = newDerivation(cty.StringVal(stringOrEmpty(setting)))
		}
		d.source.Settings, d.isArgument = []value.Path{{value.Name(name)}}, true
		return d, true
	}
}
