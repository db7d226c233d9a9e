package bundled

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/provenance/assumption"
	"github.com/hclconsole/hclconsole/internal/provider"
	"github.com/hclconsole/hclconsole/internal/value"
)

// findSource returns the source of the planned value at path. Few paths are ever queried, so it repeats the planning along path instead of
// having planning record each source.
func (p *planner) findSource(path value.Path) provider.AttributeSource {
	if len(path) == 0 {
		return provider.AttributeSource{Kind: provider.Configured, Assumptions: p.assumptions}
	}
	if source, ok := p.sources[path[0].Name()]; ok {
		return source
	}
	// The copy collects the assumptions of this path only, and keeps p safe for concurrent use.
	replay := *p
	replay.assumptions = assumption.None
	return replay.findSourceIn(p.root, p.Config, p.Prior, location{}, path)
}

func (p *planner) findSourceIn(s *fieldSet, config, prior cty.Value, parent location, path value.Path) provider.AttributeSource {
	f := s.field(path[0].Name())
	if f == nil {
		if lookupChild(config, path[0]) == cty.NilVal && lookupChild(prior, path[0]) != cty.NilVal {
			return provider.AttributeSource{Kind: provider.Stored}
		}
		return provider.AttributeSource{Kind: provider.Configured}
	}
	configured, before, rest := f.lookupIn(config), lookupChild(prior, path[0]), path[1:]
	switch {
	case f.writeOnly:
		return provider.AttributeSource{Kind: provider.Unset, Reason: "the argument is write-only"}
	case p.isDropped(f, configured):
		const reason = "the provider leaves it out of a new object that is configured like this"
		return provider.AttributeSource{Kind: provider.Unset, Reason: reason, Assumptions: p.releaseAssumptions}
	case p.isTreatedAsUnset(f, configured):
		_, source := p.planUnset(f, before, parent)
		return source
	case f.metadataAssumptions&assumption.NoSchema != 0:
		return provider.AttributeSource{Kind: provider.Configured, Assumptions: findTypeAssumptions(configured, rest)}
	case f.inner == nil || !configured.IsKnown():
		return p.findArgumentSource(f, configured, parent.child(path[0]))
	}

	at, object := parent.child(path[0]), configured
	if !f.isSingleObject() && len(rest) > 0 {
		at, object, before, rest = at.child(rest[0]), lookupChild(configured, rest[0]), lookupChild(before, rest[0]), rest[1:]
	}
	if object != cty.NilVal && len(rest) > 0 && object.IsKnown() && !object.IsNull() {
		return p.findSourceIn(f.inner(), object, before, at, rest)
	}
	// Every path into a set ends here, and completing a large set takes long.
	field := parent.child(path[0]).path.ID()
	cached, ok := p.blockAssumptions.Load(field)
	if !ok {
		p.planField(f, configured, lookupChild(prior, path[0]), parent)
		cached, _ = p.blockAssumptions.LoadOrStore(field, p.assumptions)
	}
	return provider.AttributeSource{Kind: provider.Configured, Assumptions: cached.(assumption.Set)}
}

func (p *planner) findArgumentSource(f *field, configured cty.Value, at location) provider.AttributeSource {
	source := provider.AttributeSource{Kind: provider.Configured}
	if configured.IsKnown() && !configured.IsWhollyKnown() && !p.planArgument(f, configured, at).IsKnown() {
		kind := "list"
		if f.ty.IsMapType() {
			kind = "map"
		} else if f.ty.IsSetType() {
			kind = "set"
		}
		source.Reason = "with this provider, one unknown value makes the whole " + kind + " unknown"
	}
	return source
}

// findTypeAssumptions returns the assumptions for a path in an argument without a schema. The provider may convert a tuple to a set, or blocks
// to one object, but it does not convert a primitive.
func findTypeAssumptions(configured cty.Value, path value.Path) assumption.Set {
	walked, end := path.Follow(configured)
	if end.Type().IsPrimitiveType() && !slices.ContainsFunc(walked, func(key value.Key) bool { return !key.IsName() }) {
		return assumption.None
	}
	return assumption.NoSchema
}
