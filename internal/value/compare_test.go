package value_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/hclconsole/hclconsole/internal/value"
)

// parseOperand evaluates source, which may use the names unknown and secret and the functions tolist and toset. "" is cty.NilVal.
func parseOperand(t *testing.T, source string) cty.Value {
	t.Helper()
	if source == "" {
		return cty.NilVal
	}
	expr, diags := hclsyntax.ParseExpression([]byte(source), "", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	v, diags := expr.Value(&hcl.EvalContext{
		Variables: map[string]cty.Value{"unknown": cty.UnknownVal(cty.String), "secret": cty.StringVal("s").Mark(value.Sensitive)},
		Functions: map[string]function.Function{
			"tolist": stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)), "toset": stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),
		},
	})
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	return v
}

func TestComparisons(t *testing.T) {
	for _, test := range []struct {
		a, b            string
		strict, content value.Outcome
		isRawEqual      bool
	}{
		{`1`, `1`, value.Equal, value.Equal, true},
		{`1`, `"1"`, value.Different, value.Different, false},
		{`[secret]`, `["s"]`, value.Equal, value.Equal, true},
		{`["a"]`, `tolist(["a"])`, value.Different, value.Equal, false},
		{`[]`, `{}`, value.Different, value.Different, false},
		{`null`, `[]`, value.Different, value.Different, false},
		{`null`, `tolist(null)`, value.Equal, value.Equal, false},
		{`{a = 1}`, `{b = 1}`, value.Different, value.Different, false},
		{`unknown`, `unknown`, value.Undetermined, value.Undetermined, true},
		{`[1, unknown]`, `[1, "a"]`, value.Undetermined, value.Undetermined, false},
		{`[1, unknown]`, `[2, "a"]`, value.Different, value.Different, false},
		{`toset([unknown, "a"])`, `toset(["a"])`, value.Undetermined, value.Undetermined, false},
	} {
		for _, pair := range [][2]string{{test.a, test.b}, {test.b, test.a}} {
			a, b := parseOperand(t, pair[0]), parseOperand(t, pair[1])
			if actual := value.Compare(a, b); actual != test.strict {
				t.Errorf("Compare%v = %s, expected %s", pair, actual, test.strict)
			}
			if actual := value.CompareContent(a, b); actual != test.content {
				t.Errorf("CompareContent%v = %s, expected %s", pair, actual, test.content)
			}
			if actual := value.RawEqualsUnmarked(a, b); actual != test.isRawEqual {
				t.Errorf("RawEqualsUnmarked%v = %t", pair, actual)
			}
		}
	}
}

func TestDiff(t *testing.T) {
	for _, test := range []struct{ before, after, expected string }{
		{`{a = 1, b = 2}`, `{a = 3, c = 4}`, "~.a +.c -.b"},
		{`{a = null}`, `{a = [], b = {}}`, ""},
		{``, `1`, "+"},
		{`unknown`, `unknown`, ""},
		{`["a", "d"]`, `["a", "b", "c", "d"]`, "+[1] +[2]"},
		{`["a", "b", "c"]`, `["b", "c"]`, "-[0]"},
		{`["a", "b"]`, `["c", "d", "e"]`, "~"},
		{`[unknown]`, `[unknown, unknown]`, "~"},
		{`{s = toset([1, 2])}`, `{s = toset([2, 3])}`, "-.s +.s"},
		{`{a = "s"}`, `{a = secret}`, "~.a"},
	} {
		var edits []string
		for _, edit := range value.Diff(nil, parseOperand(t, test.before), parseOperand(t, test.after)) {
			symbol := "~"
			if edit.Before == cty.NilVal {
				symbol = "+"
			} else if edit.After == cty.NilVal {
				symbol = "-"
			}
			edits = append(edits, symbol+edit.Path.String())
		}
		if actual := strings.Join(edits, " "); actual != test.expected {
			t.Errorf("Diff(%s, %s) = %q, expected %q", test.before, test.after, actual, test.expected)
		}
	}
}

func TestFindMismatches(t *testing.T) {
	isUnmarked := func(a, b cty.Value) bool { return !a.IsMarked() && !b.IsMarked() }
	for _, test := range []struct {
		operands []string
		expected string
	}{
		{[]string{`{a = 1}`, `{a = 1}`, ``}, ""},
		{[]string{`{a = [1, 2], b = 1}`, `{a = [1, 3], c = 1}`}, "v.a[1][false false] v.b[false true] v.c[true false] "},
		{[]string{`["a"]`, `tolist(["a"])`}, "v[false false] "},
		{[]string{`[1]`, `[2]`, `unknown`}, "v[false false false] v[0][false false false] "},
		{[]string{`toset([1])`, `toset([2])`}, "v[false false] "},
		{[]string{`{(secret) = 1}`, `{(secret) = 2}`}, "v[false false] "},
	} {
		var values []cty.Value
		for _, source := range test.operands {
			values = append(values, parseOperand(t, source))
		}
		var actual strings.Builder
		for mismatch := range value.FindMismatches(values, isUnmarked) {
			fmt.Fprintf(&actual, "v%s%v ", mismatch.Path, mismatch.IsAbsent)
		}
		if actual.String() != test.expected {
			t.Errorf("FindMismatches%v = %q, expected %q", test.operands, actual.String(), test.expected)
		}
	}
}
