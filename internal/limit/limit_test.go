package limit

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

func TestWrappedLimitErrorsAreFound(t *testing.T) {
	exceeded := Exceeded("elements", "there are %d", 7)
	failing := function.New(&function.Spec{Type: func([]cty.Value) (cty.Type, error) { return cty.NilType, exceeded }})
	_, fromCall := (&hclsyntax.FunctionCallExpr{Name: "f"}).Value(&hcl.EvalContext{Functions: map[string]function.Function{"f": failing}})
	for _, err := range []error{exceeded, fmt.Errorf("reading: %w", exceeded), hcl.Diagnostics{{}, exceeded.Diagnostic(hcl.Range{})}, fromCall} {
		if FindError(err) != exceeded {
			t.Errorf("no limit is found in %v", err)
		}
	}
	for _, err := range []error{nil, errors.New(exceeded.Error()), hcl.Diagnostics{{Summary: exceeded.Diagnostic(hcl.Range{}).Summary}}} {
		if FindError(err) != nil {
			t.Errorf("a limit is found in %v", err)
		}
	}
}

func TestCheckSize(t *testing.T) {
	grown := func(v cty.Value, steps, copies int) cty.Value {
		for range steps {
			v = cty.TupleVal([]cty.Value{v, v}[:copies])
		}
		return v
	}
	for name, c := range map[string]struct {
		v     cty.Value
		limit string
	}{
		"as deep as allowed":    {grown(cty.True, Nesting, 1), ""},
		"one deeper":            {grown(cty.True.Mark("m"), Nesting+1, 1), "nesting"},
		"four million elements": {grown(cty.True, 21, 2), ""},
		"doubled forty times":   {grown(cty.True, 40, 2), "elements"},
		"only the type is huge": {cty.UnknownVal(grown(cty.True, 40, 2).Type()), "elements"},
		"one string many times": {grown(cty.StringVal(strings.Repeat("x", 1<<20)), 9, 2), "string size"},
	} {
		got := ""
		if exceeded := CheckSize(c.v); exceeded != nil {
			got = exceeded.Name
		}
		if got != c.limit {
			t.Errorf("%s: the limit is %q, want %q", name, got, c.limit)
		}
	}
}

func TestMemoryShrinksWithTheAddressSpace(t *testing.T) {
	for _, c := range []struct{ bound, taken, want uint64 }{{16000, 1500, 1024}, {1880, 0, 200}, {1880, 1580, 100}, {1000, 1500, 32}} {
		if got := computeMemoryLimit(c.bound<<20, c.taken<<20) >> 20; got != c.want {
			t.Errorf("%d MB with %d taken allow %d, want %d", c.bound, c.taken, got, c.want)
		}
	}
}
