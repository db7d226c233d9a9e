package eval

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/evalmode"
)

func TestExpansionValues(t *testing.T) {
	e := createEvaluator(t, formatData("counted", "count = 2", "input = count.index")+formatData("none", "count = 0")+
		formatData("mapped", "for_each = { b = 2, a = 1 }", `input = "${each.key}${each.value}"`)+
		formatData("members", `for_each = toset(["x"])`, "input = each.value"), Config{})
	checkQueries(t, e, evalmode.Plan, []queryCase{
		{"terraform_data.counted[*].input", "[0, 1]"},
		{"terraform_data.none", "[]"},
		{"values(terraform_data.mapped)[*].input", `["a1", "b2"]`},
		{`terraform_data.members["x"].input`, `"x"`},
		{"terraform_data.counted[2]", formatError(code.InvalidIndex)},
		{"terraform_data.counted.id", formatError(code.MissingResourceInstanceKey)},
	})
}

func TestExpansionDiagnostics(t *testing.T) {
	const prelude = "variable \"unset\" {}\nresource \"terraform_data\" \"source\" {}\n"
	var cases []moduleCase
	for argument, expected := range map[string]code.Code{
		`count = "2"`:       "",
		"count = -1":        code.InvalidCountArgument,
		"count = 1.5":       code.InvalidCountArgument,
		"count = null":      code.InvalidCountArgument,
		`count = "x"`:       code.IncorrectValueType,
		"count = 1e12":      code.LimitExceeded,
		"count = var.unset": "",
		"count = length(terraform_data.source.id)":             code.InvalidCountArgument,
		"count = var.unset + length(terraform_data.source.id)": code.KnownnessUndetermined.With("count").Code,
		`for_each = ["a"]`:                             code.InvalidForEachArgument,
		"for_each = null":                              code.InvalidForEachArgument,
		"for_each = sensitive({ a = 1 })":              code.InvalidForEachArgument,
		"for_each = toset([1])":                        code.InvalidForEachSetArgument,
		`for_each = toset(["a", null])`:                code.InvalidForEachSetArgument,
		"for_each = toset([terraform_data.source.id])": code.InvalidForEachArgument,
		"for_each = { a = terraform_data.source.id }":  "",
	} {
		cases = append(cases, moduleCase{argument, prelude + formatData("r", argument), expected})
	}
	checkModules(t, evalmode.Plan, cases)
}

func TestMissingCountIsUnexpanded(t *testing.T) {
	report := evaluateAll(createEvaluator(t, "variable \"n\" {}\n"+formatData("r", "count = var.n"), Config{}), evalmode.Plan)
	if len(report.Unexpanded) != 1 || report.Unexpanded[0].Address != "terraform_data.r" || report.Unexpanded[0].Because[0].Address != "var.n" {
		t.Errorf("Unexpanded = %+v, expected terraform_data.r because of var.n", report.Unexpanded)
	}
}

func TestInstanceScopes(t *testing.T) {
	e := createEvaluator(t, formatData("many", "count = 10")+formatData("single"), Config{})
	for address, expected := range map[string]string{
		"terraform_data.many[9]":   "",
		"terraform_data.many[10]":  "[7] and 2 more",
		"terraform_data.single[0]": "takes no key",
		"terraform_data.singel":    `Did you mean "terraform_data.single"?`,
	} {
		if err := e.CheckScope(parseInstance(t, address), evalmode.Plan); (err == nil) != (expected == "") || !strings.Contains(fmt.Sprint(err), expected) {
			t.Errorf("CheckScope(%s) = %v, expected %q", address, err, expected)
		}
	}
	query := Query{Expr: parseExpression(t, "count.index"), Scope: parseInstance(t, "terraform_data.many[3]"), Mode: evalmode.Plan}
	if actual := formatResult(e.Evaluate(query)); actual != "3" {
		t.Errorf("count.index = %s, expected 3", actual)
	}
}
