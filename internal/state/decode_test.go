package state

import (
	"fmt"
	"slices"
	"testing"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"pgregory.net/rapid"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/schema"
)

// newBlock gives a block whose only attribute is a.
func newBlock(ty cty.Type) *schema.Block {
	if ty == cty.NilType {
		return nil
	}
	return &schema.Block{Attributes: map[string]*schema.Attribute{"a": {Type: ty}}}
}

func decodeA(t *testing.T, ty cty.Type, value, sensitivePaths string) cty.Value {
	t.Helper()
	s := parse(t, formatState(formatResource(fmt.Sprintf(`{"attributes": {"a": %s}, "sensitive_attributes": [%s]}`, value, sensitivePaths))))
	v, err := s.Sample(addr.Managed, "x_thing").Value(newBlock(ty))
	if err != nil {
		t.Fatal(err)
	}
	return v.GetAttr("a")
}

func TestTypeInferenceForNonconformingValues(t *testing.T) {
	rule := cty.Object(map[string]cty.Type{"name": cty.String})
	for _, c := range []struct {
		ty             cty.Type
		json, expected string
	}{
		{cty.String, `80`, `80`},
		{cty.String, `["a"]`, `tolist(["a"])`},
		{cty.List(cty.String), `{"k": "v"}`, `tomap({k = "v"})`},
		{cty.List(cty.String), `["a", 1]`, `["a", 1]`},
		{cty.Map(cty.String), `{"a": "x", "b": [1]}`, `{a = "x", b = tolist([1])}`},
		{cty.Tuple([]cty.Type{cty.String}), `["a", "b"]`, `tolist(["a", "b"])`},
		{rule, `[{"name": "a"}]`, `tolist([{name = "a"}])`},
		{cty.List(rule), `[{"old": 1}]`, `tolist([{name = tostring(null), old = 1}])`},
		{cty.Set(rule), `[{"name": "a", "old": null, "ids": []}, {"name": "b", "old": "x", "ids": ["i"]}]`,
			`toset([{name = "a", old = tostring(null), ids = strings([])}, {name = "b", old = "x", ids = tolist(["i"])}])`},
		{cty.Set(rule), `[{"name": "a", "old": 1}, {"name": "b"}]`, `[{name = "a", old = 1}, {name = "b"}]`},
		{cty.DynamicPseudoType, `{"type": ["set", "string"], "value": ["a"]}`, `toset(["a"])`},
		{cty.DynamicPseudoType, `{"k": ["a"]}`, `{k = ["a"]}`},
		{cty.Map(cty.String), `{"type": "string", "value": "x"}`, `tomap({type = "string", value = "x"})`},

		{cty.NilType, `null`, `null`},
		{cty.NilType, `[]`, `tolist([])`},
		{cty.NilType, `["a", null]`, `tolist(["a", null])`},
		{cty.NilType, `["a", 1]`, `["a", 1]`},
		{cty.NilType, `{"a": "x", "b": null}`, `tomap({a = "x", b = null})`},
		{cty.NilType, `{"a": "x", "b": 1}`, `{a = "x", b = 1}`},
		{cty.NilType, `{"a": {"b": "x"}}`, `{a = {b = "x"}}`},
		{cty.NilType, `{"value": "x", "type": "string"}`, `"x"`},
		{cty.NilType, `{"value": "x", "type": "TXT"}`, `tomap({type = "TXT", value = "x"})`},
		{cty.NilType, `[{"type": "string", "value": "x"}]`, `tolist([{type = "string", value = "x"}])`},
		{cty.NilType, `[{"value": ["x"], "type": ["set", "string"]}]`, `tolist([toset(["x"])])`},
		{cty.NilType, `12345678901234567890123.5`, `12345678901234567890123.5`},
	} {
		t.Run(c.json, func(t *testing.T) { assertValue(t, decodeA(t, c.ty, c.json, ""), c.expected) })
	}
}

func TestSensitivePaths(t *testing.T) {
	path := func(key string) string {
		return `[{"type": "get_attr", "value": "a"}, {"type": "index", "value": {"value": ` + key + `}}]`
	}
	for _, c := range []struct {
		ty                    cty.Type
		json, paths, expected string
	}{
		{cty.List(cty.String), `["x", "y"]`, path(`1`), `tolist(["x", sensitive("y")])`},
		{cty.Map(cty.String), `{"1": "x", "k": "y"}`, path(`"1"`) + "," + path(`"absent"`), `tomap({"1" = sensitive("x"), k = "y"})`},
		{cty.Map(cty.String), `{"e\u0301": "x"}`, path(`"e\u0301"`), `tomap({"é" = sensitive("x")})`},
		{cty.Set(cty.String), `["x", "y"]`, path(`"y"`), `sensitive(toset(["x", "y"]))`},
		{cty.NilType, `["x", "y"]`, path(`"y"`), `sensitive(tolist(["x", "y"]))`},
		{cty.NilType, `[{"k": 1}]`, path(`{"k": 1}`), `sensitive(tolist([{k = 1}]))`},
		{cty.List(cty.String), `["x"]`, `[{"type": "get_attr", "value": "a"}],` + path(`0`), `sensitive(tolist(["x"]))`},
	} {
		t.Run(c.json, func(t *testing.T) {
			assertValue(t, decodeA(t, c.ty, c.json, c.paths), c.expected)
		})
	}
}

func TestListAbsentAttributes(t *testing.T) {
	instance := parse(t, formatState(formatResource(`{"attributes": {"a": null, "extra": 1}}`))).Sample(addr.Managed, "x_thing")
	block := newBlock(cty.String)
	block.Attributes["new"] = &schema.Attribute{Type: cty.String}
	block.Blocks = map[string]*schema.NestedBlock{"inner": {Block: &schema.Block{}}}
	if got := instance.ListAbsentAttributes(block); !slices.Equal(got, []string{"inner", "new"}) || instance.ListAbsentAttributes(nil) != nil {
		t.Errorf("got %q", got)
	}
	v, _ := instance.Value(block)
	assertValue(t, v.GetAttr("new"), `tostring(null)`)
	assertValue(t, v.GetAttr("extra"), `1`)
}

func randomType(t *rapid.T, depth int) cty.Type {
	kind := rapid.IntRange(0, 2+5*min(depth, 1)).Draw(t, "kind")
	if kind < 3 {
		return []cty.Type{cty.String, cty.Number, cty.Bool}[kind]
	}
	a, b := randomType(t, depth-1), randomType(t, depth-1)
	return []cty.Type{cty.List(a), cty.Set(a), cty.Map(a), cty.Tuple([]cty.Type{a, b}), cty.Object(map[string]cty.Type{"type": a, "value": b})}[kind-3]
}

func randomValue(t *rapid.T, ty cty.Type) cty.Value {
	size := rapid.IntRange(-1, 3).Draw(t, "size")
	switch {
	case size < 0:
		return cty.NullVal(ty)
	case ty == cty.String:
		return cty.StringVal(rapid.OneOf(rapid.String(), rapid.Just("string")).Draw(t, "string"))
	case ty == cty.Number:
		return cty.NumberFloatVal(rapid.Float64Range(-1e20, 1e20).Draw(t, "number"))
	case ty == cty.Bool:
		return cty.BoolVal(size > 1)
	case ty.IsTupleType():
		return cty.TupleVal([]cty.Value{randomValue(t, ty.TupleElementType(0)), randomValue(t, ty.TupleElementType(1))})
	case ty.IsObjectType():
		return cty.ObjectVal(map[string]cty.Value{"type": randomValue(t, ty.AttributeType("type")), "value": randomValue(t, ty.AttributeType("value"))})
	}
	values, members := make([]cty.Value, size), make(map[string]cty.Value)
	for i := range values {
		values[i] = randomValue(t, ty.ElementType())
		members[rapid.String().Draw(t, "key")] = values[i]
	}
	switch {
	case ty.IsListType():
		return buildList(values, ty.ElementType())
	case ty.IsSetType():
		return buildSet(values, ty.ElementType())
	}
	return buildMap(members, ty.ElementType())
}

func TestDecodingAgreesWithCty(outer *testing.T) {
	rapid.Check(outer, func(t *rapid.T) {
		value := randomValue(t, randomType(t, 3))
		ty := rapid.SampledFrom([]cty.Type{value.Type(), cty.DynamicPseudoType}).Draw(t, "schema")
		src, err := ctyjson.Marshal(value, ty)
		if err != nil {
			t.Fatal(err)
		}
		expected, err := ctyjson.Unmarshal(src, ty)
		if got := decodeA(outer, ty, string(src), ""); err != nil || !got.RawEquals(expected) {
			t.Fatalf("%s: got %#v, expected %#v (%v)", src, got, expected, err)
		}
	})
}

func TestPlainModulesAgreeWithHCL(t *testing.T) {
	step := rapid.StringMatching(`module\.[a1_-]{1,2}(\[([0-9]{1,2}|-1|"[a.\] $%{\\"é]{0,3}")\]?)?`)
	rapid.Check(t, func(t *rapid.T) {
		text := step.Draw(t, "first") + rapid.SampledFrom([]string{"", ".", "." + step.Draw(t, "second")}).Draw(t, "rest")
		got, plain := parsePlainModule(text)
		if expected, err := addr.ParseInstance(text); plain && (err != nil || !slices.Equal(got, expected.Module)) {
			t.Fatalf("%s: got %v, expected %v (%v)", text, got, expected, err)
		}
	})
}

func TestProviderAddresses(t *testing.T) {
	for text, expected := range map[string]string{
		`provider.aws`:                                            "hashicorp/aws",
		`module.provider.provider.aws.east`:                       "hashicorp/aws",
		`provider.terraform`:                                      "builtin/terraform",
		`provider["example.com/-/aws"].east`:                      "hashicorp/aws",
		`module.a.provider["example.com/DataDog/datadog"].x["k"]`: "datadog/datadog",
	} {
		if got := parseProvider(text).String(); got != expected {
			t.Errorf("%s: got %s", text, got)
		}
	}
}
