package export

import (
	"strings"
	"testing"

	"github.com/hclconsole/hclconsole/internal/check"
	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/lint"
)

// newReport returns a report with an error in a downloaded module, which is located at its module block.
func newReport() check.Report {
	failure := newError(code.InvalidIndex, ".terraform/modules/m/main.tf", "100% wrong")
	failure.Location = *newRange("a b,c.tf", 3)
	return check.Report{Diagnostics: []diag.Diagnostic{failure}, Modes: []evalmode.Mode{evalmode.Plan}}
}

func TestEncodeReport(t *testing.T) {
	report := newReport()
	expectFields(t, EncodeReport(report), fields{
		"diagnostics.0.severity": `"error"`, "diagnostics.0.file": `".terraform/modules/m/main.tf"`, "diagnostics.0.modes": `["plan"]`,
		"fails_in": `["plan"]`, "instances": "[]", "inputs": "", "runs": "", "accepted": "", "not_looked_at": "{}",
	})
	report.MissingInputs.Variables = []string{"var.a"}
	report.Inputs = []lint.Input{{Name: "a", MustBeKnown: true, Failures: []lint.Failure{{Diagnostic: report.Diagnostics[0], FailsWithKnownKeys: true}}}}
	report.Runs = []check.TestRun{{Name: "first", Status: "fail", Assertions: []check.Assertion{{Status: "fail"}}}}
	expectFields(t, EncodeReport(report), fields{
		"not_looked_at": `{"unset_variables":["var.a"]}`, "inputs.0.because.0.unknown": `"values"`, "runs.0.assertions.0.status": `"fail"`,
	})
}

func TestEncodeSummary(t *testing.T) {
	summary := check.Summary{Roots: []check.RootReport{{Report: newReport()}, {Dir: "envs/prod", Environment: "eu"}}}
	expectFields(t, EncodeSummary(summary), fields{"roots.#.failed": "[true,false]", "roots.1.label": `"envs/prod (eu)"`, "diagnostics": "[]"})
}

func TestAnnotationIsAtTheLocationAndNamesTheSubject(t *testing.T) {
	expected := "::error file=envs/a b%2Cc.tf,line=3,endLine=3,title=Invalid index::envs/a b,c.tf:3: Invalid index [invalid-index]%0A" +
		"At .terraform/modules/m/main.tf:7:%0A%0A100%25 wrong%0A%0AFound in: plan.\n"
	if actual := FormatAnnotations(newReport(), "envs"); !strings.HasPrefix(actual, expected) {
		t.Errorf("the annotations are %q, expected the prefix %q", actual, expected)
	}
}

func TestAnnotationsHaveOneCommandPerDiagnostic(t *testing.T) {
	const injected = "x\n::error::injected"
	summary := check.Summary{
		Diagnostics: []diag.Diagnostic{newError(code.InvalidIndex, injected, injected)},
		Roots:       []check.RootReport{{Dir: injected, MissingInputs: check.MissingInputs{Variables: []string{"var.a"}}}},
	}
	if actual := FormatSummaryAnnotations(summary); strings.Count("\n"+actual, "\n::") != 1 {
		t.Errorf("expected one workflow command in:\n%s", actual)
	}
}

func TestSARIFLocationIsARelativeURI(t *testing.T) {
	expectFields(t, EncodeSARIF(newReport(), "envs", "1"), fields{
		"runs.0.results.0.locations.0.physicalLocation": `{"artifactLocation":{"uri":"envs/a%20b,c.tf"},"region":{"startLine":3,"endLine":3}}`,
	})
}

func TestSARIFHasOneRulePerCode(t *testing.T) {
	summary := check.Summary{Diagnostics: []diag.Diagnostic{
		newError(code.TooManyBlocks.With("ingress"), "main.tf", ""), newError(code.TooManyBlocks.With("egress"), "main.tf", "At most 1."),
	}}
	expectFields(t, EncodeSummarySARIF(summary, "1"), fields{
		"runs.0.tool.driver.rules": `[{"id":"too-many-blocks","shortDescription":{"text":"Too many … blocks"}}]`,
		"runs.0.results.#.ruleId":  `["too-many-blocks","too-many-blocks"]`,
		// The rule does not name the block, so the message must.
		"runs.0.results.#.message.text": `["Too many ingress blocks\n\nFound in: plan.","Too many egress blocks\n\nAt most 1.\n\nFound in: plan."]`,
	})
}
