package state

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/schema"
	"github.com/hclconsole/hclconsole/internal/value"
)

// The files in testdata were written by the releases that they are named after.
// Those of 1.15.5 come from testdata/module: applied, then planned with -var round=2.
func readTestdata(tb testing.TB, name string) string {
	tb.Helper()
	src, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		tb.Fatal(err)
	}
	return string(src)
}

func parse(tb testing.TB, src string) *State {
	tb.Helper()
	s, err := Parse([]byte(src), "FILE")
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

func formatState(resources ...string) string {
	return fmt.Sprintf(`{"version": 4, "resources": [%s]}`, strings.Join(resources, ","))
}

// formatResource gives the resource x_thing.a with these instances.
func formatResource(instances ...string) string {
	return fmt.Sprintf(`{"mode": "managed", "type": "x_thing", "name": "a", "provider": "provider.x", "instances": [%s]}`, strings.Join(instances, ","))
}

func mustParseAddress(tb testing.TB, text string) addr.Instance {
	tb.Helper()
	instance, err := addr.ParseInstance(text)
	if err != nil {
		tb.Fatal(err)
	}
	return instance
}

func mustFindInstance(tb testing.TB, s *State, text string) *Instance {
	tb.Helper()
	at := mustParseAddress(tb, text)
	instance := s.Resource(at.Module, at.Resource).Instance(at.Key)
	if instance == nil {
		tb.Fatalf("the state lacks %s", text)
	}
	return instance
}

func findBundledBlock(tb testing.TB, provider addr.Provider, r addr.Resource) *schema.Block {
	tb.Helper()
	catalog, err := schema.Open(schema.Options{CacheDir: tb.TempDir()})
	if err != nil {
		tb.Fatal(err)
	}
	return catalog.Resource(provider, nil, r.Mode, r.Type).Block
}

// assertValue compares a value, with its types and marks, to an HCL expression.
func assertValue(t *testing.T, got cty.Value, expected string) {
	t.Helper()
	expr, diags := hclsyntax.ParseExpression([]byte(expected), "want", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	val, diags := expr.Value(&hcl.EvalContext{
		Variables: map[string]cty.Value{"unknown": cty.DynamicVal, "unknown_string": cty.UnknownVal(cty.String)},
		Functions: map[string]function.Function{
			"tolist":    newConversion(cty.List(cty.DynamicPseudoType)),
			"toset":     newConversion(cty.Set(cty.DynamicPseudoType)),
			"tomap":     newConversion(cty.Map(cty.DynamicPseudoType)),
			"tostring":  newConversion(cty.String),
			"strings":   newConversion(cty.List(cty.String)),
			"sensitive": newUnaryFunction(func(v cty.Value) (cty.Value, error) { return v.Mark(value.Sensitive), nil }),
		},
	})
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	if !got.RawEquals(val) {
		t.Errorf("got  %#v\nexpected %#v", got, val)
	}
}

// newUnaryFunction makes a function that leaves marks and unknowns where they are.
func newUnaryFunction(apply func(cty.Value) (cty.Value, error)) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Type: cty.DynamicPseudoType, AllowMarked: true, AllowUnknown: true, AllowNull: true, AllowDynamicType: true}},
		Type:   function.StaticReturnType(cty.DynamicPseudoType),
		Impl:   func(args []cty.Value, _ cty.Type) (cty.Value, error) { return apply(args[0]) },
	})
}

func newConversion(to cty.Type) function.Function {
	return newUnaryFunction(func(v cty.Value) (cty.Value, error) { return convert.Convert(v, to) })
}
