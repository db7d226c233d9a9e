package interp

import (
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/hclconsole/hclconsole/internal/lang/funcs"
)

// A count that is too high would reject an expression that is within the limit.
func TestCountAheadMatchesTheRealSteps(t *testing.T) {
	for _, text := range []string{
		`[for a in range(9) : [for b in range(a) : [for c in range(b) : [for d in range(c) : d]]]]`,
		`[for a in range(9) : [for b in range(9) : [for c in range(b) : [for d in range(a) : d]]]]`,
		`[for a in range(9) : [for b in range(a) : [for c in range(b) : [c, [for d in range(500) : d]]]]]`,
		`[for a in ["1", "22", "1", "333", "1", "22", "22"] : [for b in split("", a) : [for c in split("", a) : c]]]`,
		`[for a in [[1, 2, 3], [1, 2, 3], [1], [1]] : [for b in a : [for c in a : c]]]`,
		`[for a in range(9) : [for a in range(9 - a) : [for c in range(a) : [for d in range(c) : d]]]]`,
	} {
		expr, diags := hclsyntax.ParseExpression([]byte(text), "test", hcl.InitialPos)
		if diags.HasErrors() {
			t.Fatal(diags)
		}
		steps := func(b *budget) int {
			m := NewMachine(t.Context(), Options{})
			if result := m.run(m.compile(expr, nil), &frame{scope: testScope{funcs.New(funcs.Options{})}, budget: b}); result.Diags.HasErrors() {
				t.Fatal(result.Diags)
			}
			return b.steps
		}
		if counted, taken := steps(&budget{counting: true, counted: map[loopRun]int{}}), steps(&budget{}); counted != taken || taken == 0 {
			t.Errorf("%s takes %d steps, but %d were counted", text, taken, counted)
		}
	}
}
