package main

import (
	"fmt"
	"io"
	"path/filepath"
)

// A terragruntUnit compares one expression in a unit with `terragrunt render`, which evaluates the same files but loads no
// module.
type terragruntUnit struct {
	// program is empty if there is none to compare with.
	program string
}

func (terragruntUnit) title() string { return "one expression in a Terragrunt unit" }

func (u terragruntUnit) measure(b bench) ([]row, error) {
	dir, err := newUnitTree().prepare(b.scratch)
	b.terraform = ""
	if err == nil && u.program != "" {
		b.terraform, err = locate(u.program)
	}
	if err != nil {
		return nil, err
	}
	const expected = `"prod-eu-west-1-7"`
	return label{name: u.title()}.compare(b, filepath.Join(dir, "live", "prod", "app"),
		command{args: []string{"-e", "var.input_7"}, verify: hasLines(expected)},
		&command{args: []string{"render", "--json"}, verify: containsText(`"input_7":` + expected)},
	)
}

// newUnitTree has no dependency, for which Terragrunt would run Terraform.
func newUnitTree() module {
	const inputs = 50
	text := func(content string) func(io.Writer) { return func(w io.Writer) { fmt.Fprint(w, content) } }
	return module{files: files{
		"live/root.hcl": text(`locals {
  settings = read_terragrunt_config(find_in_parent_folders("env.hcl")).locals
}
generate "names" {
  path      = "names.tf"
  if_exists = "overwrite_terragrunt"
  contents  = "locals { region = \"${local.settings.region}\" }"
}
remote_state {
  backend  = "local"
  generate = { path = "backend.tf", if_exists = "overwrite_terragrunt" }
  config   = { path = "${get_parent_terragrunt_dir()}/${path_relative_to_include()}.tfstate" }
}
inputs = local.settings
`),
		"live/prod/env.hcl": text("locals {\n  env    = \"prod\"\n  region = \"eu-west-1\"\n}\n"),
		"live/prod/app/terragrunt.hcl": func(w io.Writer) {
			fmt.Fprint(w, `include "root" {
  path   = find_in_parent_folders("root.hcl")
  expose = true
}
terraform {
  source = "../../../modules//app"
}
locals {
  prefix = "${include.root.locals.settings.env}-${include.root.locals.settings.region}"
}
inputs = {
`)
			for n := range inputs {
				fmt.Fprintf(w, "  input_%d = \"${local.prefix}-%d\"\n", n, n)
			}
			fmt.Fprint(w, "}\n")
		},
		"modules/app/main.tf": func(w io.Writer) {
			for n := range inputs {
				fmt.Fprintf(w, "variable \"input_%d\" { type = string }\nresource \"terraform_data\" \"item_%d\" { input = var.input_%d }\n", n, n, n)
			}
		},
	}}
}
