package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/session"
	"github.com/hclconsole/hclconsole/internal/tftest"
)

// TestRun is the outcome of a run block. A status is pass, fail, error, skip or unknown.
type TestRun struct {
	Name, Status string
	Assertions   []Assertion
}

// Assertion is the status of the condition of an assert block.
type Assertion struct {
	Range  hcl.Range
	Status string
}

// checkTestFile evaluates the runs of the snapshot's test file.
func checkTestFile(snapshot *session.Snapshot) Report {
	report := Report{Runs: []TestRun{}, Release: snapshot.Choice.Release.Emulated().String(), Workspace: snapshot.Project.Workspace}
	report.Dir, report.Environment = snapshot.Options.Dir, snapshot.Environment
	outcomes, diags := snapshot.EvaluateRuns()
	var diagnostics []diag.Diagnostic
	for _, diagnostic := range slices.Concat(snapshot.Project.Diagnostics, snapshot.CheckRequirements(), diags) {
		// Variable files also serve the test file and other modules, so only warnings about their encoding or readability apply.
		isAboutText := slices.Contains([]code.Code{code.TerraformCannotReadThisFile, code.CommentHidesLines, code.FileIsLocked}, code.Of(diagnostic).Code)
		if diagnostic.Severity == hcl.DiagError || isAboutText {
			diagnostics = append(diagnostics, diag.FromHCL(diagnostic))
		}
	}
	for _, outcome := range outcomes {
		run := TestRun{Name: outcome.Run.Name, Status: string(outcome.Status)}
		for _, assertion := range outcome.Assertions {
			run.Assertions = append(run.Assertions, Assertion{assertion.At, string(assertion.Status)})
		}
		report.Runs, diagnostics = append(report.Runs, run), append(diagnostics, outcome.Diagnostics...)
	}
	locator, isListed := newLocator(snapshot.Project), map[severityKey]bool{}
	for _, diagnostic := range diagnostics {
		if key := newSeverityKey(diagnostic); !isListed[key] {
			locator.setLocation(&diagnostic)
			report.Diagnostics, isListed[key] = append(report.Diagnostics, diagnostic), true
		}
	}
	report.MissingInputs = MissingInputs{Modules: listMissingModules(snapshot), Providers: snapshot.ProviderNotices()}
	slices.SortStableFunc(report.Diagnostics, func(a, b diag.Diagnostic) int { return cmp.Compare(a.Severity, b.Severity) })
	return report
}

func (r Report) formatTestOutcome() string {
	counts := map[tftest.Status]int{}
	for _, run := range r.Runs {
		counts[tftest.Status(run.Status)]++
	}
	failureCount := counts[tftest.Fail] + counts[tftest.Error]
	switch {
	case failureCount > 0:
		return fmt.Sprintf("The test fails in %d of %d runs.", failureCount, len(r.Runs))
	case r.Failed():
		return "The test cannot start."
	case len(r.Runs) == 0:
		return "The test file has no run."
	case counts[tftest.Undetermined]+counts[tftest.Skip] > 0:
		return fmt.Sprintf("No failure found, but %d of %d runs need the real test.", len(r.Runs)-counts[tftest.Pass], len(r.Runs))
	default:
		return "No failure found: every assertion holds."
	}
}
