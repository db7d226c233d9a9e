package bundled

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/provider"
	"github.com/hclconsole/hclconsole/internal/value"
)

// deriveCertificateNames returns the set of a certificate's domain name and alternative names. As in the provider, alternative names that are
// not wholly known count as none. It returns false if the result is unknown.
func deriveCertificateNames(p *planner) (derivation, bool) {
	domain, marks := p.lookupArgument("domain_name").Unmark()
	others, otherMarks := p.lookupArgument("subject_alternative_names").UnmarkDeep()
	d := newDerivation(cty.NilVal, "domain_name", "subject_alternative_names")
	if !domain.IsKnown() || !others.IsWhollyKnown() && p.isMissing(location{path: d.source.Arguments[1]}) {
		return d, false
	}
	names := []cty.Value{domain}
	if others.IsWhollyKnown() {
		names = append(names, listElements(others)...)
	}
	if !cty.CanSetVal(names) || domain.Type() != cty.String {
		return d, false
	}
	d.value = cty.SetVal(names).WithMarks(marks, otherMarks)
	return d, true
}

// deriveAlternativeNames adds the domain name to the alternative names.
func deriveAlternativeNames(p *planner) (derivation, bool) {
	f, given := p.root.field("subject_alternative_names"), p.lookupArgument("subject_alternative_names")
	if !f.ty.IsSetType() || !f.computed || isZero(p.lookupArgument("domain_name")) || p.Prior != cty.NilVal && (given.IsNull() || !given.IsWhollyKnown()) {
		return derivation{}, false
	}
	d, known := deriveCertificateNames(p)
	if !known {
		d.value = cty.UnknownVal(f.ty)
	}
	d.isArgument = true
	return d, true
}

// deriveValidationOptions returns one element for each name, so that a for_each over them works in a first plan. Recorded in
// acm-validation-records-for-each.
func deriveValidationOptions(p *planner) (derivation, bool) {
	ty, method := p.root.field("domain_validation_options").ty, p.lookupArgument("validation_method")
	if !method.IsKnown() {
		return newDerivation(cty.UnknownVal(ty), "validation_method"), true
	}
	if !ty.IsSetType() || stringOrEmpty(method) != "DNS" || isZero(p.lookupArgument("domain_name")) {
		return derivation{value: cty.UnknownVal(ty), source: provider.AttributeSource{Kind: provider.Computed}}, true
	}
	d, known := deriveCertificateNames(p)
	if !known {
		d.value = cty.UnknownVal(ty)
		return d, true
	}
	var options []cty.Value
	for _, name := range value.Children(d.value) {
		option := map[string]cty.Value{}
		for attribute, attributeType := range ty.ElementType().AttributeTypes() {
			option[attribute] = cty.UnknownVal(attributeType)
		}
		option["domain_name"] = name
		options = append(options, cty.ObjectVal(option))
	}
	d.value = cty.SetVal(options).WithSameMarks(d.value)
	return d, true
}
