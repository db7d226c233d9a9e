package provider

import (
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/value"
)

func TestOnlyTheBuiltInProviderImportsOffline(t *testing.T) {
	expected := cty.ObjectVal(map[string]cty.Value{"id": cty.StringVal("7"), "input": cty.NullVal(cty.DynamicPseudoType)})
	if got := Imported(builtIn(), withID(false), cty.NumberIntVal(7)); !got.RawEquals(expected) {
		t.Errorf("got %#v", got)
	}
	if got := Imported(addr.ParseProvider("null"), withID(false), cty.StringVal("7")); got != cty.NilVal {
		t.Errorf("the null provider gave %#v", got)
	}
	for _, id := range []cty.Value{cty.UnknownVal(cty.String), cty.NullVal(cty.String), cty.StringVal("7").Mark(value.Sensitive), cty.EmptyTupleVal} {
		if got := Imported(builtIn(), withID(false), id); got != cty.NilVal {
			t.Errorf("the id %#v gave %#v", id, got)
		}
	}
}
