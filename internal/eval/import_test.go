package eval

import (
	"testing"

	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/evalmode"
)

func TestImports(t *testing.T) {
	e := createEvaluator(t, formatData("r", `for_each = toset(["a", "b"])`)+formatBlock(`resource "acme_thing" "t"`)+
		formatBlock("import", `for_each = { a = "first" }`, "to = terraform_data.r[each.key]", "id = each.value")+
		formatBlock("import", "to = acme_thing.t", `id = "x"`), Config{})
	checkQueries(t, e, evalmode.Next, []queryCase{
		{`terraform_data.r["a"].id`, `"first"`},
		{`terraform_data.r["b"].id`, formatUnknown(code.Computed, `terraform_data.r["b"].id`)},
		{"acme_thing.t.id", formatUnknown(code.NotImported, "acme_thing.t.id")},
	})
}

func TestImportDiagnostics(t *testing.T) {
	for arguments, expected := range map[string]code.Code{
		"to = terraform_data.r[0]\nid = null":                                      code.InvalidImportIDArgument,
		"to = terraform_data.r[0]\nid = []":                                        code.IncorrectValueType,
		"to = terraform_data.r[0]\nid = terraform_data.other.id":                   code.InvalidImportIDArgument,
		"to = terraform_data.r[0]\nid = terraform_data.r[0].id":                    code.InvalidImportIDArgument,
		"to = terraform_data.r[0]\nid = \"a\"\nfor_each = 1":                       code.InvalidForEachArgument,
		"to = terraform_data.r[each.value]\nid = \"a\"\nfor_each = sensitive([0])": code.InvalidIndexExpression,
	} {
		e := createEvaluator(t, formatData("r", "count = 1")+formatData("other")+formatBlock("import", arguments), Config{})
		root := e.Pass(evalmode.Plan).Root()
		if _, diagnostics := root.EvaluateImports(root.Tree().Imports); len(diagnostics) != 1 || diagnostics[0].Code != expected {
			t.Errorf("%s: diagnostics = %+v, expected %s", arguments, diagnostics, expected)
		}
	}
}
