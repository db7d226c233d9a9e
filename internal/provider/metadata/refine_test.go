package metadata

import (
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func TestUnsetFollowsTheArgumentsThatItVariesWith(t *testing.T) {
	text, sixty := cty.StringVal, cty.NumberIntVal(60)
	a := &Attribute{WhenUnset: Default, Default: sixty, VariesWith: []string{"kind", "name", "port"}, Cases: []Case{
		{Argument: "kind", Value: text("application"), WhenUnset: Default, Default: sixty},
		{Argument: "kind", Value: text("gateway"), WhenUnset: Default, Default: cty.Zero},
		{Argument: "port", WhenUnset: Null},
	}}
	type arguments = map[string]cty.Value
	for _, c := range []struct {
		config   arguments
		expected WhenUnset
		fallback cty.Value
	}{
		{arguments{"kind": cty.NullVal(cty.String), "port": cty.EmptyTupleVal, "other": cty.True}, Default, sixty},
		{arguments{"kind": text("application")}, Default, sixty},
		{arguments{"kind": text("gateway").Mark("secret")}, Default, cty.Zero},
		{arguments{"kind": text("network")}, Derived, cty.NilVal},
		{arguments{"kind": cty.UnknownVal(cty.String)}, Derived, cty.NilVal},
		{arguments{"name": text("a")}, Derived, cty.NilVal},
		{arguments{"port": cty.DynamicVal, "kind": text("application")}, Null, cty.NilVal},
		{arguments{"port": sixty, "kind": text("gateway")}, Derived, cty.NilVal},
	} {
		got, fallback := a.ResolveUnset(cty.ObjectVal(c.config).Mark("secret"), cty.DynamicVal)
		if got != c.expected || got == Default && !fallback.RawEquals(c.fallback) {
			t.Errorf("%#v: got %d, %#v", c.config, got, fallback)
		}
	}
}

func TestDerivedHasADefaultWhileItsSourcesAreUnset(t *testing.T) {
	a := &Attribute{WhenUnset: Derived, Default: cty.True, VariesWith: []string{"labels"}, VariesWithSettings: []string{"policy"}}
	sets := func(name string) cty.Value { return cty.ObjectVal(map[string]cty.Value{name: cty.StringVal("a")}) }
	for _, c := range []struct {
		config, settings cty.Value
		expected         WhenUnset
	}{
		{sets("policy"), sets("labels"), Default},
		{sets("labels"), cty.EmptyObjectVal, Derived},
		{cty.EmptyObjectVal, sets("policy"), Derived},
		{cty.EmptyObjectVal, cty.DynamicVal, Derived},
	} {
		if got, _ := a.ResolveUnset(c.config, c.settings); got != c.expected {
			t.Errorf("%#v under %#v: got %d", c.config, c.settings, got)
		}
	}
}

func TestOnChangeDependsOnDirection(t *testing.T) {
	a, b, one, two := cty.StringVal("a"), cty.StringVal("b"), cty.NumberIntVal(1), cty.NumberIntVal(2)
	block, noBlocks := cty.ListVal([]cty.Value{cty.EmptyObjectVal}), cty.ListValEmpty(cty.EmptyObject)
	enumeration, size := &Attribute{ReplacesFor: []Transition{{a, b}}}, &Attribute{ReplacesOnDecrease: true}
	for _, c := range []struct {
		attribute *Attribute
		from, to  cty.Value
		expected  OnChange
	}{
		{enumeration, a, b.Mark("secret"), Replaces},
		{enumeration, b, a, Updates},
		{size, two, one, Replaces},
		{size, one, two, Updates},
		{size, two, cty.UnknownVal(cty.Number), Updates},
		{size, two, cty.NullVal(cty.Number), Updates},
		{size, block, noBlocks, Replaces},
		{size, noBlocks, block, Updates},
		{size, cty.EmptyObjectVal, cty.NullVal(cty.EmptyObject), Replaces},
		{&Attribute{OnChange: Untested}, a, b, Untested},
	} {
		if got := c.attribute.ResolveChange(c.from, c.to); got != c.expected {
			t.Errorf("%#v to %#v: got %d", c.from, c.to, got)
		}
	}
}
