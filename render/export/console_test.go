package export

import (
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/eval"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/provenance"
	"github.com/hclconsole/hclconsole/internal/service"
	"github.com/hclconsole/hclconsole/internal/value"
	"github.com/hclconsole/hclconsole/render"
)

func TestRecordOfValue(t *testing.T) {
	for name, test := range map[string]struct {
		value    cty.Value
		reveal   bool
		expected fields
	}{
		"large number": {cty.MustParseNumberVal("12345678901234567890"), false, fields{"value": "12345678901234567890", "length": "null", "known": `"known"`}},
		"infinity":     {cty.PositiveInfinity, false, fields{"value": `"+Inf"`}},
		"partly known": {
			cty.TupleVal([]cty.Value{cty.True, cty.DynamicVal}), false, fields{"value": "[true,null]", "unknown_paths": "[[1]]", "known": `"partial"`, "length": "2"},
		},
		"secret part": {cty.ObjectVal(attributes{"a": newSecret()}), false, fields{"value": `{"a":null}`, "sensitive_paths": `[["a"]]`}},
		"revealed":    {cty.ObjectVal(attributes{"a": newSecret()}), true, fields{"value": `{"a":"hunter2"}`, "sensitive_paths": `[["a"]]`}},
		"secret keys": {
			cty.ObjectVal(attributes{"hunter2": cty.DynamicVal}).Mark(value.Ephemeral), false,
			fields{"value": "null", "type": `"object"`, "length": "null", "unknown_paths": "[[]]", "sensitive_paths": "[[]]"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			expectFields(t, EncodeJSON(NewRecord(render.Printer{Reveal: test.reveal}, "x", evalmode.Plan, eval.Result{Value: test.value})), test.expected)
		})
	}
}

func TestRecordOfErrorRedactsOperandsOfARedactedFile(t *testing.T) {
	failure := newError(code.InvalidIndex, "secret.tfvars", "detail")
	failure.Mode, failure.Suggestion = evalmode.Validate, "Use try."
	failure.Operands = []diag.Operand{{Range: *failure.Subject, Value: cty.StringVal("hunter2")}}
	result := eval.Result{Diagnostics: []diag.Diagnostic{failure, diag.New(diag.Warning, code.Cycle, nil, "")}}
	expectFields(t, EncodeJSON(NewRecord(newPrinter(), "x", evalmode.Plan, result)), fields{
		"value": "", "error.code": `"invalid-index"`, "error.line": "7", "error.pass": `"validate"`, "error.remedy": `"Use try."`,
		"error.values.0.value": "null", "error.values.0.type": `"string"`, "warnings.#.code": `["cycle"]`,
	})
}

func TestConsoleCommands(t *testing.T) {
	known, unknown := eval.Result{Value: cty.TupleVal([]cty.Value{cty.True})}, eval.Result{Value: cty.TupleVal([]cty.Value{cty.DynamicVal})}
	source := &provenance.Source{SourceKind: provenance.Flag, Address: "var.m", Path: value.Path{value.Name("hunter2")}}
	note := provenance.Note{Code: code.FallbackUsed, Text: "%s is used", Values: []cty.Value{cty.True}}.Graph()
	explanation := service.Explanation{
		Result: known, Explained: unknown, InPlan: true,
		Provenance: provenance.Join(source.Explain(provenance.Query{Goal: provenance.Values}).Redact(), note).Report(),
		Causes:     []provenance.UnknownCause{{Address: "a.b.id", Kind: provenance.Apply, Steps: []provenance.Step{{Label: "toset()", Loss: "keys"}}}},
	}
	views := []service.ModeResult{{Mode: evalmode.Known, Result: known}, {Mode: evalmode.Plan, Result: unknown}}
	steps := []eval.Step{{Label: "outer", Value: newSecret(), Children: []eval.Step{{Label: "inner", Error: "Invalid index"}}}}
	printer := newPrinter()
	for command, test := range map[string]struct {
		document string
		expected fields
	}{
		"type": {EncodeType(printer, "x", evalmode.Plan, known.Value), fields{"type": `"tuple([bool])"`, "mode": `"plan"`}},
		"diff": {EncodeJSON(NewComparison(printer, "x", views)), fields{"differing_paths": "[[0]]", "contradictions": "[]", "modes.plan.known": `"partial"`}},
		"why": {EncodeExplanation(printer, "x", explanation), fields{
			"in_plan.known": `"partial"`, "causes.0.kind": `"apply"`, "causes.0.hops": `[{"label":"toset()","shape_lost":"keys"}]`,
			"origins.0.address": `"var.m"`, "surprises.0.message": `"true is used"`,
		}},
		"trace": {
			EncodeJSON(converter{printer}.convertTraceSteps(steps)), fields{"0.value": "null", "0.children": `[{"expr":"inner","error":"Invalid index"}]`},
		},
		"frame": {
			EncodeFrame(printer, diag.Frame{Bindings: []diag.Binding{{Name: "k", Value: cty.True}}}), fields{"values.0.expr": `"k"`, "values.0.value": "true"},
		},
		"refs": {
			EncodeReferences("var.a", []eval.Use{{User: "local.b", Range: *newRange("main.tf", 2)}}, nil),
			fields{"direct": `[{"address":"local.b","file":"main.tf","line":2,"final":false}]`, "indirect": "[]"},
		},
	} {
		t.Run(command, func(t *testing.T) { expectFields(t, test.document, test.expected) })
	}
}
