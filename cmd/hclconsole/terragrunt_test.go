package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hclconsole/hclconsole/internal/fixture"
)

// TestGetUnit runs the real Terraform against a Git repository on the disk.
func TestGetUnit(t *testing.T) {
	binary, work := findInstalledProgram(t, "terraform"), fixture.Extract(t, `
-- repo/app/main.tf --
variable "name" {}
module "shared" { source = "../shared" }
-- repo/shared/main.tf --
output "o" { value = "shared" }
-- unit/terragrunt.hcl --
terraform { source = "git::file://${get_terragrunt_dir()}/../repo//app" }
inputs = { name = "unit" }
`)
	fixture.CommitAll(t, filepath.Join(work, "repo"))
	expect := func(expected string, args ...string) {
		t.Helper()
		cmd := newCommand(t, work, append(args, "unit")...)
		cmd.Env = append(cmd.Env, "HOME="+work, "XDG_CACHE_HOME="+filepath.Join(work, "cache"),
			"PATH="+filepath.Dir(binary)+string(filepath.ListSeparator)+os.Getenv("PATH"))
		if output, _ := cmd.CombinedOutput(); !strings.Contains(string(output), expected) {
			t.Fatalf("%v: expected %q in:\n%s", args, expected, output)
		}
	}
	expect("Run hclconsole get", "-e", "var.name")
	expect("downloaded git::file://", "get")
	expect(`"unit shared"`, "-e", `"${var.name} ${module.shared.o}"`)
	expect("No errors found", "check")
	if entries, _ := os.ReadDir(filepath.Join(work, "unit")); len(entries) != 1 {
		t.Errorf("the unit's directory contains %v", entries)
	}
}

func TestUnitAgainstARevision(t *testing.T) {
	work := fixture.ExtractRepository(t, `
-- net/terragrunt.hcl --
-- net/main.tf --
-- size.hcl --
inputs = { size = "small" }
-- unit/terragrunt.hcl --
include "size" { path = "../size.hcl" }
dependency "net" { config_path = "../net" }
inputs = { id = dependency.net.outputs.id }
-- unit/main.tf --
variable "id" {}
variable "size" {}
resource "terraform_data" "linked" { triggers_replace = var.id }
resource "terraform_data" "sized" { triggers_replace = var.size }
-- after/net/terraform.tfstate --
{"version":4,"outputs":{"id":{"value":"net-1","type":"string"}},"resources":[]}
-- after/size.hcl --
inputs = { size = "large" }
`)
	output, _ := newCommand(t, work, "plan", "--base", "HEAD", "unit").CombinedOutput()
	if text := string(output); strings.Contains(text, "linked") || !strings.Contains(text, "sized is replaced") || !strings.Contains(text, "../size.hcl:1") {
		t.Errorf("the plan is:\n%s", text)
	}
}
