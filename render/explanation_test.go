package render

import (
	"fmt"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/eval"
	"github.com/hclconsole/hclconsole/internal/provenance"
	"github.com/hclconsole/hclconsole/internal/service"
	"github.com/hclconsole/hclconsole/internal/value"
)

// newUnknownCauses returns causes that differ only in their instance key.
func newUnknownCauses(count int) []provenance.UnknownCause {
	causes := make([]provenance.UnknownCause, count)
	for index := range causes {
		causes[index] = provenance.UnknownCause{
			Address: fmt.Sprintf("a.b[%d].id", index), Kind: provenance.Apply, Reason: "it is computed", Suggestion: "Use other keys.", Range: findRange("base"),
			Steps: []provenance.Step{{Kind: provenance.CallStep, Label: "toset()", Range: *findRange("cidr"), Loss: "keys are unknown"}},
		}
	}
	return causes
}

func newGraph(source provenance.Source) *provenance.Graph {
	return source.Explain(provenance.Query{Goal: provenance.Values})
}

func TestFormatProvenance(t *testing.T) {
	literal := newGraph(provenance.Source{SourceKind: provenance.Literal, Range: findRange(`"10.0.0.0/16"`)})
	password := newGraph(provenance.Source{SourceKind: provenance.Default, Range: findRange(`"hunter2"`), Address: "var.password"})
	flag := newGraph(provenance.Source{SourceKind: provenance.Flag, Address: "var.m", Path: value.Path{value.Name("key")}, Reason: "--var", Value: cty.True})
	note := provenance.Note{Code: code.FallbackUsed, Range: *findRange("local.list"), Text: "%s is used", Values: []cty.Value{cty.StringVal("x")}}.Graph()
	call := provenance.Step{Kind: provenance.CallStep, Label: "cidrsubnet()", Range: *findRange("cidrsubnet")}
	baseRow, cidrRow := `  main.tf:1  base = "10.0.0.0/16"`, "  main.tf:2  cidr = cidrsubnet(local.base, 8, 1)"
	for name, test := range map[string]struct {
		graph    *provenance.Graph
		expected []string
	}{
		"call":          {literal.Through(call), []string{"from", baseRow, "via", cidrRow}},
		"named step":    {literal.Through(provenance.Step{Label: "local.cidr", Range: call.Range}), []string{"from", baseRow + "  (local.cidr)"}},
		"choice":        {literal.As(provenance.Choice), []string{"It is chosen by", baseRow}},
		"overridden":    {literal.As(provenance.Overridden), []string{"It wins over", baseRow}},
		"flag":          {flag, []string{"from", "  --var  var.m.key = true"}},
		"redacted key":  {flag.Redact(), []string{"from", "  --var  var.m = (redacted)"}},
		"redacted line": {password.Through(call).Redact(), []string{"from", "  main.tf:4  (redacted)  (the default of var.password)"}},
		"note":          {note, []string{"! main.tf:3  local.list", `    "x" is used`}},
		"redacted note": {note.Redact(), []string{"! main.tf:3", "    " + code.FallbackUsed.Title() + ", inside a redacted value"}},
	} {
		t.Run(name, func(t *testing.T) {
			expectLines(t, newPrinter().newExplainer().formatProvenance("from", test.graph.Report()), test.expected...)
		})
	}
}

func TestFormatExplanation(t *testing.T) {
	known, unknown := newResult(cty.True), newResult(cty.UnknownVal(cty.Bool))
	report := newGraph(provenance.Source{SourceKind: provenance.Literal, Range: findRange("base")}).Report()
	reads := []eval.Instance{{Addr: parseAddress(t, "data.a.b"), Action: eval.ReadAtApply, Deferral: &provenance.UnknownCause{Reason: "it waits"}}}
	for name, test := range map[string]struct {
		explanation service.Explanation
		expected    []string
	}{
		"no origin": {service.Explanation{Result: known, Explained: known}, []string{"x is true.\n"}},
		"known":     {service.Explanation{Result: known, Explained: known, Provenance: report}, []string{"true comes from\n  main.tf:1", "not: x is"}},
		"error": {
			service.Explanation{Result: newFailure(), Explained: newFailure(), Provenance: report}, []string{"x fails:", "Invalid index", "What goes into it"},
		},
		"unknown": {
			service.Explanation{Result: unknown, Explained: unknown, Causes: newUnknownCauses(1), Provenance: report},
			[]string{"x is bool · unknown.", "a.b[0].id (apply)", "It is computed.", "via toset()  main.tf:2", "Suggestion: Use other keys.", "not: comes from"},
		},
		"deferred read": {
			service.Explanation{Result: known, Explained: unknown, InPlan: true, Reads: reads}, []string{"In plan it is bool · unknown.", "data.a.b: it waits"},
		},
		"same in plan": {service.Explanation{Result: known, Explained: known, InPlan: true, Planned: report}, []string{"In plan it is the same"}},
		"other secret in plan": {
			service.Explanation{Result: newResult(newSecret()), Explained: newResult(cty.StringVal("other").Mark(value.Sensitive)), InPlan: true, Planned: report},
			[]string{"In plan it is (sensitive value), which comes from", "not: the same"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			expectParts(t, newPrinter().FormatExplanation("x", test.explanation), test.expected...)
		})
	}
}
