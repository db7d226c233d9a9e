package eval

import (
	"testing"

	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/evalmode"
)

const childModule = `
-- child/main.tf --
variable "size" { type = number }
variable "unit" { default = "GB" }
locals { doubled = var.size * 2 }
output "label" { value = "${local.doubled}${var.unit}" }
output "dir" { value = path.module }
`

func formatCall(name string, lines ...string) string {
	return formatBlock(`module "`+name+`"`, append(lines, `source = "./child"`)...)
}

func TestModuleOutputs(t *testing.T) {
	e := createEvaluator(t, formatCall("single", `size = "2"`)+formatCall("counted", "count = 2", "size = count.index")+
		formatCall("keyed", "for_each = { a = 5 }", "size = each.value", "unit = each.key")+
		formatBlock(`module "absent"`, `source = "acme/absent/aws"`)+childModule, Config{})
	checkQueries(t, e, evalmode.Plan, []queryCase{
		{"module.single", `{dir = "child", label = "4GB"}`},
		{"module.counted[*].label", `["0GB", "2GB"]`},
		{`module.keyed["a"].label`, `"10a"`},
		{"module.single.absent", formatError(code.UnsupportedAttribute)},
		{"module.absent.id", formatUnknown(code.OutputsNotInstalled, "module.absent")},
	})
	checkQueries(t, e, evalmode.Validate, []queryCase{{"module.single.label", formatUnknown(code.UnknownInValidate, "module.single.label")}})
	query := e.WithAddresses(Query{Expr: parseExpression(t, "module.counted[1].local.doubled"), Mode: evalmode.Plan})
	if actual := formatResult(e.Evaluate(query)); actual != "2" {
		t.Errorf("a local at an absolute address = %s, expected 2", actual)
	}
}

func TestModuleCallDiagnostics(t *testing.T) {
	checkModules(t, evalmode.Validate, []moduleCase{
		{"valid", formatCall("m", "size = 1") + childModule, ""},
		{"missing argument", formatCall("m") + childModule, code.MissingRequiredArgument},
		{"unknown argument", formatCall("m", "size = 1", "color = 1") + childModule, code.UnsupportedArgument},
		{"wrong type", formatCall("m", "size = []") + childModule, code.InvalidValueForInputVariable},
	})
}
