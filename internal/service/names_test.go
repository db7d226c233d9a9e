package service

import (
	"testing"

	"github.com/hclconsole/hclconsole/internal/addr"
)

func TestDeclarationsAndReferences(t *testing.T) {
	view := loadView(t, sampleModule, LoadOptions{})
	module := requireNoError(view.ResolveScope(inPlan, "module.net[0]"))(t).Module
	declarations := requireNoError(view.ListNames(EvalContext{Scope: addr.Instance{Module: module}}, ""))(t)
	if len(declarations) != 3 || declarations[0].Header.Filename != "net/main.tf" {
		t.Errorf("the declarations are %+v", declarations)
	}
	declaration := requireNoError(view.FindDeclaration(module, "terraform_data.link.id"))(t)
	if declaration.Address != "module.net[0].terraform_data.link" || declaration.Header.Start.Line != 2 {
		t.Errorf("the declaration is %+v", declaration)
	}
	references := requireNoError(view.FindReferences(nil, "var.region"))(t)
	if len(references.Direct) != 1 || references.Direct[0].User != "local.name" || len(references.Indirect) == 0 {
		t.Errorf("the references are %+v", references)
	}
	_, err := view.FindDeclaration(nil, "local.site")
	expectError(t, err, `Did you mean "local.sites"?`)
}

func TestDescribeFunctionNamesTheReleaseThatLacksIt(t *testing.T) {
	view := loadView(t, sampleModule, LoadOptions{Version: "1.2.0"})
	for name, isMissing := range map[string]bool{"upper": false, "startswith": true} {
		if function := requireNoError(view.DescribeFunction(name))(t); function.Signature == "" || (function.MissingIn != "") != isMissing {
			t.Errorf("%s is described as %+v", name, function)
		}
	}
	_, err := view.DescribeFunction("uper")
	expectError(t, err, `Did you mean "upper"?`)
}
