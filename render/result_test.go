package render

import (
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/eval"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/service"
	"github.com/hclconsole/hclconsole/internal/value"
)

func newFailure() eval.Result {
	return eval.Result{Value: cty.DynamicVal, Diagnostics: []diag.Diagnostic{newDiagnostic(diag.Error, code.InvalidIndex, "No such element.")}}
}

func TestFormatResultComparesWithThePlan(t *testing.T) {
	for name, test := range map[string]struct {
		known    cty.Value
		planned  eval.Result
		expected string
	}{
		"equal":        {newList("a"), newResult(newList("a")), "not: in plan"},
		"other type":   {newList("a"), newResult(cty.TupleVal(newList("a").AsValueSlice())), "not: in plan"},
		"other secret": {newSecret(), newResult(cty.StringVal("other").Mark(value.Sensitive)), "not: in plan"},
		"other value":  {newList("a"), newResult(newList("b")), `# differs in plan, which gives ["b"]`},
		"other length": {newList("a"), newResult(newList("a", "b")), "# differs in plan: list(string) · known · length 2"},
		"unknown":      {cty.True, newResult(cty.UnknownVal(cty.Bool)), "# differs in plan: bool · unknown"},
		"error":        {cty.True, newFailure(), "# fails in plan: Invalid index at main.tf:3"},
	} {
		t.Run(name, func(t *testing.T) {
			test.planned.Validated = new(newResult(cty.DynamicVal))
			expectParts(t, Printer{}.FormatResult(newResult(test.known), &test.planned), test.expected)
		})
	}
}

func TestFormatCaveatsHintsAtProvidersOnce(t *testing.T) {
	printer := Printer{HasHintedProviders: new(false)}
	result := eval.Result{Overrides: []string{"var.a"}, Caveats: []string{"no schema"}, IsReducedByProviders: true}
	expectLines(t, printer.FormatCaveats(result), "# depends on your override of var.a", "# note: no schema (--providers settles it)")
	expectParts(t, printer.FormatCaveats(result), "no schema", "not: --providers")
}

func TestFormatViews(t *testing.T) {
	newSecretMap := func(key string) eval.Result {
		return newResult(cty.MapVal(attributes{key: cty.True}).Mark(value.Sensitive))
	}
	for name, test := range map[string]struct {
		known, planned eval.Result
		expected       []string
	}{
		"equal":        {newResult(cty.True), newResult(cty.True), []string{"# the same in every mode", "not: ~"}},
		"less known":   {newResult(cty.True), newResult(cty.UnknownVal(cty.Bool)), []string{"~ value", knownAfterApply, "not: !"}},
		"other value":  {newResult(newList("a")), newResult(newList("b")), []string{"~ [0]", "! [0] is known in both known and plan, with different values"}},
		"other length": {newResult(newList("a")), newResult(newList("a", "b")), []string{"~ [1]", "(absent)", "! it has length 1 in known, but 2 in plan"}},
		"error":        {newResult(cty.True), newFailure(), []string{"! it fails in plan but not in known: Invalid index at main.tf:3"}},
		"secret keys":  {newSecretMap("hunter2"), newSecretMap("hunter3"), []string{"(sensitive value)", "not: hunter"}},
	} {
		t.Run(name, func(t *testing.T) {
			views := []service.ModeResult{{Mode: evalmode.Known, Result: test.known}, {Mode: evalmode.Plan, Result: test.planned}}
			expectParts(t, Printer{}.FormatViews(views), test.expected...)
		})
	}
}

func TestFormatTraceKeepsFailingIterations(t *testing.T) {
	loop := eval.Step{Range: *findRange("local.list"), Value: cty.True}
	for index := range 10 {
		loop.Children = append(loop.Children, eval.Step{Label: "iteration", Value: cty.NumberIntVal(int64(index)), Repeated: true})
	}
	loop.Children[8].Error = "Invalid index"
	expectLines(t, newPrinter().FormatTrace([]eval.Step{loop}),
		"local.list = true  # bool · known  main.tf:3",
		"├─ iteration = 0  # number · known",
		"├─ iteration = 1  # number · known",
		"├─ iteration = 2  # number · known",
		"├─ iteration fails: Invalid index",
		"└─ … and 6 more (:all shows them)")
}

func TestFormatReferencesOmitsIntermediateUses(t *testing.T) {
	direct := []eval.Use{{User: "local.cidr", Range: *findRange("local.base")}}
	indirect := []eval.Use{{User: "local.middle", Via: "local.cidr"}, {User: "output.item", Range: *findRange("item"), Via: "local.middle", Final: true}}
	expectLines(t, newPrinter().FormatReferences("local.base", direct, indirect),
		"local.base is used in",
		"  main.tf:2  cidr = cidrsubnet(local.base, 8, 1)  (local.cidr)",
		"and in the end by",
		"  main.tf:3  output.item  (through local.middle)")
	expectLines(t, newPrinter().FormatReferences("local.base", nil, nil), "# nothing refers to local.base")
}
