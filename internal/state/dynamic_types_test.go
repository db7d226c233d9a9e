package state

import (
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/schema"
	"github.com/hclconsole/hclconsole/internal/value"
)

func TestRestoreTypes(t *testing.T) {
	a, b := cty.StringVal("a"), cty.StringVal("b")
	tuple := func(elements ...cty.Value) cty.Value { return cty.TupleVal(elements) }
	stringList, stringSet := cty.ListVal([]cty.Value{a}), cty.SetVal([]cty.Value{a, b})
	stringMap := cty.MapVal(map[string]cty.Value{"key": a})
	block := &schema.Block{Attributes: map[string]*schema.Attribute{
		"input":  {Type: cty.DynamicPseudoType, Optional: true},
		"output": {Type: cty.DynamicPseudoType, Computed: true},
	}}
	for _, c := range []struct {
		name               string
		stored, configured cty.Value
		expected           string
	}{
		{"list", tuple(a), stringList, `tolist(["a"])`},
		{"list with other elements", tuple(b, b), stringList, `tolist(["b", "b"])`},
		{"empty list", tuple(), stringList, `strings([])`},
		{"set", tuple(a, b), stringSet, `toset(["a", "b"])`},
		{"array that is not in set order", tuple(b, a), stringSet, `["b", "a"]`},
		{"array with duplicates", tuple(a, a), stringSet, `["a", "a"]`},
		{"map", cty.ObjectVal(map[string]cty.Value{"key": a}), stringMap, `tomap({key = "a"})`},
		{"number is not converted to a string", tuple(cty.MustParseNumberVal("1")), stringList, `[1]`},
		{"extra attribute", cty.ObjectVal(map[string]cty.Value{"key": a}), cty.EmptyObjectVal, `{key = "a"}`},
		{"null", cty.NullVal(cty.DynamicPseudoType), a, `tostring(null)`},
		{"unknown element", tuple(a, cty.DynamicVal), stringList, `tolist(["a", unknown_string])`},
		{"sensitive element", tuple(a.Mark(value.Sensitive)), stringList, `tolist([sensitive("a")])`},
	} {
		t.Run(c.name, func(t *testing.T) {
			stored := cty.ObjectVal(map[string]cty.Value{"input": c.stored, "output": c.stored})
			restored := RestoreTypes(stored, cty.ObjectVal(map[string]cty.Value{"input": c.configured}), block)
			assertValue(t, restored.GetAttr("input"), c.expected)
			if !c.stored.IsNull() {
				assertValue(t, restored.GetAttr("output"), c.expected)
			}
		})
	}
}

func TestRestoreTypesInNestedBlock(t *testing.T) {
	nested := &schema.Block{Attributes: map[string]*schema.Attribute{"body": {Type: cty.DynamicPseudoType, Optional: true}}}
	block := &schema.Block{Blocks: map[string]*schema.NestedBlock{"request": {Nesting: schema.Single, Block: nested}}}
	wrap := func(body cty.Value) cty.Value {
		return cty.ObjectVal(map[string]cty.Value{"request": cty.ObjectVal(map[string]cty.Value{"body": body})})
	}
	elements := []cty.Value{cty.StringVal("a")}
	assertValue(t, RestoreTypes(wrap(cty.TupleVal(elements)), wrap(cty.ListVal(elements)), block), `{request = {body = tolist(["a"])}}`)
}
