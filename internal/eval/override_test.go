package eval

import (
	"slices"
	"strings"
	"testing"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/evalmode"
)

// createOverride returns the override of target with expr, or with an unknown if expr is empty.
func createOverride(t *testing.T, target, expr string) Override {
	t.Helper()
	parsed, err := addr.ParseTarget(target, nil, func(addr.Module, string) bool { return false })
	if err != nil {
		t.Fatal(err)
	}
	override := Override{Target: parsed}
	if expr != "" {
		override.Expr = parseExpression(t, expr)
	}
	return override
}

const overriddenModule = `
variable "n" {
  type    = number
  default = 1
}
variable "secret" {
  default   = "s"
  sensitive = true
}
locals {
  record  = { a = var.n, b = 2 }
  failing = 1 + "x"
}
resource "terraform_data" "r" { count = 2 }
`

func TestOverrides(t *testing.T) {
	for _, test := range []struct{ target, replacement, expr, expected string }{
		{"var.n", `"5"`, "local.record", "{a = 5, b = 2}"},
		{"var.n", "var.n + 1", "var.n", "2"},
		{"var.n", "[]", "var.n", formatError(code.InvalidValueForInputVariable)},
		{"var.n", "", "local.record.a", formatUnknown(code.OverriddenAsUnknown, "var.n")},
		{"var.secret", `"t"`, "var.secret", `secret("t")`},
		{"local.record.b", "3", "local.record", "{a = 1, b = 3}"},
		{"local.record.c", "3", "local.record", formatError(code.InvalidOverride)},
		{"local.failing", "0", "local.failing", "0"},
		{"terraform_data.r.id", "7", "terraform_data.r[*].id", `["7", "7"]`},
		{"terraform_data.r[1].id", `"x"`, "terraform_data.r[*].id", "[" + formatUnknown(code.Computed, "terraform_data.r[0].id") + `, "x"]`},
		{"terraform_data.r[1].id", "[]", "terraform_data.r[1].id", formatError(code.InvalidOverride)},
	} {
		t.Run(test.target+" = "+test.replacement, func(t *testing.T) {
			e := createEvaluator(t, overriddenModule, Config{}).With(createOverride(t, test.target, test.replacement))
			checkQueries(t, e, evalmode.Plan, []queryCase{{test.expr, test.expected}})
			if failure := e.TryOverride(0, evalmode.Plan); (failure != nil) != strings.HasPrefix(test.expected, "error") {
				t.Errorf("TryOverride = %+v for the result %s", failure, test.expected)
			}
		})
	}
}

func TestResultListsOnlyDecisiveOverrides(t *testing.T) {
	e := createEvaluator(t, overriddenModule, Config{Overrides: []Override{createOverride(t, "var.n", "5"), createOverride(t, "local.record.b", "3")}})
	for expr, expected := range map[string][]string{"local.record.a": {"var.n"}, "local.record": {"var.n", "local.record.b"}, "1": nil} {
		if actual := evaluateText(t, e, evalmode.Plan, expr).Overrides; !slices.Equal(actual, expected) {
			t.Errorf("%s depends on %q, expected %q", expr, actual, expected)
		}
	}
}

func TestScratchNameRefersToPreviousDefinition(t *testing.T) {
	overrides := []Override{{Name: "x", Expr: parseExpression(t, "var.n")}, {Name: "x", Expr: parseExpression(t, "x + 1")}}
	checkQueries(t, createEvaluator(t, overriddenModule, Config{Overrides: overrides}), evalmode.Plan, []queryCase{{"x", "2"}})
}

func TestSecretsOfTarget(t *testing.T) {
	e := createEvaluator(t, overriddenModule, Config{})
	for target, isSecret := range map[string]bool{"var.secret": true, "local.record.a": false} {
		if secrets := e.Secrets(createOverride(t, target, "").Target); (len(secrets) > 0) != isSecret {
			t.Errorf("Secrets(%s) = %#v", target, secrets)
		}
	}
}
