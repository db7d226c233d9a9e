package extract

import (
	"maps"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/provider/normalize"
)

// probeNormalization finds the string arguments that SDKv2 normalizes when it plans. A plan does not validate, so most types
// accept the same text for all of them at once.
func (p *prober) probeNormalization() {
	const maxPlans = 24
	var arguments []*field
	p.root.walk(func(f *field) {
		if f.ty == cty.String && f.isProbed() && f.topLevel().isProbed() {
			arguments = append(arguments, f)
		}
	})
	// The top level goes first and alone: opening blocks is what providers most often reject.
	var outer, inner []*field
	for _, f := range arguments {
		if f.isTopLevel() {
			outer = append(outer, f)
		} else {
			inner = append(inner, f)
		}
	}
	groups := [][]*field{outer, inner}
	for plans := 0; p.sdkV2 && len(groups) > 0 && plans < maxPlans; groups = groups[1:] {
		group := groups[0]
		if len(group) == 0 {
			continue
		}
		plans++
		if half := len(group) / 2; !p.detectNormalizations(group) && half > 0 {
			groups = append(groups, group[:half], group[half:])
		}
	}
}

// detectNormalizations records the normalization of each argument. It returns false if the provider rejects the text.
func (p *prober) detectNormalizations(arguments []*field) bool {
	c := maps.Clone(p.base)
	for _, f := range arguments {
		c.set(f, normalizationSample)
	}
	// These few plans are exempt from the budget, which the blocks may have exhausted.
	p.planCount++
	planned, err := p.Provider.Plan(p.ctx, p.typeName, p.root.body, cty.NullVal(p.root.ty), c.buildObject(p.root, 0))
	if err != nil || planned.Value.IsNull() {
		return false
	}
	for _, f := range arguments {
		if text, found := f.valueIn(planned.Value); found && hasContent(text) {
			f.normalization = normalize.DetectForm(text.AsString())
		}
	}
	return true
}
