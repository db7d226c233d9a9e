package bundled

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/provider"
	"github.com/hclconsole/hclconsole/internal/value"
	"github.com/hclconsole/hclconsole/internal/value/fastcty"
)

// deriveAllTags merges the AWS provider's default tags with the resource's own.
//
// Dropping the last default tag counts as a change, which the provider itself sees only after a refresh.
func deriveAllTags(p *planner) (derivation, bool) {
	stringMap := cty.Map(cty.String)
	if f := p.root.field("tags_all"); !f.computed || !p.lookupArgument("tags_all").IsNull() {
		return derivation{}, false
	}
	if !p.Settings.IsKnown() {
		return newMissingDerivation(stringMap, "the provider's default tags are in a configuration that is not available").withArguments("tags"), true
	}
	defaults := lookupAttribute(p.Settings, "default_tags")
	sources := []cty.Value{}
	for _, block := range value.Children(defaults) {
		sources = append(sources, lookupAttribute(block, "tags"))
	}
	merged, known := mergeStrings(append(sources, p.lookupArgument("tags"))...)
	ignored := lookupAttribute(p.Settings, "ignore_tags")
	maps.DeleteFunc(merged, func(key string, _ cty.Value) bool { return isIgnoredTag(key, ignored) })
	// SDKv2 cannot plan a computed map that is empty, or an empty value in one.
	unplannable := p.metadata.SDKv2 && (len(merged) == 0 && p.Prior == cty.NilVal || slices.ContainsFunc(slices.Collect(maps.Values(merged)), isZero))

	d := newDerivation(cty.UnknownVal(stringMap), "tags")
	d.isArgument = true
	if !defaults.IsNull() {
		d.source.Settings = []value.Path{{value.Name("default_tags")}}
	}
	if !ignored.IsNull() {
		d.source.Settings = append(d.source.Settings, value.Path{value.Name("ignore_tags")})
	}
	switch {
	case !known || !defaults.IsKnown() || !ignored.IsWhollyKnown():
	case unplannable && (p.Prior == cty.NilVal || p.isChanged("tags_all")):
		d.source = provider.AttributeSource{Kind: provider.Computed}
	default:
		d.value = value.MappingLike(stringMap, merged)
	}
	return d, true
}

func isIgnoredTag(key string, blocks cty.Value) bool {
	return slices.ContainsFunc(listElements(blocks), func(block cty.Value) bool {
		isKey := func(listed cty.Value) bool { return key == stringOrEmpty(listed) }
		isPrefix := func(listed cty.Value) bool {
			return stringOrEmpty(listed) != "" && strings.HasPrefix(key, stringOrEmpty(listed))
		}
		return slices.ContainsFunc(listElements(lookupAttribute(block, "keys")), isKey) ||
			slices.ContainsFunc(listElements(lookupAttribute(block, "key_prefixes")), isPrefix)
	})
}

// mergeStrings merges maps of strings, without their null entries. What is secret in one stays so.
// It reports false if any part is unknown.
func mergeStrings(sources ...cty.Value) (map[string]cty.Value, bool) {
	merged := map[string]cty.Value{}
	for _, source := range sources {
		entries, err := fastcty.Convert(source, cty.Map(cty.String))
		if err != nil || !entries.IsWhollyKnown() {
			return nil, false
		}
		for key, entry := range value.Children(entries) {
			if !entry.IsNull() {
				merged[key.Name()] = entry.WithSameMarks(entries)
			}
		}
	}
	return merged, true
}
