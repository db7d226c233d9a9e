package service

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/fixture"
)

const sampleModule = `
-- main.tf --
variable "region" { default = "north" }
variable "token" {
  sensitive = true
  default   = { hunter2 = "x" }
}
locals {
  name  = "${var.region}-app"
  sites = { web = { ports = [80, 443] }, "db 1" = { ports = [] } }
  id    = terraform_data.app.id
}
resource "terraform_data" "app" { input = local.name }
resource "terraform_data" "node" {
  for_each = local.sites
  input    = each.value
}
module "net" {
  source = "./net"
  count  = 2
}
-- net/main.tf --
variable "size" { default = 1 }
resource "terraform_data" "link" {}
output "id" { value = terraform_data.link.id }
`

// sampleState has terraform_data.app as sampleModule configures it, and the orphan terraform_data.old.
const sampleState = `
-- terraform.tfstate --
{"version": 4, "terraform_version": "1.15.5", "resources": [
 {"mode": "managed", "type": "terraform_data", "name": "app", "provider": "provider[\"terraform.io/builtin/terraform\"]", "instances": [{"attributes":
  {"id": "app-id", "input": {"value": "north-app", "type": "string"}, "output": {"value": "north-app", "type": "string"}}}]},
 {"mode": "managed", "type": "terraform_data", "name": "old", "provider": "provider[\"terraform.io/builtin/terraform\"]", "instances": [{"attributes":
  {"id": "old-id"}}]}]}
`

var (
	inKnown = EvalContext{Mode: evalmode.Known}
	inPlan  = EvalContext{Mode: evalmode.Plan}
	inNext  = EvalContext{Mode: evalmode.Next}
)

func newService(t *testing.T) *Service {
	service := &Service{}
	t.Cleanup(func() {
		if err := service.Close(); err != nil {
			t.Error(err)
		}
	})
	return service
}

// loadView loads the root module in a txtar archive, with an empty environment.
func loadView(t *testing.T, archive string, options LoadOptions) *View {
	t.Helper()
	options.Dir, options.Environ = fixture.Extract(t, archive), []string{}
	return requireNoError(newService(t).Load(t.Context(), options))(t)
}

// requireNoError returns a function that returns value, or ends the test if err is non-nil.
func requireNoError[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func (at EvalContext) newQuery(text string) Query {
	return Query{EvalContext: at, Text: text, Filename: "<" + text + ">"}
}

func expectValue(t *testing.T, view *View, query Query, expected cty.Value) {
	t.Helper()
	if result := requireNoError(view.Evaluate(query))(t); result.Failed() || !result.Value.RawEquals(expected) {
		t.Errorf("%s is %#v (%v), expected %#v", query.Text, result.Value, result.Err(), expected)
	}
}

func expectError(t *testing.T, err error, expected string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), expected) {
		t.Errorf("the error is %v, expected %q", err, expected)
	}
}

func TestEvaluateSeparatesSyntaxErrorsFromResults(t *testing.T) {
	view := loadView(t, sampleModule, LoadOptions{})
	expectValue(t, view, inKnown.newQuery("local.name"), cty.StringVal("north-app"))
	_, err := view.Evaluate(inKnown.newQuery("1 +"))
	if diagnosticErr, ok := errors.AsType[*DiagnosticError](err); !ok || diagnosticErr.Diagnostic.Subject.Filename != "<1 +>" {
		t.Errorf("a syntax error gives %v", err)
	}
	if failure := requireNoError(view.Evaluate(inKnown.newQuery("local.nope")))(t).Err(); failure == nil || failure.Code != code.ReferenceToUndeclaredLocalValue {
		t.Errorf("an undeclared local gives %v", failure)
	}
}

func TestEvaluateWithPlanAddsThePlanOnlyToASuccessInModeKnown(t *testing.T) {
	view := loadView(t, sampleModule+sampleState, LoadOptions{})
	result, planned, err := view.EvaluateWithPlan(inKnown.newQuery("local.id"))
	if err != nil || !result.Value.RawEquals(cty.StringVal("app-id")) || planned == nil || planned.Value.IsKnown() {
		t.Errorf("local.id is %#v, and %v in plan (%v)", result.Value, planned, err)
	}
	for _, query := range []Query{inNext.newQuery("local.id"), inKnown.newQuery("local.nope")} {
		if _, planned, _ := view.EvaluateWithPlan(query); planned != nil {
			t.Errorf("%s in mode %s has a result in plan", query.Text, query.Mode)
		}
	}
}

func TestErrorNamesTheLaterReleaseThatAcceptsTheQuery(t *testing.T) {
	latest := loadView(t, sampleModule, LoadOptions{})
	old, _, err := latest.SwitchRelease("1.5.7")
	query := inKnown.newQuery("true || [][0]")
	if failure := requireNoError(requireNoError(old, err)(t).Evaluate(query))(t).Err(); failure == nil || !strings.Contains(failure.Later, "1.12") {
		t.Errorf("in 1.5.7 the error is %+v", failure)
	}
	expectValue(t, latest, query, cty.True)
}

func TestReloadKeepsOverridesAndLeavesTheEarlierView(t *testing.T) {
	before := setValue(t, loadView(t, "-- main.tf --\nvariable \"a\" {}\nlocals { b = var.a + 1 }", LoadOptions{}), "var.a", "10")
	fixture.WriteFile(t, filepath.Join(before.Directory(), "main.tf"), "variable \"a\" {}\nlocals { b = var.a + 200 }")
	if changed := before.ListChangedFiles(); !slices.Equal(changed, []string{"main.tf"}) {
		t.Errorf("the changed files are %q", changed)
	}
	after := requireNoError(before.Reload())(t)
	expectValue(t, after, inKnown.newQuery("local.b"), cty.NumberIntVal(210))
	expectValue(t, before, inKnown.newQuery("local.b"), cty.NumberIntVal(11))
}

func TestAbortCancelsDerivedViewsAndKeepsTheInputs(t *testing.T) {
	view := setValue(t, loadView(t, sampleModule, LoadOptions{}), "var.region", `"south"`)
	derived := setValue(t, view, "x", "1")
	restarted := view.Abort()
	if _, err := derived.Reload(); err == nil {
		t.Error("a derived view still reloads")
	}
	expectValue(t, requireNoError(restarted.Reload())(t), inKnown.newQuery("local.name"), cty.StringVal("south-app"))
}

func TestEvaluateInUnit(t *testing.T) {
	_, err := loadView(t, sampleModule, LoadOptions{}).EvaluateInUnit(inKnown.newQuery("1"))
	expectError(t, err, "not a Terragrunt unit")
	view := loadView(t, "-- terragrunt.hcl --\nlocals { stage = \"test\" }\n-- main.tf --\n", LoadOptions{})
	query := inKnown.newQuery("local.stage")
	if result := requireNoError(view.EvaluateInUnit(query))(t); !result.Value.RawEquals(cty.StringVal("test")) {
		t.Errorf("in the unit local.stage is %#v", result.Value)
	}
	if failure := requireNoError(view.Evaluate(query))(t).Err(); failure == nil || !strings.Contains(failure.Suggestion, ":unit") {
		t.Errorf("in the module the error is %+v", failure)
	}
}

func TestStatusListsUnsetVariablesUntilTheyAreOverridden(t *testing.T) {
	view := loadView(t, "-- main.tf --\nvariable \"a\" {}\nvariable \"b\" {}", LoadOptions{Workspace: "test"})
	status := setValue(t, view, "var.a", "1").Status()
	if !slices.Equal(status.UnsetVariables, []string{"var.b"}) || status.Workspace != "test" || status.HasState || !status.HasConfiguration {
		t.Errorf("the status is %+v", status)
	}
}

func TestCheckVariableArgumentsReportsOnlyUnsuitableValues(t *testing.T) {
	options := LoadOptions{Vars: []VariableArgument{{Assignment: "a=1"}, {Assignment: "b=text"}}}
	view := loadView(t, "-- main.tf --\nvariable \"a\" { type = number }\nvariable \"b\" { type = number }", options)
	if failures := view.CheckVariableArguments(inKnown.newQuery); len(failures) != 1 || failures[0].Address != "var.b" {
		t.Errorf("the failures are %+v", failures)
	}
}

func TestChildModuleIsDiagnosedOnceAQueryReadsIt(t *testing.T) {
	view := loadView(t, `
-- main.tf --
module "old" { source = "./old" }
-- old/main.tf --
terraform { required_version = "< 1.6" }
output "a" { value = 1 }
-- old/invalid.tf --
locals { b = }
`, LoadOptions{})
	if diagnostics, err := view.ListFileDiagnostics(true), view.CheckChildVersions(); len(diagnostics) > 0 || err != nil {
		t.Errorf("before any query: %v, %v", diagnostics, err)
	}
	requireNoError(view.Evaluate(inKnown.newQuery("module.old.a")))(t)
	if diagnostics := view.ListFileDiagnostics(false); len(diagnostics) != 1 || diagnostics[0].Subject.Filename != "old/invalid.tf" {
		t.Errorf("the diagnostics are %+v", diagnostics)
	}
	expectError(t, view.CheckChildVersions(), "nothing newer than Terraform 1.5")
}
