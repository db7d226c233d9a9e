package render

import (
	"fmt"
	"testing"

	"github.com/hclconsole/hclconsole/internal/check"
	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/eval"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/lint"
	"github.com/hclconsole/hclconsole/internal/plan"
)

func TestFormatReport(t *testing.T) {
	listOne := func(severity diag.Severity) []diag.Diagnostic {
		return []diag.Diagnostic{newDiagnostic(severity, code.InvalidIndex, "detail")}
	}
	for name, test := range map[string]struct {
		report   check.Report
		options  ReportOptions
		expected []string
	}{
		"clean":           {expected: []string{"No errors found.\n# 0 errors, 0 warnings, 0 notes · Terraform 1.15.5 · workspace prod · plan\n"}},
		"counted note":    {report: check.Report{Diagnostics: listOne(diag.Note)}, expected: []string{"1 note (--notes)", "not: detail"}},
		"accepted":        {report: check.Report{Accepted: listOne(diag.Error), OutdatedCount: 2}, expected: []string{"1 accepted, 2 in the baseline not found"}},
		"failing warning": {check.Report{Diagnostics: listOne(diag.Warning)}, ReportOptions{FailsOnWarning: true}, []string{"--fail-on warning is given"}},
		"undetermined":    {options: ReportOptions{Undetermined: []plan.Undetermined{{Subject: "a.b"}}}, expected: []string{"? a.b", "But 1 item is undetermined"}},
		"actions": {
			report:   check.Report{Instances: []eval.Instance{{Action: eval.Create}}, Removals: eval.Removals{Destroyed: 2}},
			expected: []string{"in plan: 1 create, 2 destroy"},
		},
		"missing inputs": {
			report: check.Report{MissingInputs: check.MissingInputs{
				Modules: []string{"a/b/c"}, Variables: []string{"var.a"}, State: "in S3", Values: []string{"x.y"},
			}},
			expected: []string{"1 module not installed (a/b/c). Run hclconsole get .", "no value for var.a", "in S3 and not loaded. Use --pull.", "not: x.y"},
		},
		"input requirements": {
			report: check.Report{Inputs: []lint.Input{
				{Name: "a", MustBeKnown: true, Failures: []lint.Failure{{Diagnostic: listOne(diag.Error)[0]}}}, {Name: "b", MayBeNeeded: true}, {Name: "c"},
			}},
			expected: []string{"var.a must be known at plan\n", "Invalid index at main.tf:3", "\n  b\n", "1 variable can be unknown"},
		},
		"test runs": {
			report:   check.Report{Runs: []check.TestRun{{Name: "a", Status: "fail", Assertions: []check.Assertion{{Status: "fail"}, {Status: "pass"}}}}},
			expected: []string{`run "a"  fail (assertions: 1 pass, 1 fail)`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			test.report.Modes, test.report.Release, test.report.Workspace = []evalmode.Mode{evalmode.Plan}, "Terraform 1.15.5", "prod"
			expectParts(t, newPrinter().FormatReport(test.report, test.options), test.expected...)
		})
	}
}

func TestFormatSummaryListsOnlyFailuresOfManyRoots(t *testing.T) {
	var summary check.Summary
	for index := range 12 {
		summary.Roots = append(summary.Roots, check.RootReport{Dir: fmt.Sprint("root", index), Workspace: "default"})
	}
	summary.Roots[1].Diagnostics = newFailure().Diagnostics
	summary.Roots[2].MissingInputs = check.MissingInputs{Variables: []string{"var.a"}, Modules: []string{"a/b/c"}, State: "in S3"}
	expectParts(t, Printer{}.FormatSummary(summary, ReportOptions{}),
		"\n  root1\n", "1 module not installed, in root2", "variables without a value, in root2", "not loaded, of root2", "not: root0")
	expectParts(t, Printer{Unabridged: true}.FormatSummary(summary, ReportOptions{}), "root0   workspace default  No errors found.")
}
