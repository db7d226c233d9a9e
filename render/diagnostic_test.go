package render

import (
	"fmt"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/provenance"
)

func newDiagnostic(severity diag.Severity, kind code.Code, detail string) diag.Diagnostic {
	diagnostic := diag.New(severity, kind, findRange("[index]"), detail)
	diagnostic.Mode, diagnostic.Modes, diagnostic.Location = evalmode.Plan, []evalmode.Mode{evalmode.Plan}, *diagnostic.Subject
	return diagnostic
}

func TestFormatDiagnosticLayout(t *testing.T) {
	diagnostic := newDiagnostic(diag.Error, code.InvalidIndex, "No such element.")
	diagnostic.Mode, diagnostic.Address, diagnostic.Suggestion = evalmode.Validate, "local.item", "Use try."
	diagnostic.Operands = []diag.Operand{{Range: *findRange("local.list"), Value: newList("a")}}
	diagnostic.Bindings = []diag.Binding{{Name: "index", Value: cty.NumberIntVal(4)}}
	diagnostic.Steps = []provenance.Step{{Label: "output.a"}, {Label: "local.item"}}
	expectLines(t, newPrinter().FormatDiagnostic(diagnostic, evalmode.Plan),
		"Error: Invalid index (validate pass)",
		"",
		"  on main.tf line 3, in local.item:",
		"  3: item = local.list[index]",
		"                      ^^^^^^^",
		`     local.list is ["a"]  # list(string) · length 1`,
		"     index is 4",
		"",
		"No such element.",
		"",
		"Reached through: output.a → local.item",
		"",
		"Suggestion: Use try.")
}

func TestFormatDiagnosticSections(t *testing.T) {
	for name, test := range map[string]struct {
		modify   func(*diag.Diagnostic)
		expected []string
	}{
		"control characters": {func(d *diag.Diagnostic) { d.Detail = "\x1b[2J" }, []string{`\x1b[2J`, "not: \x1b"}},
		"user's message":     {func(d *diag.Diagnostic) { d.Code = code.InvalidValueForVariable }, []string{"\n  detail"}},
		"uncertainty":        {func(d *diag.Diagnostic) { d.Uncertainty = "no schema" }, []string{"Not certain: no schema"}},
		"template": {
			func(d *diag.Diagnostic) { d.Template = new(newDiagnostic(diag.Error, code.UnknownVariable, "inner")) },
			[]string{"In the template: Unknown variable", "inner", "not: detail"},
		},
		"operand in a redacted file": {
			func(d *diag.Diagnostic) {
				d.Operands = []diag.Operand{{Range: hcl.Range{Filename: "secret.tfvars"}, Value: cty.StringVal("hunter2")}}
			},
			[]string{"the value is string · known", "not: hunter2"},
		},
		"causes": {
			func(d *diag.Diagnostic) { d.Causes = newUnknownCauses(5) },
			[]string{"Unknown because of:", "a.b[0].id, a.b[1].id, a.b[2].id and 2 more (apply)  main.tf:1", "Shape lost in toset() at main.tf:2: keys are unknown."},
		},
	} {
		t.Run(name, func(t *testing.T) {
			diagnostic := newDiagnostic(diag.Error, code.InvalidIndex, "detail")
			test.modify(&diagnostic)
			expectParts(t, newPrinter().FormatDiagnostic(diagnostic, evalmode.Plan), test.expected...)
		})
	}
}

func TestFormatDiagnosticsGroupsSimilarOnes(t *testing.T) {
	var diagnostics []diag.Diagnostic
	for line := 1; line <= 50; line++ {
		warning, note := newDiagnostic(diag.Warning, code.UnsupportedArgument, fmt.Sprint("detail ", line)), newDiagnostic(diag.Note, code.Cycle, "a note")
		warning.Location.Start.Line, note.Location.Start.Line = line, line
		diagnostics = append(diagnostics, warning, note)
	}
	printer := newPrinter()
	expectLines(t, printer.FormatDiagnostics(diagnostics),
		"Warning: Unsupported argument (plan) [unsupported-argument]",
		"  on main.tf line 3: detail 1",
		"  on main.tf line 3: detail 2",
		"  also at main.tf:3, main.tf:4, main.tf:5 and 45 more (--all)")
	expectParts(t, printer.formatDiagnostics(diagnostics, ReportOptions{Notes: true}), "Note: Cycle (plan) [cycle]", "a note", "The same at: main.tf:2, main.tf:3")
	printer.Unabridged = true
	expectParts(t, printer.FormatDiagnostics(diagnostics), "detail 49", "a note", "detail 50", "a note", "not: The same at")
}
