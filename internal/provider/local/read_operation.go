package local

import (
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/internal/provenance/assumption"
	"github.com/hclconsole/hclconsole/internal/provider"
	"github.com/hclconsole/hclconsole/internal/schema"
	"github.com/hclconsole/hclconsole/internal/value"
)

// reader computes one type of data source.
type reader func(*readOperation)

// readOperation holds the state of reading one data source.
type readOperation struct {
	provider.Instance
	origin schema.Origin
	// config and settings are the Instance's, without marks.
	config, settings cty.Value

	results map[string]cty.Value
	sources map[string]provider.AttributeSource
	// remainingSource is the source of each computed attribute that gets no result.
	remainingSource provider.AttributeSource
	diagnostics     []diag.Diagnostic
	// declined leaves the instance to the fallback.
	declined bool
}

func newReadOperation(instance provider.Instance, origin schema.Origin) *readOperation {
	r := &readOperation{
		Instance:        instance,
		origin:          origin,
		settings:        cty.DynamicVal,
		results:         make(map[string]cty.Value),
		sources:         make(map[string]provider.AttributeSource),
		remainingSource: provider.AttributeSource{Kind: provider.Missing, Reason: "only the provider computes it"},
	}
	r.config, _ = instance.Config.UnmarkDeep()
	if instance.Settings != cty.NilVal {
		r.settings, _ = instance.Settings.UnmarkDeep()
	}
	return r
}

// majorVersion returns the provider's major version, or 0 if the schema has none.
func (r *readOperation) majorVersion() int {
	first, _, _ := strings.Cut(r.origin.Version, ".")
	major, _ := strconv.Atoi(first)
	return major
}

// assumptionsFor returns the assumptions of a result that differs between releases, and was verified for the recorded ones.
func (r *readOperation) assumptionsFor(recorded ...string) assumption.Set {
	if r.origin.Exact && slices.Contains(recorded, r.origin.Version) {
		return assumption.None
	}
	return assumption.OtherRelease
}

// deriveFrom returns the source of a result that is derived from those of the named arguments that are set.
func (r *readOperation) deriveFrom(names ...string) provider.AttributeSource {
	source := provider.AttributeSource{Kind: provider.Derived}
	for _, name := range names {
		if v := getAttribute(r.config, name); !v.IsNull() {
			source.Arguments = append(source.Arguments, value.Path{value.Name(name)})
		}
	}
	return source
}

// requireKnown reports whether all inputs of source are known. If not, it makes source the cause of the unknown results.
func (r *readOperation) requireKnown(source provider.AttributeSource) bool {
	hasUnknown := func(in cty.Value) func(value.Path) bool {
		return func(path value.Path) bool {
			_, v := path.Follow(in)
			return !v.IsWhollyKnown()
		}
	}
	if slices.ContainsFunc(source.Arguments, hasUnknown(r.config)) || slices.ContainsFunc(source.Settings, hasUnknown(r.settings)) {
		r.remainingSource = source
		return false
	}
	return true
}

// markMissing leaves the remaining results unknown, though the real provider would compute them.
func (r *readOperation) markMissing(reason string) {
	r.remainingSource = provider.AttributeSource{Kind: provider.Missing, Reason: reason}
}

func (r *readOperation) reject(path value.Path, summary, detail string) {
	r.diagnostics = append(r.diagnostics, diag.Diagnostic{Summary: summary, Detail: detail, Path: path})
	r.markMissing("the provider rejects the arguments")
}

// set records the result of an attribute. An attribute that this release lacks is ignored.
func (r *readOperation) set(name string, v cty.Value, source provider.AttributeSource) {
	r.results[name], r.sources[name] = v, source
}

// setStrings records results for those attributes that the configuration does not set to the same value.
func (r *readOperation) setStrings(source provider.AttributeSource, texts map[string]string) {
	for name, text := range texts {
		if !getAttribute(r.config, name).RawEquals(cty.StringVal(text)) {
			r.set(name, cty.StringVal(text), source)
		}
	}
}

// setDefault fills in an argument that is not set.
func (r *readOperation) setDefault(name string, v cty.Value) {
	if getAttribute(r.config, name).IsNull() {
		r.set(name, v, provider.AttributeSource{Kind: provider.Default})
	}
}

func (r *readOperation) buildResult() provider.Planned {
	attrs, total := r.config.AsValueMap(), assumption.None
	for name, configured := range attrs {
		result, computed := r.results[name]
		switch described := r.Schema.Attributes[name]; {
		case computed:
			attrs[name] = convertLike(result, configured)
		case configured.IsNull() && described != nil && described.Computed:
			attrs[name], r.sources[name] = cty.UnknownVal(configured.Type()), r.remainingSource
		}
		total |= r.sources[name].Assumptions
	}
	// Terraform marks the paths that are marked in the configuration, but not values derived from them.
	whole := r.Schema.MarkSensitive(value.CopyMarks(cty.ObjectVal(attrs), r.Config))
	return provider.Planned{Value: whole, AttributeSource: r.attributeSource, Assumptions: total, Source: provider.Bundled, Diagnostics: r.diagnostics}
}

func convertLike(v, model cty.Value) cty.Value {
	if converted, err := convert.Convert(v, model.Type()); err == nil {
		return converted
	}
	return v
}

func (r *readOperation) attributeSource(path value.Path) provider.AttributeSource {
	if len(path) == 0 {
		return provider.AttributeSource{Kind: provider.Configured}
	}
	name := path[0].Name()
	if source, found := r.sources[name]; found && source.Kind != provider.Configured {
		return source
	}
	walked, configured := path.Follow(r.config)
	if !configured.IsNull() {
		return provider.AttributeSource{Kind: provider.Configured}
	}
	if result, filled := r.results[name]; filled {
		if _, v := walked[1:].Follow(result); !v.IsNull() && !v.RawEquals(makeZeroValue(v.Type())) {
			return provider.AttributeSource{Kind: provider.Default}
		}
	}
	return provider.AttributeSource{Kind: provider.Unset}
}

// getAttribute returns null for a name that object lacks, and an unknown for any name in an unknown object.
func getAttribute(object cty.Value, name string) cty.Value {
	if !object.IsKnown() {
		return cty.DynamicVal
	}
	if _, v, found := value.Child(object, value.Name(name)); found {
		return v
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

// toString returns a known primitive as a string, and "" for anything else.
func toString(v cty.Value) string {
	v, err := convert.Convert(v, cty.String)
	if err != nil || !v.IsKnown() || v.IsNull() {
		return ""
	}
	return v.AsString()
}

func getString(object cty.Value, name string) string { return toString(getAttribute(object, name)) }

// getElements returns nil for an attribute that is null or unknown.
func getElements(object cty.Value, name string) []cty.Value {
	var elements []cty.Value
	for _, element := range value.Children(getAttribute(object, name)) {
		elements = append(elements, element)
	}
	return elements
}

func getStrings(object cty.Value, name string) []string {
	var texts []string
	for _, element := range getElements(object, name) {
		texts = append(texts, toString(element))
	}
	return texts
}

// checksum is the id that several providers give to a rendered text.
func checksum(s string) string { return strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(s))), 10) }
