package plugin

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/provider"
	"github.com/hclconsole/hclconsole/internal/provider/plugin/client"
	"github.com/hclconsole/hclconsole/internal/value"
)

// The aws provider is configured without an account ID, so that field is empty in the ARNs that it builds.
var arnWithoutAccount = regexp.MustCompile(`\barn:aws[a-z-]*:(?:[a-z0-9-]+:[a-z0-9-]+|iam:)::`)

func (r request) isPlaceholder(text string) bool {
	for _, placeholder := range r.providerConfig.Placeholders {
		if strings.Contains(text, placeholder) {
			return true
		}
	}
	return strings.Contains(text, client.PlaceholderText) || arnWithoutAccount.MatchString(text)
}

// replacePlaceholders replaces every string in v that contains a placeholder with an unknown.
func (r request) replacePlaceholders(v cty.Value) cty.Value {
	switch {
	case !v.IsKnown() || value.IsEmpty(v):
		return v
	case v.Type() == cty.String && r.isPlaceholder(v.AsString()):
		return cty.UnknownVal(cty.String)
	case v.CanIterateElements():
		return value.MapChildren(v, func(_ value.Key, child cty.Value) cty.Value { return r.replacePlaceholders(child) })
	default:
		return v
	}
}

func (r request) containsPlaceholder(v cty.Value) bool {
	for _, part := range cty.DeepValues(v) {
		if part.Type() == cty.String && part.IsKnown() && !part.IsNull() && r.isPlaceholder(part.AsString()) {
			return true
		}
	}
	return false
}

// findPlaceholderAttributes names the planned attributes that contain a placeholder which came from neither the configuration nor
// the prior state.
func (p *planOperation) findPlaceholderAttributes() []string {
	var names []string
	for key, planned := range value.Children(p.plan.Value) {
		name := key.Name()
		if p.prior != cty.NilVal && value.Compare(planned, p.prior.GetAttr(name)) == value.Equal {
			continue
		}
		configured := p.sent.GetAttr(name)
		isNoAccount := strings.HasSuffix(name, "account_id") && configured.IsNull() && planned.RawEquals(cty.StringVal(""))
		if isNoAccount || p.containsPlaceholder(planned) && !p.containsPlaceholder(configured) {
			names = append(names, name)
		}
	}
	return names
}

// findUnknownSettingDependents maps each attribute that is derived from unknown provider settings to those settings.
func (r request) findUnknownSettingDependents() map[string][]value.Path {
	derived := map[string][]value.Path{}
	for _, setting := range r.providerConfig.Unknown {
		var names []string
		switch setting {
		case "default_tags", "ignore_tags":
			names = []string{"tags_all"}
		case "default_labels", "add_terraform_attribution_label", "terraform_attribution_label_addition_strategy":
			names = []string{"terraform_labels", "effective_labels"}
		case "deletion_policy":
			names = []string{setting}
		}
		for _, name := range names {
			if attr := r.block.Attributes[name]; attr != nil && attr.Computed && r.config.GetAttr(name).IsNull() {
				derived[name] = append(derived[name], value.Path{value.Name(setting)})
			}
		}
	}
	return derived
}

// removePlaceholders makes unknown the attributes of a planned creation that depend on placeholder or unknown settings, and
// records their sources.
func (p *planOperation) removePlaceholders(object cty.Value) cty.Value {
	attrs := object.AsValueMap()
	for _, name := range p.findPlaceholderAttributes() {
		attrs[name] = p.replacePlaceholders(attrs[name])
		if attrs[name].Type() == cty.String {
			attrs[name] = cty.UnknownVal(cty.String)
		}
		p.unknownSources[attributeID(name)] = provider.AttributeSource{
			Kind:   provider.Missing,
			Reason: "the provider takes it from its environment or its account, and runs here with placeholders for them",
		}
		if slices.Contains(p.providerConfig.Unknown, name) && p.Settings.IsKnown() {
			p.unknownSources[attributeID(name)] = provider.AttributeSource{Kind: provider.Derived, Settings: []value.Path{{value.Name(name)}}}
		}
	}
	for name, settings := range p.findUnknownSettingDependents() {
		attrs[name] = cty.UnknownVal(attrs[name].Type())
		p.unknownSources[attributeID(name)] = provider.AttributeSource{Kind: provider.Derived, Settings: settings}
		if !p.Settings.IsKnown() {
			p.unknownSources[attributeID(name)] = provider.AttributeSource{Kind: provider.Missing, Reason: "it is made from a provider block that is not available"}
		}
	}
	return cty.ObjectVal(attrs)
}

func attributeID(name string) string { return value.Path{value.Name(name)}.ID() }
