package repl

import (
	"strings"
	"testing"

	"github.com/hclconsole/hclconsole/internal/fixture"
	"github.com/hclconsole/hclconsole/internal/service"
)

func TestListingsRedactUndeclaredSecrets(t *testing.T) {
	directory := fixture.Extract(t, `
-- main.tf --
variable "from_environment" {}
variable "access" {}
variable "region" {}
provider "aws" {
  secret_key = var.access
  region     = var.region
}
locals { settings = { first = "${var.from_environment}-1", second = var.access, public = "shelter" } }
resource "terraform_data" "copy" { input = local.settings }
-- terraform.tfvars --
access = "hunter-file"
region = "eu-west-1"
`)
	options := service.LoadOptions{Dir: directory, Environ: []string{"TF_VAR_from_environment=hunter-environment"}}
	for _, format := range []Format{Text, JSON} {
		console := newTestConsole(t, options, Options{Format: format})
		stdout, stderr := console.runEntries(t, ":ls\n:find e\n:mode plan\n:ls\n:find e")
		if strings.Contains(stdout+stderr, "hunter") || !strings.Contains(stdout, "eu-west-1") || !strings.Contains(stdout, "shelter") {
			t.Errorf("format %s prints:\n%s%s", format, stdout, stderr)
		}
		if stdout, _ := console.runEntries(t, "var.access"); !strings.Contains(stdout, "hunter-file") {
			t.Errorf("format %s prints %s for a variable that is evaluated by name", format, stdout)
		}
	}
}
