package plugin

import (
	"context"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/provider"
	"github.com/hclconsole/hclconsole/internal/provider/plugin/client"
	"github.com/hclconsole/hclconsole/internal/value"
)

// probe plans the creation again, with synthetic values for the missing inputs. It leaves p.probed unset if the provider rejects
// them.
func (p *planOperation) probe(ctx context.Context, process *process) error {
	config := p.config
	for _, unknownPath := range p.missing {
		config = replaceAt(config, unknownPath, synthesizeValue)
	}
	if response, err := process.validate(ctx, p.request, config); err != nil || response.Failed() {
		return err
	}
	plan, err := process.Plan(ctx, client.Change{Type: p.typeName, Schema: p.block, Config: config})
	if err == nil && plan.Attempts == 0 && !plan.Failed() && plan.Value.IsKnown() && !plan.Value.IsNull() {
		p.probed = plan.Value
	}
	return err
}

func synthesizeValue(v cty.Value) cty.Value {
	ty := v.Type()
	switch {
	case v.IsWhollyKnown():
		return v
	case v.IsKnown():
		return value.MapChildren(v, func(_ value.Key, child cty.Value) cty.Value { return synthesizeValue(child) })
	case ty == cty.String || ty == cty.DynamicPseudoType:
		return cty.StringVal("made-up")
	case ty == cty.Number:
		return cty.NumberIntVal(1)
	case ty == cty.Bool:
		return cty.True
	case ty.IsMapType():
		return cty.MapVal(map[string]cty.Value{"made-up": synthesizeValue(cty.UnknownVal(ty.ElementType()))})
	case ty.IsCollectionType() && ty.ElementType().IsPrimitiveType():
		return value.SequenceLike(ty, []cty.Value{synthesizeValue(cty.UnknownVal(ty.ElementType()))})
	default:
		return v
	}
}

// unsetDependents makes unknown each value of a creation that depends on a missing input. That can be an argument which is set:
// aws adds a certificate's domain_name to its subject_alternative_names, and "" if that is unknown.
func (p *planOperation) unsetDependents(object cty.Value) cty.Value {
	if p.probed == cty.NilVal {
		return object
	}
	return p.unsetDiffering(nil, object, p.probed)
}

func (p *planOperation) unsetDiffering(at value.Path, planned, probed cty.Value) cty.Value {
	configured := valueAt(p.config, at)
	switch {
	case !probed.IsKnown() || planned.RawEquals(probed):
		return planned
	case hasSameKeys(planned, probed):
		return value.MapChildren(planned, func(key value.Key, child cty.Value) cty.Value {
			_, counterpart, _ := value.Child(probed, key)
			return p.unsetDiffering(at.With(key), child, counterpart)
		})
	case !configured.IsWhollyKnown():
		// This is the missing argument itself.
		return planned
	}
	source := provider.AttributeSource{Kind: provider.Derived, Arguments: p.missing}
	if known, ok := p.lookUpDerivation(at); ok && p.hasMissingSource(known) {
		source = known
	}
	p.unknownSources[at.ID()] = source
	return cty.UnknownVal(planned.Type())
}

func hasSameKeys(a, b cty.Value) bool {
	if !a.IsKnown() || value.IsEmpty(a) || value.IsEmpty(b) || !a.CanIterateElements() || !b.CanIterateElements() || a.LengthInt() != b.LengthInt() {
		return false
	}
	for key := range value.Children(a) {
		if _, _, found := value.Child(b, key); !found {
			return false
		}
	}
	return true
}
