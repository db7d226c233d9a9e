package extract

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/provider/metadata"
	"github.com/hclconsole/hclconsole/internal/value"
)

// unsetObservations holds what creations planned for a field that they omitted.
type unsetObservations struct {
	// planned is from the smallest configuration, or cty.NilVal if the field was never left out.
	planned cty.Value
	// arguments and settings name the inputs that affected the planned value.
	arguments, settings []string
	// inCombination is true if some arguments had an effect only together.
	inCombination bool
}

// visitUnset calls visit for each field that config omits, with its planned value.
func visitUnset(parent *field, config, planned cty.Value, visit func(*field, cty.Value)) {
	for _, f := range parent.children {
		configured, plannedValue := config.GetAttr(f.name), planned.GetAttr(f.name)
		if configured.IsNull() || f.attr == nil && value.IsEmpty(configured) {
			visit(f, plannedValue)
			continue
		}
		if !f.isNested() {
			continue
		}
		configObject, isConfigured := f.firstObject(configured)
		if plannedObject, isPlanned := f.firstObject(plannedValue); isConfigured && isPlanned {
			visitUnset(f, configObject, plannedObject, visit)
		}
	}
}

// observe records what the creation of c plans for each unset field. c differs from the base in the top-level argument by, or in
// none if by is nil. It reports whether any planned value differs.
func (p *prober) observe(c config, by *field) (differs bool) {
	created := p.planCreate(c)
	if created.err != nil {
		return false
	}
	visitUnset(p.root, created.config, created.planned, func(f *field, planned cty.Value) {
		found := &f.unset
		switch {
		case found.planned == cty.NilVal:
			found.planned = planned
		case by == nil || isSameOutcome(found.planned, planned):
		case by == f.topLevel() && !(hasContent(found.planned) && hasContent(planned)):
			// SDKv2 converts between null and a zero value as other arguments of the enclosing block are set.
		default:
			found.arguments, differs = insertName(found.arguments, by.name), true
		}
	})
	return differs
}

func (p *prober) observeOnly(only *field, created *creation) {
	if created.err == nil {
		only.unset.planned = created.planned.GetAttr(only.name)
	}
}

// probeSettings creates the base under each other provider block.
func (p *prober) probeSettings() {
	created := p.planCreate(p.base)
	for _, setting := range p.Settings {
		varied, err := p.plan(setting.Varied, cty.NullVal(p.root.ty), created.config)
		if err != nil {
			continue
		}
		visitUnset(p.root, created.config, varied.Value, func(f *field, planned cty.Value) {
			if before, found := f.valueIn(created.planned); found && !isSameOutcome(before, planned) {
				f.unset.settings = insertName(f.unset.settings, setting.Name)
			}
		})
	}
}

func isSameOutcome(a, b cty.Value) bool {
	return a.RawEquals(b) || !a.IsKnown() && !b.IsKnown() || value.IsEmpty(a) && value.IsEmpty(b)
}

func hasContent(v cty.Value) bool {
	return v.IsKnown() && !v.IsNull() && !v.RawEquals(makeZeroValue(v.Type()))
}

func insertName(names []string, name string) []string {
	if i, found := slices.BinarySearch(names, name); !found {
		return slices.Insert(names, i, name)
	}
	return names
}

func (p *prober) summarizeUnset(f *field, a *metadata.Attribute) {
	found := f.unset
	planned := found.planned
	if planned == cty.NilVal {
		return
	}
	followsPlaceholder := false
	for _, setting := range p.Settings {
		if setting.Placeholder != "" && len(f.unset.settings) == 0 && containsText(planned, setting.Placeholder) {
			found.settings = insertName(found.settings, setting.Name)
		}
		followsPlaceholder = followsPlaceholder || setting.Placeholder != "" && slices.Contains(found.settings, setting.Name)
	}
	if !f.isTopLevel() && containsText(planned, syntheticMarker) {
		found.arguments = insertName(found.arguments, f.topLevel().name)
	}
	a.VariesWith, a.VariesWithSettings = found.arguments, found.settings
	a.WhenUnset, a.Default = f.classifyUnset(planned)
	for _, name := range found.arguments {
		argument := p.root.child(name)
		if hasContent(planned) && (argument == f.topLevel() || p.base.choiceOf(argument) != unset && !argument.samples.exhaustive) {
			a.WhenUnset = metadata.Derived
		} else if !found.inCombination {
			a.Cases = append(a.Cases, p.collectCases(f, argument)...)
		}
	}
	if a.WhenUnset == metadata.Derived || followsPlaceholder {
		a.Default = cty.NilVal
	}
	if a.WhenUnset == metadata.Derived || len(found.settings) > 0 {
		a.WhenUnset, a.Cases = metadata.Derived, nil
	}
}

// classifyUnset classifies what one creation planned for the unset field.
func (f *field) classifyUnset(planned cty.Value) (metadata.WhenUnset, cty.Value) {
	switch {
	case !planned.IsKnown() && !f.isComputed():
		return metadata.Unknown, cty.NilVal
	case !planned.IsKnown() || f.attr == nil && value.IsEmpty(planned) || planned.IsNull() && !f.isComputed():
		return metadata.AsSchemaSuggests, cty.NilVal
	case planned.IsNull():
		return metadata.Null, cty.NilVal
	case !planned.IsWhollyKnown() || containsText(planned, syntheticMarker):
		return metadata.Derived, cty.NilVal
	}
	return metadata.Default, planned
}

// collectCases lists what was planned for f with each value of an enumerated argument. For any other argument, only an outcome
// without content can be assumed to hold for every value.
func (p *prober) collectCases(f, argument *field) []metadata.Case {
	var cases []metadata.Case
	for chosen := choice(1); int(chosen) <= max(1, len(argument.samples.values)); chosen++ {
		created := p.creations[p.base.with(argument, chosen).key()]
		if created == nil || created.err != nil {
			continue
		}
		planned, found := f.valueIn(created.planned)
		if !found {
			continue
		}
		c := metadata.Case{Argument: argument.name}
		c.WhenUnset, c.Default = f.classifyUnset(planned)
		switch {
		case argument.samples.exhaustive:
			c.Value = argument.sample(chosen)
			cases = append(cases, c)
		case c.WhenUnset == metadata.Default || c.WhenUnset == metadata.Derived || p.base.choiceOf(argument) != unset:
			return nil
		default:
			return []metadata.Case{c}
		}
	}
	return cases
}

// probeCombinations sets many arguments at once, because some values are derived only from several together, as the validation
// options of a certificate are. It finds the relevant arguments by omitting them one at a time.
func (p *prober) probeCombinations(arguments []*field) {
	for round := range choice(maxEnumeration - 1) {
		all := maps.Clone(p.base)
		for _, f := range arguments {
			chosen := choice(1)
			if f.samples.exhaustive && f.ty != cty.Bool {
				chosen += round % choice(len(f.samples.values))
			}
			if p.planCreate(p.base.with(f, chosen)).err == nil {
				all.set(f, chosen)
			}
		}
		created := p.planCreate(all)
		if created.err != nil {
			continue
		}
		visitUnset(p.root, created.config, created.planned, func(f *field, planned cty.Value) {
			found := &f.unset
			if found.planned == cty.NilVal || found.planned.IsKnown() || !hasContent(planned) || len(found.arguments)+len(found.settings) > 0 {
				return
			}
			for _, argument := range arguments {
				without := p.planCreate(all.with(argument, p.base.choiceOf(argument)))
				if without.err != nil {
					continue
				}
				if other, _ := f.valueIn(without.planned); other != cty.NilVal && !isSameOutcome(other, planned) {
					found.arguments, found.inCombination = insertName(found.arguments, argument.name), true
				}
			}
		})
	}
}

func containsText(v cty.Value, text string) bool {
	for _, part := range cty.DeepValues(v) {
		if part.IsKnown() && !part.IsNull() && part.Type() == cty.String && strings.Contains(part.AsString(), text) {
			return true
		}
	}
	return false
}
