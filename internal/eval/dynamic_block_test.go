package eval

import (
	"testing"

	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/evalmode"
)

// formatRules returns a resource of a type without a schema, with a dynamic block called rule.
func formatRules(forEach string, content ...string) string {
	return formatBlock(`resource "acme_firewall" "f"`, formatBlock(`dynamic "rule"`, "for_each = "+forEach, formatBlock("content", content...)))
}

func TestDynamicBlocks(t *testing.T) {
	for forEach, expected := range map[string]string{
		"[80, 443]":       "[{key = 0, port = 80}, {key = 1, port = 443}]",
		"{ http = 80 }":   `[{key = "http", port = 80}]`,
		"toset([22])":     "[{key = 22, port = 22}]",
		"sensitive([22])": "[{key = secret(0), port = secret(22)}]",
		"var.unset":       formatUnknown(code.VariableNotSet, "var.unset"),
		"null":            formatError(code.InvalidDynamicForEachValue),
		`"text"`:          formatError(code.InvalidDynamicForEachValue),
	} {
		t.Run(forEach, func(t *testing.T) {
			e := createEvaluator(t, "variable \"unset\" {}\n"+formatRules(forEach, "key = rule.key", "port = rule.value"), Config{})
			checkQueries(t, e, evalmode.Plan, []queryCase{{"acme_firewall.f.rule", expected}})
		})
	}
}

func TestNestedDynamicBlockUsesOuterIterator(t *testing.T) {
	inner := formatBlock(`dynamic "port"`, "for_each = rule.value", "iterator = p", formatBlock("content", `name = "${rule.key}-${p.value}"`))
	checkQueries(t, createEvaluator(t, formatRules("{ a = [1, 2] }", inner), Config{}), evalmode.Plan, []queryCase{
		{"acme_firewall.f.rule[0].port[*].name", `["a-1", "a-2"]`},
	})
}

func TestErrorInDynamicBlockHasIteratorBindings(t *testing.T) {
	e := createEvaluator(t, formatRules(`{ a = "x" }`, "port = rule.value + 1"), Config{})
	failure := evaluateText(t, e, evalmode.Plan, "acme_firewall.f").Err()
	if failure == nil || len(failure.Bindings) != 2 || failure.Bindings[0].Name != "rule.key" || failure.Bindings[1].Value.AsString() != "x" {
		t.Errorf("error = %+v, expected the bindings rule.key and rule.value", failure)
	}
}
