package check_test

import (
	"testing"

	"github.com/hclconsole/hclconsole/internal/check"
	"github.com/hclconsole/hclconsole/internal/eval"
	"github.com/hclconsole/hclconsole/internal/fixture"
	"github.com/hclconsole/hclconsole/internal/session"
)

func checkTestFile(t *testing.T, options session.Options) (*session.Snapshot, check.Report) {
	t.Helper()
	var s session.Session
	t.Cleanup(func() { _ = s.Close() })
	options.EvaluatesRuns, options.LoadsAllModules, options.Environ = true, true, []string{}
	snapshot, err := s.Load(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return snapshot, check.CheckRoot(snapshot, eval.New(t.Context(), snapshot.Config()), check.Options{})
}

func TestReportOfATestFileHasRunsAndMissingInputs(t *testing.T) {
	dir := fixture.Files{"main.tf": `
terraform {
  backend "s3" {}
}
variable "size" {}
module "absent" { source = "example.test/a/b/c" }`, "main.tftest.hcl": `
run "small" {
  variables { size = 1 }
  assert {
    condition     = var.size > 1
    error_message = "Too small."
  }
}`}.Extract(t)
	snapshot, report := checkTestFile(t, session.Options{Dir: dir, Test: "main.tftest.hcl"})
	if actual := report.FormatOutcome(); actual != "The test fails in 1 of 1 runs." || report.Runs[0].Assertions[0].Status != "fail" {
		t.Errorf("%s %+v", actual, report.Runs)
	}
	if len(report.Diagnostics) != 1 || report.Diagnostics[0].Location.Start.Line != 5 || len(report.MissingInputs.Modules) != 1 {
		t.Errorf("the diagnostics are %+v, and the missing inputs %+v", report.Diagnostics, report.MissingInputs)
	}
	if notices := snapshot.ListNotices(nil); len(notices) > 0 {
		t.Errorf("a test needs neither the module's values nor its state, but the notices are %q", notices)
	}
}
