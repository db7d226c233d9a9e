package check

import (
	"slices"
	"strings"
	"testing"

	"github.com/hclconsole/hclconsole/internal/eval"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/fixture"
	"github.com/hclconsole/hclconsole/internal/session"
)

const (
	failsFromScratch = `
resource "terraform_data" "a" {}
resource "terraform_data" "b" { for_each = toset([terraform_data.a.id]) }
`
	stateWithInstance = `{"version": 4, "resources": [{"mode": "managed", "type": "terraform_data", "name": "a",
		"provider": "provider[\"terraform.io/builtin/terraform\"]",
		"instances": [{"attributes": {"id": "1", "input": null, "output": null, "triggers_replace": null}}]}]}`
	remoteBackend = "terraform {\n backend \"s3\" {}\n}\n"
)

func TestOutcomeAndUndeterminedItems(t *testing.T) {
	for name, testCase := range map[string]struct {
		module, state                   string
		modes                           []evalmode.Mode
		expectedOutcome, expectedReason string
		expectedFailingModes            []evalmode.Mode
	}{
		"valid": {module: "locals {}", expectedOutcome: "No errors found."},
		"invalid": {
			module: "locals { a = local.b }", expectedOutcome: "fails in the validate pass",
			expectedFailingModes: []evalmode.Mode{evalmode.Validate, evalmode.Plan},
		},
		"fails from scratch": {module: failsFromScratch, expectedOutcome: "A plan from scratch fails.", expectedFailingModes: []evalmode.Mode{evalmode.Plan}},
		"passes with its state": {
			module: failsFromScratch, state: stateWithInstance, expectedOutcome: "plans today but fails from scratch",
			expectedFailingModes: []evalmode.Mode{evalmode.Plan},
		},
		"missing state": {
			module: remoteBackend, modes: []evalmode.Mode{evalmode.Next},
			expectedOutcome: "the next plan is undetermined", expectedReason: "the state is in the s3 backend and not loaded",
		},
		"missing variable": {
			module:          "variable \"n\" {}\nresource \"terraform_data\" \"a\" { count = var.n }",
			expectedOutcome: "required values are missing", expectedReason: "their count or for_each needs values that are missing",
		},
		"missing module": {
			module: `module "m" { source = "example.invalid/a/b/c" }`, expectedOutcome: "No errors found", expectedReason: "the module is not installed",
		},
	} {
		t.Run(name, func(t *testing.T) {
			files := fixture.Files{"main.tf": testCase.module}
			if testCase.state != "" {
				files["terraform.tfstate"] = testCase.state
			}
			report := checkDir(t, session.Options{Dir: files.Extract(t)}, Options{Modes: testCase.modes})
			if actual := report.FormatOutcome(); !strings.Contains(actual, testCase.expectedOutcome) {
				t.Errorf("the outcome is %q, expected %q", actual, testCase.expectedOutcome)
			}
			if actual := report.ListFailingModes(); !slices.Equal(actual, testCase.expectedFailingModes) {
				t.Errorf("the failing modes are %v, expected %v", actual, testCase.expectedFailingModes)
			}
			var reasons []string
			for _, item := range report.ListUndetermined() {
				reasons = append(reasons, item.Reason)
			}
			if actual := strings.Join(reasons, "; "); actual != testCase.expectedReason {
				t.Errorf("undetermined because %q, expected %q", actual, testCase.expectedReason)
			}
		})
	}
}

func TestPreviewFailsForAnAcceptedError(t *testing.T) {
	for module, expectedFailure := range map[string]bool{
		`resource "terraform_data" "a" {}`: false,
		`resource "terraform_data" "a" { count = -1 } # hclconsole:ignore invalid-count-argument`: true,
	} {
		snapshot, err := new(session.Session).Load(t.Context(), session.Options{Dir: fixture.Files{"main.tf": module}.Extract(t), Environ: []string{}})
		if err != nil {
			t.Fatal(err)
		}
		preview := PreviewPlan(snapshot, eval.New(t.Context(), snapshot.Config()), evalmode.Next)
		if preview.Failed() != expectedFailure || preview.IsComplete() == expectedFailure {
			t.Errorf("%s: Failed is %t and IsComplete %t", module, preview.Failed(), preview.IsComplete())
		}
	}
}
