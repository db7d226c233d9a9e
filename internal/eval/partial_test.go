package eval

import (
	"testing"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/evalmode"
)

func TestPartialGivesSameValuesFromFewerInstances(t *testing.T) {
	const module = `
resource "terraform_data" "many" {
  count = 600
  input = "host-${count.index}"
}
resource "terraform_data" "few" { count = 2 }`
	whole := createEvaluator(t, module, Config{})
	for text, expectedPlanned := range map[string]int{
		"element(terraform_data.many[*].input, 607)":                   1,
		`element(terraform_data.many.*.id, "7")`:                       1,
		"element(terraform_data.many[*].input, sensitive(7))":          600,
		"[for n in [1, 2] : element(terraform_data.many[*], n).input]": 2,
		"element(terraform_data.many[*].input, -1)":                    600,
		"element(terraform_data.many[*].input, 1.5)":                   600,
		"element(terraform_data.many[*].absent, 1)":                    600,
		"element(terraform_data.many[*].id, length(timestamp()))":      600,
		"element(terraform_data.few[*].id, 1)":                         0,
	} {
		q := Query{Expr: parseExpression(t, text), Mode: evalmode.Plan}
		partial := whole.Fork().Partial()
		actual, expected := partial.Evaluate(q), whole.Evaluate(q)
		if !actual.Same(expected) || actual.Failed() && actual.Err().Summary != expected.Err().Summary {
			t.Errorf("%s: got %#v %v, expected %#v %v", text, actual.Value, actual.Diagnostics, expected.Value, expected.Diagnostics)
		}
		many := partial.Pass(evalmode.Plan).root.Resource(addr.Resource{Mode: addr.Managed, Type: "terraform_data", Name: "many"})
		if expectedPlanned < 600 && len(many.instances) != expectedPlanned {
			t.Errorf("%s: %d instances were planned, expected %d", text, len(many.instances), expectedPlanned)
		}
	}
}
