package plugin

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/provider/plugin/client"
	"github.com/hclconsole/hclconsole/internal/value"
)

// findReplacePaths returns the paths that require replacement and whose values differ. SDKv2 lists others too.
func (p *planOperation) findReplacePaths() []value.Path {
	var forcing []value.Path
	for _, path := range p.plan.RequiresReplace {
		if len(path) == 0 || slices.ContainsFunc(forcing, func(other value.Path) bool { return slices.Equal(other, path) }) {
			continue
		}
		// A write-only argument is null on both sides, so the provider's report is accepted as it is.
		if isWriteOnly(p.block, path) || value.Compare(valueAt(p.prior, path), valueAt(p.plan.Value, path)) != value.Equal {
			forcing = append(forcing, path)
		}
	}
	slices.SortFunc(forcing, func(a, b value.Path) int { return strings.Compare(a.String(), b.String()) })
	return forcing
}

// findChanged names the arguments that cause a change. If the provider itself causes the change, as for new default tags, it
// names the attributes that change, so the result is never empty for a change.
func (p *planOperation) findChanged(forcing []value.Path) []string {
	proposal := client.ProposeNewState(p.block, p.prior, p.sent)
	var edited, decided, others []string
	for key, planned := range value.Children(p.plan.Value) {
		name := key.Name()
		stored := p.prior.GetAttr(name)
		switch {
		case slices.ContainsFunc(forcing, func(path value.Path) bool { return path[0] == key }):
			edited = append(edited, name)
		case value.Compare(planned, stored) == value.Equal:
		case p.plan.LegacyTypeSystem && isZero(planned) && isZero(stored):
			others = append(others, name)
		case value.Compare(proposal.GetAttr(name), stored) != value.Equal:
			edited = append(edited, name)
		case planned.IsWhollyKnown():
			decided = append(decided, name)
		default:
			others = append(others, name)
		}
	}
	switch {
	case len(edited) > 0:
		return edited
	case len(decided) > 0:
		return decided
	default:
		return others
	}
}

// valueAt returns the value at path in v: null if it does not exist, or the unknown or set that path leads into.
func valueAt(v cty.Value, path value.Path) cty.Value {
	walked, part := path.Follow(v)
	if len(walked) < len(path) && part.IsKnown() && !part.Type().IsSetType() {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	return part
}

// isZero reports whether SDKv2 treats v as unset.
func isZero(v cty.Value) bool {
	return value.IsEmpty(v) || v.RawEquals(cty.StringVal("")) || v.RawEquals(cty.False) || v.RawEquals(cty.Zero)
}
