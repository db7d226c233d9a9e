package eval

import (
	"slices"
	"testing"

	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/provenance"
	"github.com/hclconsole/hclconsole/loader"
)

func TestModes(t *testing.T) {
	e := createEvaluator(t, "variable \"v\" { default = \"new\" }\n"+formatData("stored", "input = var.v")+formatData("added")+
		formatState(formatStoredData("stored", "old")), Config{})
	for mode, cases := range map[evalmode.Mode][]queryCase{
		evalmode.Known: {
			{"var.v", `"new"`},
			{"terraform_data.stored.input", `"old"`},
			{"terraform_data.added.id", formatUnknown(code.NotInState, "terraform_data.added.id")},
			{`timestamp() == ""`, "false"},
		},
		evalmode.Validate: {
			{"var.v", formatUnknown(code.UnknownInValidate, "var.v")},
			{"terraform_data.stored.input", formatUnknown(code.UnknownInValidate, "terraform_data.stored.input")},
			{"timestamp()", formatUnknown(code.UnknownInValidate, "timestamp()")},
		},
		evalmode.Plan: {
			{"terraform_data.stored.input", `"new"`},
			{"terraform_data.stored.id", formatUnknown(code.Computed, "terraform_data.stored.id")},
			{"timestamp()", formatUnknown(code.ImpureFunction, "timestamp()")},
		},
		evalmode.Next: {
			{"terraform_data.stored.input", `"new"`},
			{"terraform_data.stored.id", `"id-stored"`},
			{"terraform_data.added.id", formatUnknown(code.Computed, "terraform_data.added.id")},
		},
	} {
		checkQueries(t, e, mode, cases)
	}
}

func TestValidateErrorStopsPlan(t *testing.T) {
	if result := evaluateText(t, createEvaluator(t, "", Config{}), evalmode.Plan, `1 + "x"`); !result.Failed() || result.Mode != evalmode.Validate {
		t.Errorf("result = %s in mode %s, expected an error in mode validate", formatResult(result), result.Mode)
	}
}

func TestStaticErrors(t *testing.T) {
	e := createEvaluator(t, "locals {\nitself = local.itself\na = local.b\nb = local.a\n}\n"+formatData("r"), Config{})
	checkQueries(t, e, evalmode.Plan, []queryCase{
		{"var.absent", formatError(code.ReferenceToUndeclaredInputVariable)},
		{"true ? 1 : local.absent", formatError(code.ReferenceToUndeclaredLocalValue)},
		{"try(terraform_data.r.absent, 1)", formatError(code.UnsupportedAttribute)},
		{"terraform_data.r[0]", formatError(code.UnexpectedResourceInstanceKey)},
		{"count.index", formatError(code.CountOutsideCount)},
		{"each.key", formatError(code.EachOutsideForEach)},
		{"self.id", formatError(code.InvalidSelfReference)},
		{"local.itself", formatError(code.SelfReferencingLocalValue)},
		{"local.a", formatError(code.Cycle)},
		{"uper(1)", formatError(code.CallToUnknownFunction)},
		{"provider::absent::f(1)", formatError(code.UnknownProviderFunction)},
		{"[type(1)]", formatError(code.InvalidUseOfTypeFunction)},
	})
}

func TestConditionDiagnostics(t *testing.T) {
	formatRule := func(blockType, condition string) string {
		return formatBlock(blockType, "condition = "+condition, `error_message = "Bad."`)
	}
	checkModules(t, evalmode.Plan, []moduleCase{
		{"precondition", formatData("r", formatBlock("lifecycle", formatRule("precondition", `path.module == ""`))), code.ResourcePreconditionFailed},
		{"postcondition", formatData("r", "input = 1", formatBlock("lifecycle", formatRule("postcondition", "self.input == 2"))), code.ResourcePostconditionFailed},
		{"unknown postcondition", formatData("r", formatBlock("lifecycle", formatRule("postcondition", `self.id == "a"`))), ""},
		{"output precondition", formatBlock(`output "o"`, "value = 1", formatRule("precondition", `path.module == ""`)), code.OutputPreconditionFailed},
		{"not a bool", formatBlock(`output "o"`, "value = 1", formatRule("precondition", "path.module")), code.InvalidConditionResult},
		{"check", formatBlock(`check "c"`, formatRule("assert", `path.module == ""`)), code.CheckBlockAssertionFailed},
		{"sensitive output", formatBlock(`output "o"`, "value = sensitive(1)"), code.OutputRefersToSensitiveValues},
	})
}

func TestDecide(t *testing.T) {
	e := createEvaluator(t, formatData("r"), Config{})
	for condition, expected := range map[string]code.Code{
		"1 < 2": "", "1 > 2": code.ConditionIsFalse, "[]": code.InvalidConditionResult, `terraform_data.r.id == "a"`: code.InvalidConditionResult,
	} {
		var actual code.Code
		rule := &loader.Condition{Expr: parseExpression(t, condition), Message: parseExpression(t, `"Bad."`)}
		if violation := e.Decide(rule, evalmode.Plan).Violation; violation != nil {
			actual = violation.Code
		}
		if actual != expected {
			t.Errorf("%s: violation = %q, expected %q", condition, actual, expected)
		}
	}
}

// checkSourceLines checks that the value of expr is supplied by the expected lines of the configuration, and no others.
func checkSourceLines(t *testing.T, e *Evaluator, mode evalmode.Mode, expr string, expected ...int) {
	t.Helper()
	var actual []int
	for _, cause := range evaluateText(t, e, mode, expr).Provenance().Origins {
		if cause.Role == provenance.Supplied && cause.Range != nil {
			actual = append(actual, cause.Range.Start.Line)
		}
	}
	if !slices.Equal(actual, expected) {
		t.Errorf("%s is supplied by the lines %v, expected %v", expr, actual, expected)
	}
}
