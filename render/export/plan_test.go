package export

import (
	"fmt"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/check"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/fixture"
	"github.com/hclconsole/hclconsole/internal/plan"
	"github.com/hclconsole/hclconsole/internal/service"
	"github.com/hclconsole/hclconsole/internal/value"
)

const planFixture = `
-- main.tf --
terraform {
  required_providers {
    null = { source = "hashicorp/null", version = "~>3" }
  }
}
provider "null" {}
variable "password" {
  default   = "hunter2"
  sensitive = true
}
resource "terraform_data" "a" {
  count = 1
  input = var.password
  provisioner "local-exec" { command = "true" }
}
module "child" {
  source     = "./child"
  name       = "x"
  depends_on = [terraform_data.a]
}
output "name" { value = module.child.name }
-- child/main.tf --
variable "name" {}
resource "null_resource" "b" {}
output "name" { value = var.name }
`

// TestEncodePlanOfModule loads files, because the representation includes the configuration.
func TestEncodePlanOfModule(t *testing.T) {
	var engine service.Service
	t.Cleanup(func() { _ = engine.Close() })
	view, err := engine.Load(t.Context(), service.LoadOptions{Dir: fixture.Extract(t, planFixture), Environ: []string{}})
	if err != nil {
		t.Fatal(err)
	}
	document := EncodePlan(newPrinter(), view.Plan(evalmode.Plan))
	if strings.Contains(document, "hunter2") {
		t.Errorf("the plan has the secret: %s", document)
	}
	const root = "configuration.root_module."
	expectFields(t, document, fields{
		"applyable": "true", "errored": "false", "output_changes.name.after": `"x"`,
		"planned_values.outputs.name":                                      `{"sensitive":false,"type":"string","value":"x"}`,
		"planned_values.root_module.resources.0.index":                     "0",
		"planned_values.root_module.resources.0.sensitive_values.input":    "true",
		"planned_values.root_module.child_modules.0.resources.0.address":   `"module.child.null_resource.b"`,
		"configuration.provider_config.null.version_constraint":            `"~> 3.0"`,
		root + "variables.password":                                        `{"sensitive":true}`,
		root + "resources.0.count_expression":                              `{"constant_value":1}`,
		root + "resources.0.expressions.input":                             `{"references":["var.password"]}`,
		root + "resources.0.provisioners.0.type":                           `"local-exec"`,
		root + "module_calls.child.depends_on":                             `["terraform_data.a"]`,
		root + "module_calls.child.module.resources.0.provider_config_key": `"null"`,
	})
}

func newChange(name string, action plan.Action) *plan.Change {
	return &plan.Change{Addr: addr.Instance{Resource: addr.Resource{Type: "a", Name: name}}, Action: action}
}

func TestConvertResourceChange(t *testing.T) {
	root, next := newChange("root", plan.DeleteThenCreate), newChange("next", plan.NoOp)
	root.Before = cty.ObjectVal(attributes{"id": cty.UnknownVal(cty.String), "key": newSecret()})
	root.After = cty.ObjectVal(attributes{"id": cty.UnknownVal(cty.String), "key": newSecret()})
	root.Forcing = []value.Path{{value.Name("key")}}
	root.Causes = []plan.Cause{{Locations: []plan.Location{{Label: "local.key", Range: newRange("main.tf", 2)}}}}
	next.Causes, next.ImportID, next.Previous = []plan.Cause{{Upstream: &root.Addr}}, cty.StringVal("i-1"), &newChange("old", plan.NoOp).Addr
	planned := plan.New([]*plan.Change{root, next}, nil, nil)

	expectFields(t, EncodeJSON(converter{}.convertResourceChange(planned, root)), fields{
		"change.actions": `["delete","create"]`, "change.before": `{"id":null,"key":null}`, "change.after": `{"key":null}`,
		"change.after_unknown": `{"id":true}`, "change.after_sensitive": `{"key":true}`, "change.replace_paths": `[["key"]]`,
		"hclconsole.opaque_paths": `[["id"]]`,
	})
	expectFields(t, EncodeJSON(converter{}.convertResourceChange(planned, next)), fields{
		"previous_address": `"a.old"`, "change.importing": `{"id":"i-1"}`,
		"hclconsole.because": `["a.root"]`, "hclconsole.from": `[{"label":"local.key","file":"main.tf","line":2}]`,
	})
}

func TestMarkdownKeepsUserTextInCode(t *testing.T) {
	change := newChange("b", plan.Create)
	change.Causes = []plan.Cause{{Text: "```<b>"}}
	actual := FormatMarkdown(newPrinter(), check.Preview{Plan: plan.New([]*plan.Change{change}, nil, nil)})
	for _, expected := range []string{"### hclconsole plan: 1 to add\n", "from ```` ```<b> ````\n", "````diff\n+   a.b is created: ```<b>\n````\n"} {
		if !strings.Contains(actual, expected) {
			t.Errorf("expected %q in:\n%s", expected, actual)
		}
	}
}

func TestMarkdownFitsIntoAComment(t *testing.T) {
	for name, causeCount := range map[string]int{"more lines": 1, "more root causes": 3000} {
		var changes []*plan.Change
		for index := range 3000 {
			change := newChange(fmt.Sprint("resource_", index), plan.Delete)
			change.Causes = []plan.Cause{{Text: fmt.Sprint("cause ", index%causeCount)}}
			changes = append(changes, change)
		}
		actual := FormatMarkdown(newPrinter(), check.Preview{Plan: plan.New(changes, nil, nil)})
		if len(actual) > maxCommentLength || !strings.Contains(actual, name) {
			t.Errorf("the comment has %d bytes; expected at most %d, and %q", len(actual), maxCommentLength, name)
		}
	}
}
