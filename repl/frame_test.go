package repl

import (
	"strings"
	"testing"

	"github.com/hclconsole/hclconsole/internal/fixture"
	"github.com/hclconsole/hclconsole/internal/service"
)

// expectOutput runs entries on the module in archive. Its output must contain each of parts, or lack one that starts with "not: ".
func expectOutput(t *testing.T, archive, entries string, parts ...string) testConsole {
	t.Helper()
	c := newTestConsole(t, service.LoadOptions{Dir: fixture.Extract(t, archive)}, Options{Format: Text})
	stdout, stderr := c.runEntries(t, entries)
	for _, part := range parts {
		if text, isAbsent := strings.CutPrefix(part, "not: "); strings.Contains(stdout+stderr, text) == isAbsent {
			t.Errorf("%q prints\n%s%s\nexpected %q", entries, stdout, stderr, part)
		}
	}
	return c
}

func TestFrameEntersTheScopeOfTheFailingExpression(t *testing.T) {
	const header = `
-- child/main.tf --
variable "sizes" {
  type = list(number)
  validation {
    condition     = alltrue([for size in var.sizes : size > 0])
    error_message = "Too small."
  }
}
-- main.tf --
locals { sizes = { a = 1, b = null } }
`
	const call = "module \"child\" {\nsource = \"./child\"\n"
	for name, test := range map[string]struct{ block, entry, expected string }{
		"for_each":         {`resource "terraform_data" "x" { for_each = { for k, v in local.sizes : k => v + 1 } }`, "upper(k)", `"B"`},
		"count":            {`resource "terraform_data" "x" { count = sum([for k, v in local.sizes : v + 1]) }`, "upper(k)", `"B"`},
		"null count":       {`resource "terraform_data" "x" { count = local.sizes.b }`, "local.sizes.a + 41", "42"},
		"undeclared count": {`resource "terraform_data" "x" { count = local.size }`, "local.sizes.a + 41", "42"},
		"module count":     {call + "sizes = []\ncount = sum([for k, v in local.sizes : v + 1])\n}", "upper(k)", `"B"`},
		"argument type":    {call + "sizes = keys(local.sizes)\n}", "local.sizes.a + 41", "42"},
		"instance":         {call + "for_each = local.sizes\nsizes = [each.value + 1]\n}", "upper(each.key)", `"B"`},
		"validation":       {call + "count = 2\nsizes = [1 - count.index]\n}", "count.index + local.sizes.a + size + 40", "42"},
	} {
		t.Run(name, func(t *testing.T) {
			expectOutput(t, header+test.block, ":why\n:frame\n"+test.entry, "# in the root module", "\n"+test.expected+"\n", "not: each is (")
		})
	}
}

func TestWhyListsOnlyTheElementThatAnErrorNames(t *testing.T) {
	const header = "-- data.yaml --\na: [x]\nb: x\nc: [x]\n-- list.yaml --\n- x\n- [x]\n- x\n-- tags.yaml --\na: x\nb: [x]\nc: x\n" +
		"-- child/main.tf --\nvariable \"m\" { type = map(list(string)) }\n-- main.tf --\n"
	for name, block := range map[string]string{
		"variable": "module \"child\" {\nsource = \"./child\"\nm = yamldecode(file(\"data.yaml\"))\n}",
		"output":   "output \"m\" {\ntype = map(list(string))\nvalue = yamldecode(file(\"data.yaml\"))\n}",
		"argument": `resource "aws_vpc" "x" { tags = yamldecode(file("tags.yaml")) }`,
		"function": `locals { text = join(",", yamldecode(file("list.yaml"))) }`,
	} {
		t.Run(name, func(t *testing.T) { expectOutput(t, header+block, ":why", ".yaml:2", "not: .yaml:1", "not: .yaml:3") })
	}
}

func TestWhyHasNoNoteForAFilterThatPasses(t *testing.T) {
	const module = "-- main.tf --\nlocals { names = [\"a\", \"skip\"] }"
	for _, filter := range []string{`name != "skip"`, `!(name == "skip")`, `!contains(["skip"], name)`} {
		loop := "{ for name in local.names : name => 1 if " + filter + " }"
		expectOutput(t, module, ":all :why "+loop+".a", "not: \n! ")
		expectOutput(t, module, ":all :why [for name in local.names : 1 if "+filter+"][0]", "not: \n! ")
	}
	expectOutput(t, module, `:why { for name in local.names : name => 1 if name != "skip" }`, `both sides are "skip"`, "not: is not")
}
