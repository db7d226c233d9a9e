package repl

import (
	"flag"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/fixture"
	"github.com/hclconsole/hclconsole/internal/service"
)

var secretExpressionCount = flag.Int("secret-expressions", 60, "how many random expressions the search for secrets tries")

// listSecretFiles returns a module with a secret in every kind of source, as a value and as a key.
func listSecretFiles() fixture.Files {
	return fixture.Files{
		"main.tf": `
variable "s" {
  sensitive = true
  default   = "hunter1"
}
variable "e" {
  ephemeral = true
  default   = "hunter2"
}
variable "m" {
  sensitive = true
  type      = map(object({ a = optional(string, "hunter3"), enabled = optional(bool) }))
}
variable "flag" {
  sensitive = true
  type      = any
}
locals {
  o     = sensitive({ "hunter4" = "hunter5" })
  plain = { a = "x", b = "y" }
  doc   = yamldecode(sensitive(file("secret.yaml")))
}
resource "aws_vpc" "v" {}
resource "nobody_thing" "n" {}
resource "terraform_data" "d" { input = { (var.s) = var.s } }
resource "terraform_data" "keyed" { for_each = local.plain }
resource "local_sensitive_file" "f" {
  filename = "f"
  content  = "hunter6"
}
module "child" {
  source = "./child"
  secret = { a = "hunter7" }
}
output "out" {
  sensitive = true
  value     = ["hunter8"]
}`,
		"child/main.tf":    "variable \"secret\" { sensitive = true }\noutput \"o\" {\n  value = var.secret\n  sensitive = true\n}",
		"terraform.tfvars": `m = { hunter9 = { enable = "hunter10" } }` + "\n" + `flag = "hunter11"`,
		"secret.yaml":      "hunter12: hunter13\non: no\n",
		"t.tpl":            "${x}%{ for k, v in y }${k}${v.a}%{ endfor }",
		"terraform.tfstate": `{"version": 4, "terraform_version": "1.15.5", "resources": [{"mode": "managed", "type": "terraform_data", "name": "d",
 "provider": "provider[\"terraform.io/builtin/terraform\"]", "instances": [{"attributes": {"id": "a",
 "input": {"value": {"hunter1": "hunter14"}, "type": ["object", {"hunter1": "string"}]}},
 "sensitive_attributes": [[{"type": "get_attr", "value": "input"}]]}]}]}`,
	}
}

// generateExpression returns a random expression, in whose rules each X is a subexpression. Many are ill typed, since errors quote values.
func generateExpression(random *rand.Rand, depth int) string {
	leaves := []string{
		"var.s", "var.s", "var.e", "var.m", "var.flag", "local.o", "local.o", "local.doc", "local.plain", "module.child.o", "module.child", "output.out",
		"terraform_data.d", "terraform_data.d.input", "local_sensitive_file.f", "local_sensitive_file.f.content", "[]", "{}", "null", `"a"`,
	}
	rules := []string{
		"[X]", "[X, X]", "{ a = X }", "{ (X) = X }", "(X)[X]", "(X).a", "(X)[0]", "(X)[*]", `"${X}-"`, "(X == X)", "(false ? X : X)", "(true ? X : X)",
		"(false ? [X] : [])", "(false ? { a = X } : null)", "(X == X ? X : X)", "tolist([X, null])[1]", "slice(tolist([X]), 0, 0)", "concat([X], [X])",
		"merge(X, X)", "keys(X)", "values(X)", "lookup(X, X, X)", "lookup(X, X)", "try(X, X)", "try((X)[X], 1)", "can(tonumber(X))", "coalesce(X, X)",
		"[for k, v in X : k]", "[for k, v in X : v.nope]", "[for k, v in X : local.plain[k]]", "[for k, v in X : aws_vpc.v[k]]", "{ for k, v in X : 1 => k }",
		"{ for k, v in X : k => v if k == X }", "[for k, v in X : try(tonumber(k), lookup(local.plain, k, 0))]", "{ for v in [X, X] : v => 1 }",
		"aws_vpc.v[X]", "nobody_thing.n[X]", "terraform_data.keyed[X]", "module.child[X]", "local.plain[X]", "contains([X], X)", "toset([X, X])",
		"tomap({ a = X, b = X })", "tonumber(X)", "jsondecode(X)", "yamldecode(jsonencode(X))", "file(X)", `templatefile("t.tpl", { x = X, y = X })`,
		`templatefile("t.tpl", X)`, "zipmap([X], [X])", "flatten([X])", "alltrue([X == X])", `fileset(".", X)`,
	}
	if depth == 0 {
		return leaves[random.IntN(len(leaves))]
	}
	return regexp.MustCompile(`X`).ReplaceAllStringFunc(rules[random.IntN(len(rules))], func(string) string {
		return generateExpression(random, random.IntN(depth))
	})
}

func TestNoOutputShowsASecret(t *testing.T) {
	directory := listSecretFiles().Extract(t)
	random := rand.New(rand.NewPCG(5, 6))
	entries := []string{
		":source var.m", ":source var.s", ":source module.child", ":source output.out", ":source local_sensitive_file.f",
		":refs var.s", ":status", ":diff", ":check", ":ls", ":ls e", ":find unte",
	}
	for index := range *secretExpressionCount {
		text := generateExpression(random, 1+index%3)
		entries = append(entries, text, ":all :why "+text, ":frame", ":cd", ":all :trace "+text, ":type "+text, ":diff "+text)
		entries = append(entries, ":table "+text, ":find unte in "+text)
	}
	countLeaks := func(mode evalmode.Mode, format Format, showSensitive bool) (leakCount int) {
		c := newTestConsole(t, service.LoadOptions{Dir: directory, ShowSensitive: showSensitive}, Options{Context: service.EvalContext{Mode: mode}, Format: format})
		for _, entry := range entries {
			stdout, stderr := c.runEntries(t, entry)
			output := strings.ToLower(stdout + stderr)
			isLeak := strings.Contains(output, "hunter")
			if isLeak {
				leakCount++
			}
			if isLeak && !showSensitive || strings.Contains(output, "internal error") {
				t.Errorf("%s in mode %s:\n%s%s", entry, mode, stdout, stderr)
			}
		}
		return leakCount
	}
	countLeaks(evalmode.Known, Text, false)
	countLeaks(evalmode.Plan, Text, false)
	countLeaks(evalmode.Next, JSON, false)
	countLeaks(evalmode.Known, JSON, false)
	countLeaks(evalmode.Validate, Raw, false)
	if shownCount := countLeaks(evalmode.Known, Text, true); shownCount < len(entries)/4 {
		t.Errorf("even on request only %d of %d entries show a secret, so the search proves little", shownCount, len(entries))
	}
}
