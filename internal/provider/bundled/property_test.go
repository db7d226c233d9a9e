package bundled

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/provider"
	"github.com/hclconsole/hclconsole/internal/schema"
	"github.com/hclconsole/hclconsole/internal/value"
)

// generator generates random configurations. With hasUnknowns, some of their parts are unknown or sensitive.
type generator struct {
	*rand.Rand
	hasUnknowns bool
}

func (m generator) block(block *schema.Block, depth int) cty.Value {
	attributes := map[string]cty.Value{}
	for _, name := range slices.Sorted(maps.Keys(block.Attributes)) {
		attr := block.Attributes[name]
		attributes[name] = cty.NullVal(attr.Type)
		if attr.Required || attr.Optional && name != "id" && m.IntN(3) == 0 {
			attributes[name] = m.value(attr.Type)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(block.Blocks)) {
		nested := block.Blocks[name]
		attributes[name] = emptyOf(nested.ValueType())
		switch {
		case depth == 0 || m.IntN(3) > 0 || nested.Nesting == schema.Map:
		case nested.Nesting == schema.List || nested.Nesting == schema.Set:
			attributes[name] = value.SequenceLike(nested.ValueType(), []cty.Value{m.block(nested.Block, depth-1), m.block(nested.Block, depth-1)})
		default:
			attributes[name] = m.block(nested.Block, depth-1)
		}
	}
	return cty.ObjectVal(attributes)
}

func (m generator) value(ty cty.Type) cty.Value {
	switch {
	case m.hasUnknowns && m.IntN(6) == 0:
		return cty.UnknownVal(ty)
	case m.hasUnknowns && m.IntN(6) == 0:
		return m.value(ty).Mark(value.Sensitive)
	case ty == cty.Bool:
		return cty.BoolVal(m.IntN(2) == 0)
	case ty == cty.Number:
		return cty.NumberIntVal(m.Int64N(1000) + 100)
	case ty.IsMapType():
		return cty.MapVal(map[string]cty.Value{"key": m.value(ty.ElementType())})
	case ty.IsCollectionType():
		return value.SequenceLike(ty, []cty.Value{m.value(ty.ElementType()), m.value(ty.ElementType())})
	case ty.IsObjectType():
		attributes := map[string]cty.Value{}
		for _, name := range slices.Sorted(maps.Keys(ty.AttributeTypes())) {
			attributes[name] = m.value(ty.AttributeType(name))
		}
		return cty.ObjectVal(attributes)
	default:
		return cty.StringVal(fmt.Sprint("Text", m.IntN(1000)))
	}
}

// applied fills in the unknowns of a plan.
func (m generator) applied(planned cty.Value) cty.Value {
	applied, _ := cty.Transform(planned, func(_ cty.Path, v cty.Value) (cty.Value, error) {
		if v.IsKnown() {
			return v, nil
		}
		return m.value(v.Type()), nil
	})
	return applied
}

// exceedsSize reports whether ty has more than *remaining nested types. Some schemas have millions.
func exceedsSize(ty cty.Type, left *int) bool {
	*left--
	if ty.IsCollectionType() {
		return exceedsSize(ty.ElementType(), left)
	}
	if ty.IsObjectType() {
		for _, inner := range ty.AttributeTypes() {
			if exceedsSize(inner, left) {
				return true
			}
		}
	}
	return *left < 0
}

// forEachType visits a sample of the bundled types, with an instance that lacks only its values.
func forEachType(t *testing.T, visit func(provider.Provider, provider.Instance)) {
	catalog, err := schema.Open(schema.Options{CacheDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	for vendor, step := range map[string]int{"aws": 11, "azurerm": 23, "google": 23, "local": 1, "random": 1, "time": 1, "tls": 1} {
		p := New(addr.ParseProvider(vendor), catalog, nil, "")
		for n, name := range p.Types(addr.Managed) {
			if n%step == 0 && !exceedsSize(p.Schema(addr.Managed, name).Type(), new(1000)) {
				visit(p, provider.Instance{
					Addr:     addr.Instance{Resource: addr.Resource{Type: name}},
					Schema:   p.Schema(addr.Managed, name).Block,
					Settings: evaluateExpression(t, `{region = "west", project = "p", default_tags = [{tags = {a = "b"}}], default_labels = {a = "b"}}`),
				})
			}
		}
	}
}

func TestWhatWasAppliedDoesNotChange(t *testing.T) {
	forEachType(t, func(p provider.Provider, instance provider.Instance) {
		m := generator{Rand: rand.New(rand.NewPCG(1, uint64(len(instance.Addr.Resource.Type))))}
		instance.Config = m.block(instance.Schema, 2)
		created := p.Plan(t.Context(), instance).Value
		instance.Prior = m.applied(created)
		// A certificate may be due for renewal from the start.
		again := p.Plan(t.Context(), instance)
		if !isTrue(lookupAttribute(created, "ready_for_renewal")) && (len(again.Changed) > 0 || !again.Value.RawEquals(instance.Prior)) {
			t.Errorf("%s: %v change", instance.Addr.Resource.Type, again.Changed)
		}
	})
}

func TestPlanConformsToSchemaAndHasASourceForEachUnknown(t *testing.T) {
	forEachType(t, func(p provider.Provider, instance provider.Instance) {
		m := generator{Rand: rand.New(rand.NewPCG(2, uint64(len(instance.Addr.Resource.Type))))}
		for range 2 {
			instance.Config = generator{m.Rand, true}.block(instance.Schema, 2)
			planned := p.Plan(t.Context(), instance)
			if errs := planned.Value.Type().TestConformance(instance.Schema.Type()); len(errs) > 0 {
				t.Errorf("%s: %v", instance.Addr.Resource.Type, errs)
			}
			for _, unknownPath := range value.FindUnknownPaths(planned.Value, nil) {
				source := planned.AttributeSource(unknownPath)
				if slices.Contains([]provider.Kind{provider.Stored, provider.Default}, source.Kind) || planned.Assumptions&source.Assumptions != source.Assumptions {
					t.Errorf("%s%s is unknown, with %+v", instance.Addr.Resource.Type, unknownPath, source)
				}
			}
			instance.Prior = m.applied(planned.Value)
		}
	})
}

func BenchmarkPlan(b *testing.B) {
	r := request{resourceType: "aws_instance", config: `{ami = "a", instance_type = "t3.small", tags = {a = "b"}, root_block_device = [{volume_size = 9}]}`}
	p, instance := r.instance(b)
	applied := generator{Rand: rand.New(rand.NewPCG(1, 1))}.applied(p.Plan(b.Context(), instance).Value)
	for name, prior := range map[string]cty.Value{"create": cty.NilVal, "unchanged": applied} {
		b.Run(name, func(b *testing.B) {
			instance.Prior = prior
			for b.Loop() {
				p.Plan(b.Context(), instance)
			}
		})
	}
}
