package interp

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/lang/funcs"
	"github.com/hclconsole/hclconsole/internal/provenance"
	"github.com/hclconsole/hclconsole/internal/value"
)

// testScope has the functions, an unknown string for each name that starts with u, and a sensitive one for any other.
type testScope struct{ functions *funcs.Table }

func (testScope) Resolve(traversal hcl.Traversal) Resolved {
	source := &provenance.Source{Address: traversal.RootName(), UnknownKind: provenance.Apply}
	val := cty.UnknownVal(cty.String)
	if !strings.HasPrefix(source.Address, "u") {
		source.UnknownKind, source.Mark, val = 0, value.Sensitive, cty.StringVal("a").Mark(value.Sensitive)
	}
	return Resolved{Value: val, Rest: traversal[1:], Origin: source}
}

func (testScope) Absent(cty.Value, provenance.Origin, string, hcl.Range) (Resolved, bool) {
	return Resolved{}, false
}

func (s testScope) Function(name string, at hcl.Range) Callee {
	if fn, ok := s.functions.Lookup(name); ok {
		return Callee{Function: fn}
	}
	return Callee{Error: code.Error(code.CallToUnknownFunction, &at, "")}
}

func evaluateRecorded(t *testing.T, text string) Result {
	t.Helper()
	expr, diags := hclsyntax.ParseExpression([]byte(text), "test", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	return NewMachine(t.Context(), Options{}).Eval(Request{Expr: expr, Scope: testScope{funcs.New(funcs.Options{})}, Record: true})
}

// formatLeaves formats each leaf as a name or the literal's text, with the prefix ? for a choice, - for an overridden source and ! for a note.
func formatLeaves(text string, graph *provenance.Graph) string {
	var words []string
	causes, notes := graph.Leaves()
	for _, c := range causes {
		name := c.Address
		if name == "" {
			name = string(c.Range.SliceBytes([]byte(text)))
		}
		if c.Role != provenance.OtherKey {
			words = append(words, map[provenance.Role]string{provenance.Choice: "?", provenance.Overridden: "-"}[c.Role]+name)
		}
	}
	for _, r := range notes {
		if r.Role != provenance.OtherKey {
			words = append(words, "!"+string(r.Code))
		}
	}
	slices.Sort(words)
	return strings.Join(slices.Compact(words), " ")
}

func TestWalkForValues(t *testing.T) {
	for text, expected := range map[string]string{
		`{ a = 1, b = 2 }.b`: `2`,
		`[1, 2, 3][0 + 1]`:   `2 ?0 ?1`,
		`true ? 1 : 2`:       `1 ?true`,
		`true ? 1 : "x"`:     `!value-converted 1 ?true`,
		`merge({ a = 1, b = 2 }, { a = 3 }, { c = 4 }).a`:         `-1 3`,
		`merge([{ a = 1 }, { a = 2 }]...).a`:                      `-1 2`,
		`{ a = 1, a = 2 }.a`:                                      `-1 2`,
		`[for x in [1, 2, 3] : x * 10 if x != 1][0]`:              `!compared 10 2 ?1 ?2 ?[0]`,
		`{ for k, v in { a = 1, b = 2 } : k => v }.b`:             `2`,
		`[for k, v in { a = 1, b = 2 } : k][1]`:                   `?[1] b`,
		`{ for x in toset([7, 5]) : "k${x}" => x }.k7`:            `7 ?7 ?k`,
		`[for x in [1] : x if x > 5]`:                             `!compared !filter-dropped-all ?1 ?5 [for x in [1] : x if x > 5]`,
		`[{ a = 1, b = 2 }, { a = 3, b = 4 }][*].a`:               `1 3`,
		`flatten([[1], [], [2, [3]]])[2]`:                         `3 ?[2]`,
		`zipmap(["a", "b"], [1, 2]).b`:                            `2 ?"b"`,
		`lookup({ a = 1 }, "b", 2)`:                               `!fallback-used 2 ?"b"`,
		`lookup({ a = null }, "a", 2)`:                            `!null-is-a-value ?"a" null`,
		`coalesce("", "b", "c")`:                                  `"b" ?""`,
		`try({ a = 1 }.b, 2, 3)`:                                  `!error-swallowed -{ a = 1 }.b 2`,
		`length([1, 2])`:                                          `[1, 2]`,
		`true && 1 == 2 && false`:                                 `!compared 1 2`,
		`alltrue([true, false])`:                                  `false`,
		`toset([2, 1])`:                                           `!order-lost 1 2`,
		`jsondecode("{\"a\": ${1}, \"b\": ${2}, \"c\": ${3}}").b`: `, \"b\":  , \"c\":  2`,
		`secret == "a" ? 1 : 2`:                                   `"a" 1 2 secret`,
		`{ a = 1, b = 2 }[secret]`:                                `1 2 ?secret`,
	} {
		if got := formatLeaves(text, evaluateRecorded(t, text).Step.Explain(provenance.Query{Goal: provenance.Values})); got != expected {
			t.Errorf("%s\n     got %s\nexpected %s", text, got, expected)
		}
	}
}

func TestWalkForUnknownsAndSecrets(t *testing.T) {
	for _, test := range []struct {
		goal           provenance.Goal
		text, expected string
	}{
		{provenance.Unknowns, `{ a = u1, b = u2 }.b`, "u2"},
		{provenance.Unknowns, `u1 == "" ? u2 : u3`, "u1"},
		{provenance.Unknowns, `merge({ a = u1 }, { a = u2 })`, "u2"},
		{provenance.Unknowns, `[for x in [u1, u2] : u3 if x != ""]`, "u1 u2"},
		{provenance.Secrets, `{ a = s1, b = s2 }.b`, "s2"},
		{provenance.Secrets, `jsonencode([s1, 1])`, "!sensitivity-spread s1"},
		{provenance.Secrets, `[sensitive(1), s1][0]`, "sensitive()"},
		{provenance.Secrets, `nonsensitive(s1)`, ""},
	} {
		if got := formatLeaves(test.text, evaluateRecorded(t, test.text).Step.Explain(provenance.Query{Goal: test.goal})); got != test.expected {
			t.Errorf("%s: got %q, expected %q", test.text, got, test.expected)
		}
	}
}

func TestFailuresHaveTheirContext(t *testing.T) {
	for text, expected := range map[string]string{
		`[for k, v in { a = { n = 1 }, b = {} } : v.n]`: `k v: It has no keys.`,
		`{ east = 1, west = 2 }["wset"]`:                `: Its keys are "east", "west". Did you mean "west"?`,
		`{ for x in ["a", "b", "a"] : x => 1 }`:         `x: The elements [0] and [2] of the collection share it.`,
		`true ? { a = [1] } : { a = "x" }`:              `: The types differ at .a: the true result has a tuple of length 1, and the false result a string.`,
		`sensitive({ hidden = 1 }).other`:               `: `,
	} {
		result := evaluateRecorded(t, text)
		failure := result.Step.Failure(result.Diags[0])
		var names []string
		for _, binding := range failure.Bindings {
			names = append(names, binding.Name)
		}
		if got := fmt.Sprintf("%s: %s", strings.Join(names, " "), failure.Hint); got != expected {
			t.Errorf("%s\n     got %s\nexpected %s", text, got, expected)
		}
	}
}

func TestShapeLossSelectsTheSuggestion(t *testing.T) {
	for text, expected := range map[string]string{
		`try([u], [])`:    "Keep try() away",
		`toset([u, "a"])`: "Use a map",
		`{ (u) = 1 }`:     "Use a map",
		`compact([u])`:    "Make this decision",
	} {
		causes := evaluateRecorded(t, text).Step.Explain(provenance.Query{}).UnknownCauses()
		if len(causes) != 1 || !strings.HasPrefix(causes[0].Suggestion, expected) {
			t.Errorf("%s: got %+v, expected the suggestion %q", text, causes, expected)
		}
	}
}

func TestMayReadFilesFindsOnlyCalls(t *testing.T) {
	for template, expected := range map[string]bool{
		`${file("a")}`:                                      true,
		`${core::filemd5 /* b */ ("a")}`:                    true,
		`%{ for x in xs }${templatefile(x, {})}%{ endfor }`: true,
		`${templatestring(a, {})}`:                          true,
		`${`:                                                true,
		`open the file (${upper(name)})`:                    false,
	} {
		if actual := mayReadFiles(template); actual != expected {
			t.Errorf("mayReadFiles(%q) = %t, expected %t", template, actual, expected)
		}
	}
}

func TestExplainFalseConditionFindsTheElement(t *testing.T) {
	failure := evaluateRecorded(t, `true && alltrue([for n in [3, -1, -2] : n > 0])`).Step.ExplainFalseCondition()
	if len(failure.Bindings) != 1 || len(failure.Operands) != 1 || !failure.Operands[0].Value.RawEquals(cty.NumberIntVal(-1)) {
		t.Errorf("got %#v", failure)
	}
}

// FuzzDocuments explains each part of what the decoders accept, and the position at which they fail.
func FuzzDocuments(f *testing.F) {
	for _, seed := range []string{
		"", "a: &x {on: 1.10}\r\nb:\n  <<: *x\n  é: |\n    text\n", "- [1, {? a : b}]\n- ~", `{"a": ["\/", {}], "a": 1e3}`,
		"a,b\n1,2\n\n\"3\n\",4", "a: [1\nb", "{\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			t.Skip()
		}
		for _, decoder := range []string{"yamldecode", "jsondecode", "csvdecode"} {
			expr := &hclsyntax.FunctionCallExpr{Name: decoder, Args: []hclsyntax.Expression{&hclsyntax.LiteralValueExpr{
				Val: cty.StringVal(text), SrcRange: hcl.Range{End: hcl.Pos{Line: 1 + strings.Count(text, "\n")}},
			}}}
			result := NewMachine(t.Context(), Options{}).Eval(Request{Expr: expr, Scope: testScope{funcs.New(funcs.Options{})}, Record: true})
			paths := []value.Path{nil}
			for key := range value.Children(result.Value) {
				paths = append(paths, value.Path{key})
			}
			for _, path := range paths {
				if result.Step != nil && len(result.Step.Explain(provenance.Query{Goal: provenance.Values, Path: path}).Causes()) == 0 {
					t.Errorf("%s(%q)%s has no origin", decoder, text, path)
				}
			}
		}
	})
}
