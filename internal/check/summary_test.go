package check

import (
	"slices"
	"testing"

	"github.com/hclconsole/hclconsole/internal/fixture"
	"github.com/hclconsole/hclconsole/internal/inputs"
	"github.com/hclconsole/hclconsole/internal/session"
	"github.com/hclconsole/hclconsole/internal/workspace"
)

func checkArchive(t *testing.T, archive string, dirs ...string) Summary {
	t.Helper()
	t.Chdir(fixture.Extract(t, archive))
	roots, err := workspace.FindRoots(session.Options{Environ: []string{}}, dirs, false)
	if err != nil {
		t.Fatal(err)
	}
	return CheckRoots(t.Context(), &session.Session{}, roots, Options{}, func() {})
}

func TestSummaryMergesTheErrorOfASharedModule(t *testing.T) {
	summary := checkArchive(t, `
-- a/main.tf --
module "m" { source = "../shared" }
-- b/main.tf --
module "m" { source = "../shared" }
-- c/main.tf --
variable "declared" { default = 1 }
-- shared/main.tf --
resource "terraform_data" "a" { count = -1 }
`, "a", "b", "c")
	if actual, expected := formatLocations(summary.Diagnostics), "invalid-count-argument shared/main.tf:1"; actual != expected {
		t.Fatalf("the diagnostics are %q, expected %q", actual, expected)
	}
	if actual := summary.Diagnostics[0].Roots; !slices.Equal(actual, []string{"a", "b"}) || summary.Source("shared/main.tf") == nil {
		t.Errorf("the diagnostic has the root modules %v and the source %q", actual, summary.Source("shared/main.tf"))
	}
	if actual := summary.FormatOutcome(); actual != "Errors found in 2 of 3 root modules." {
		t.Errorf("the outcome is %q", actual)
	}
	for assignment, isDeclared := range map[string]bool{"declared=1": true, "other=1": false} {
		if err := summary.CheckVariablesDeclared([]inputs.Argument{{Assignment: assignment}}); (err == nil) != isDeclared {
			t.Errorf("--var %s: the error is %v", assignment, err)
		}
	}
}

func TestRootThatDoesNotLoadHasOneLocatedDiagnostic(t *testing.T) {
	summary := checkArchive(t, `
-- settings/main.tf --
-- settings/.hclconsole.hcl --

workspace = "a b"
-- unit/terragrunt.hcl --
terraform { source = "git::https://example.invalid/a.git?ref=v1.0.0" }
`, "settings", "unit")
	expected := "root-module-not-loaded unit/terragrunt.hcl:1; invalid-setting settings/.hclconsole.hcl:2"
	if actual := formatLocations(summary.Diagnostics); actual != expected {
		t.Errorf("the diagnostics are %q, expected %q", actual, expected)
	}
}

func TestListWarningsGroupsRootModules(t *testing.T) {
	summary := Summary{Roots: []RootReport{{Dir: "a", Warnings: []string{"x"}}, {Dir: "b", Environment: "prod", Warnings: []string{"y", "x"}}}}
	if actual, expected := summary.ListWarnings(), []string{"a and 1 more: x", "b (prod): y"}; !slices.Equal(actual, expected) {
		t.Errorf("the warnings are %q, expected %q", actual, expected)
	}
}
