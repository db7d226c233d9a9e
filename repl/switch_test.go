package repl

import (
	"testing"

	"github.com/hclconsole/hclconsole/internal/fixture"
	"github.com/hclconsole/hclconsole/internal/service"
)

const switchModule = `
-- main.tf --
variable "size" { default = 1 }
variable "zone" { default = "a" }
variable "token" {
  sensitive = true
  default   = "hunter2"
}
resource "terraform_data" "node" {}
-- dev.tfvars --
size = 2
zone = "b"
-- prod env.tfvars --
size = 3
-- invalid.tfvars --
size = 4
token = "hunter3
-- terraform.tfstate.d/prod/terraform.tfstate --
{"version": 4, "resources": [{"mode": "managed", "type": "terraform_data", "name": "node",
  "provider": "provider[\"terraform.io/builtin/terraform\"]", "instances": [{"attributes": {"id": "prod-id"}}]}]}
-- terraform.tfstate.d/corrupt/terraform.tfstate --
{
`

func TestSwitchInputs(t *testing.T) {
	directory := fixture.Extract(t, switchModule)
	t.Chdir(directory)
	for name, test := range map[string]entryTest{
		"workspace":         {"var.size = 7\n:workspace prod\n:workspace\nterraform_data.node.id\nvar.size", "prod\nprod-id\n7\n", ""},
		"invalid workspace": {":workspace a/b\nterraform.workspace", "default\n", "is not a workspace name"},
		"corrupt state":     {":workspace prod\n:workspace corrupt\nterraform.workspace", "prod\n", "terraform.tfstate"},
		"precedence":        {":var-file dev.tfvars\n:var-file \"prod env.tfvars\"\nvar.size\nvar.zone\n:var-file ./dev.tfvars\nvar.size", "3\nb\n2\n", ""},
		"removal":           {":var-file dev.tfvars\n:var-file prod env.tfvars\n:var-file --remove dev.tfvars\nvar.zone\n:var-file", "a\nprod env.tfvars\n", ""},
		"override stays":    {"var.size = 7\n:var-file dev.tfvars\nvar.size", "7\n", ""},
		"missing file":      {":var-file nope.tfvars\nvar.size\n:var-file", "1\n", "does not exist"},
		"invalid file":      {":var-file invalid.tfvars\nvar.size\n:var-file", "1\n", "invalid.tfvars line 2"},
		"sensitive":         {":sensitive show\nvar.token\n:sensitive hide\n:sensitive\nvar.token", "hunter2\nhide\n", "sensitive"},
		"invalid choice":    {":sensitive on", "", ":sensitive show or :sensitive hide"},
	} {
		t.Run(name, func(t *testing.T) {
			test.check(t, newTestConsole(t, service.LoadOptions{Dir: directory}, Options{Format: Raw}))
		})
	}
}

func TestCompleteSwitchArguments(t *testing.T) {
	directory := fixture.Extract(t, switchModule)
	t.Chdir(directory)
	c := newTestConsole(t, service.LoadOptions{Dir: directory}, Options{})
	for line, expected := range map[string]string{
		":workspace p": "prod", ":var-file d": "dev.tfvars", ":var-file --r": "--remove", ":sensitive s": "show", ":save t": "terraform.tfstate.d/",
	} {
		if _, candidates := c.completeLine(line, len(line)); len(candidates) != 1 || candidates[0] != expected {
			t.Errorf("%q completes to %q, expected %q", line, candidates, expected)
		}
	}
}
