package eval

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/lang/interp"
	"github.com/hclconsole/hclconsole/internal/provenance"
	"github.com/hclconsole/hclconsole/internal/schema"
	"github.com/hclconsole/hclconsole/internal/value"
	"github.com/hclconsole/hclconsole/internal/value/ctymem"
)

// Object returns the body as a provider receives it: an unset argument is null, and an absent block is empty.
func (b *Body) Object() cty.Value {
	if b.cachedObject != cty.NilVal {
		return b.cachedObject
	}
	attributes := make(map[string]cty.Value, len(b.schema.Attributes)+len(b.schema.Blocks))
	for name, spec := range b.schema.Attributes {
		given, isSet := b.attrs[name]
		switch {
		case !b.blocks[name].isEmpty():
			attributes[name] = b.blocks[name].buildValue()
		case isSet:
			attributes[name] = given.value
		default:
			attributes[name] = cty.NullVal(spec.Type)
		}
	}
	for name, spec := range b.schema.Blocks {
		list := b.blocks[name]
		if list == nil {
			list = &blockList{schema: spec}
		}
		attributes[name] = list.buildValue()
	}
	b.cachedObject = ctymem.ObjectLike(b.schema.Type(), attributes)
	return b.cachedObject
}

func (l *blockList) buildValue() cty.Value {
	spec := l.schema
	switch {
	case len(l.unknownForEach) > 0 && spec.Max == schema.Unbounded:
		return cty.DynamicVal
	case len(l.unknownForEach) > 0:
		return cty.UnknownVal(spec.ValueType())
	}
	objects := make([]cty.Value, len(l.items))
	for n, item := range l.items {
		objects[n] = item.Object()
	}
	switch {
	case spec.Nesting == schema.List || spec.Nesting == schema.Set:
		return value.SequenceLike(spec.ValueType(), objects)
	case spec.Nesting == schema.Map:
		byLabel := map[string]cty.Value{}
		for n, label := range l.labels {
			byLabel[label] = objects[n]
		}
		return value.MappingLike(spec.ValueType(), byLabel)
	case len(objects) > 0:
		return objects[0]
	case spec.Nesting == schema.Group:
		return (&Body{schema: spec.Block}).Object()
	default:
		return cty.NullVal(spec.ValueType())
	}
}

// buildSparseObject returns only what the body sets, with each type of nested block as a tuple.
func (b *Body) buildSparseObject() cty.Value {
	attributes := map[string]cty.Value{}
	for name, given := range b.attrs {
		attributes[name] = given.value
	}
	for name, list := range b.blocks {
		items := make([]cty.Value, len(list.items))
		for n, item := range list.items {
			items[n] = item.buildSparseObject()
		}
		attributes[name] = cty.TupleVal(items)
		if len(list.unknownForEach) > 0 {
			attributes[name] = cty.DynamicVal
		}
	}
	return cty.ObjectVal(attributes)
}

// IsSet reports whether the argument name is not null, or there may be blocks of that type.
func (b *Body) IsSet(name string) bool {
	given, ok := b.attrs[name]
	return ok && !given.value.IsNull() || !b.blocks[name].isEmpty()
}

// isEmpty reports whether there are certainly no blocks. l may be nil.
func (l *blockList) isEmpty() bool { return l == nil || len(l.items)+len(l.unknownForEach) == 0 }

// findItem returns the block that path selects, and the rest of path. The members of a set cannot be selected.
func (l *blockList) findItem(path value.Path) (findItem *Body, rest value.Path, ok bool) {
	n := -1
	switch nesting := l.schema.Nesting; {
	case nesting == schema.Single || nesting == schema.Group:
		n, rest = 0, path
	case len(path) == 0 || nesting == schema.Set:
	case nesting == schema.Map:
		n, rest = slices.Index(l.labels, path[0].Name()), path[1:]
	default:
		if index, isIndex := path[0].Index(); isIndex {
			n, rest = index, path[1:]
		}
	}
	if n < 0 || n >= len(l.items) {
		return nil, nil, false
	}
	return l.items[n], rest, true
}

// findUnsetBlock returns the prefix of path that names an unset block, if path continues into it.
func (b *Body) findUnsetBlock(path value.Path) (value.Path, bool) {
	if len(path) < 2 {
		return nil, false
	}
	list := b.blocks[path[0].Name()]
	if list.isEmpty() {
		return path[:1], b.schema.Blocks[path[0].Name()] != nil
	}
	item, rest, ok := list.findItem(path[1:])
	if !ok {
		return nil, false
	}
	inner, ok := item.findUnsetBlock(rest)
	return path[:len(path)-len(rest)+len(inner)], ok
}

// collectTags returns the tags of the argument or the blocks called name.
func (b *Body) collectTags(name string) interp.Tags {
	tags := b.attrs[name].tags
	if list := b.blocks[name]; list != nil {
		for _, item := range list.items {
			tags |= item.tags
		}
		for _, source := range list.sources {
			tags |= source.forEach.tags
		}
	}
	return tags &^ interp.Varies
}

// Origin returns the origin of Object. address labels the steps that lead into the body.
func (b *Body) Origin(address string) provenance.Origin {
	return provenance.Func(func(q provenance.Query) *provenance.Graph { return b.explain(address, nil, q) })
}

// Names returns the sorted names of the arguments and block types that are set.
func (b *Body) Names() []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(b.attrs)), maps.Keys(b.blocks))
	slices.Sort(names)
	return slices.DeleteFunc(names, func(name string) bool { return !b.IsSet(name) })
}

// RangeOf returns the range of the innermost argument or block on path, or else header.
func (b *Body) RangeOf(path value.Path, header hcl.Range) hcl.Range {
	if len(path) == 0 {
		return header
	}
	if given, ok := b.attrs[path[0].Name()]; ok {
		return given.expr.Range()
	}
	list := b.blocks[path[0].Name()]
	if list == nil {
		return header
	}
	header = list.sources[0].block.Header
	if item, rest, ok := list.findItem(path[1:]); ok {
		return item.RangeOf(rest, header)
	}
	return header
}
