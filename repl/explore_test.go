package repl

import (
	"encoding/json/v2"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/mattn/go-runewidth"

	"github.com/hclconsole/hclconsole/internal/fixture"
	"github.com/hclconsole/hclconsole/internal/service"
)

const exploredModule = `
-- main.tf --
variable "region" {
  description = "Where\nit runs"
  default     = "north"
}
variable "absent" { type = string }
variable "token" {
  sensitive = true
  default   = { hunter2 = "hunter3" }
}
locals {
  sites  = { web = { ports = [80, 443], zone = "North-1" }, "db $${x}\n##[" = { ports = [], tags = toset(["north"]) } }
  mixed  = { token = var.token, members = toset(["north", var.absent]), app = terraform_data.app.input }
  broken = local.sites.nope
}
resource "terraform_data" "app" { input = var.region }
resource "terraform_data" "node" {
  for_each = { a = "north", b = "south" }
  input    = each.value
}
module "net" {
  source   = "./net"
  for_each = { east = 1 }
}
module "off" {
  source = "./net"
  count  = 0
}
-- net/main.tf --
variable "size" { default = 1 }
output "region_name" { value = "north" }
`

func newExploringConsole(t *testing.T, format Format, size func() (int, int)) testConsole {
	t.Helper()
	return newTestConsole(t, service.LoadOptions{Dir: fixture.Extract(t, exploredModule)}, Options{Format: format, Stdout: Stream{Size: size}})
}

func TestExploringCommands(t *testing.T) {
	c := newExploringConsole(t, Text, nil)
	// Each expected part must occur in the output, unless it starts with "not: ".
	for entry, expectedParts := range map[string][]string{
		"terraform_data.app.input":           {"(unknown: missing)\n", "# no state is loaded; in plan: \"north\"\n"},
		"terraform_data.app.id":              {"not: no state"},
		"var.absent":                         {"not: no state"},
		"local.mixed":                        {"in plan:\n#   .app = \"north\"\n", "not: .members"},
		"sensitive({ k = local.mixed.app })": {"not: .k", "not: north"},

		":find north in local.sites":   {`local.sites.web.zone = "North-1"`, "# 2 matches\n"},
		":find North in local.sites":   {"# 1 match\n"},
		":find 44 in local.sites":      {"local.sites.web.ports[1] = 443\n"},
		`:find "a in b" in ["a in b"]`: {`["a in b"][0] = "a in b"`},
		":find hunter in local.mixed":  {"# 0 matches · not searched: 1 secret, 1 unknown value\n"},
		":find token":                  {"var.token = (sensitive value)\n", "local.mixed.token = (sensitive value)\n", "1 failing name"},
		":find south":                  {`terraform_data.node["b"].input = "south"  # in plan`},
		":find x in":                   {"the command is written :find TEXT [in EXPR]"},
		`:find "x`:                     {"is not closed"},
		":find x in local.broken":      {"Unsupported attribute"},

		":table [{ a = 1 }, { b = \"\\u001b\" }, null]": {"(key)  a  b       (value)\n0      1\n1         \"\\x1b\"\n2                 null\n# 3 rows\n"},
		":table terraform_data.node":                    {"\nb ", `"south"`, "# 2 rows\n# no state is loaded; these are the values in plan\n"},
		":table terraform_data.app":                     {"# 1 row\n", "not: (key)"},
		":table [var.token]":                            {"0      (sensitive value)\n"},
		":table var.token":                              {"--show-sensitive"},
		":table var.absent":                             {"the value is unknown"},
		":table 1":                                      {"the value is a number"},

		":ls":            {"local.broken", "(error: Unsupported attribute)", "partly known", "not: var.size"},
		":ls var.reg":    {`var.region  main.tf:1  string  known  "north"  Where it runs`},
		":ls region":     {"var.region", `module.net["east"].output.region_name`, "module.off.output.region_name", "(no known instance)"},
		":ls var.":       {"var.token", "not: var.size"},
		":ls net":        {"module.net ", "not: var.size"},
		":ls module.net": {`module.net["east"].var.size`, "not: module.off"},
		":ls net.var":    {`module.net["east"].var.size`, "not: region_name"},
		":ls hunter":     {"no name in this module or below"},
	} {
		stdout, stderr := c.runEntries(t, entry)
		for _, part := range append(expectedParts, "not: hunter2", "not: hunter3") {
			if text, isExcluded := strings.CutPrefix(part, "not: "); strings.Contains(stdout+stderr, text) == isExcluded {
				t.Errorf("%s: expected %q in:\n%s%s", entry, part, stdout, stderr)
			}
		}
	}
}

func TestFoundExpressionsEvaluateToTheirValues(t *testing.T) {
	type record struct {
		Expr, Mode string
		Value      any
		InPlan     *record `json:"in_plan"`
		Matches    []record
	}
	c := newExploringConsole(t, JSON, nil)
	run := func(entry string) (decoded record) {
		stdout, _ := c.runEntries(t, entry)
		if err := json.Unmarshal([]byte(stdout), &decoded, json.MatchCaseInsensitiveNames(true)); err != nil {
			t.Fatalf("%s: %v", entry, err)
		}
		return decoded
	}
	for entry, expectedCount := range map[string]int{
		":find north": 8,
		":find north in values(local.sites)[*] # comment":  2,
		":find north in true ? [var.region] : [\"other\"]": 1,
	} {
		matches := run(entry).Matches
		if len(matches) != expectedCount {
			t.Errorf("%s has the matches %+v, expected %d", entry, matches, expectedCount)
		}
		for _, match := range matches {
			result := run(match.Expr)
			if match.Mode == "plan" && result.InPlan != nil {
				result = *result.InPlan
			}
			if !reflect.DeepEqual(result.Value, match.Value) {
				t.Errorf("%s evaluates to %v, expected %v", match.Expr, result.Value, match.Value)
			}
		}
	}
}

func TestPlanFallbackLeavesOtherOutputAlone(t *testing.T) {
	if stdout, _ := newExploringConsole(t, Value, nil).runEntries(t, "terraform_data.app.input"); stdout != "(known after apply)\n" {
		t.Errorf("format value prints %q", stdout)
	}
	const emptyState = "-- terraform.tfstate --\n" + `{"version": 4, "terraform_version": "1.15.5", "resources": []}`
	c := newTestConsole(t, service.LoadOptions{Dir: fixture.Extract(t, exploredModule+emptyState)}, Options{})
	if stdout, _ := c.runEntries(t, "terraform_data.app.input"); strings.Contains(stdout, "north") {
		t.Errorf("with a state the output is %q", stdout)
	}
}

func TestLargeValuesFitTheTerminal(t *testing.T) {
	const width, height = 80, 24
	c := newExploringConsole(t, Text, func() (int, int) { return width, height })
	const primitiveLast = `:table [for i in range(2) : { a = range(i, 30), b = range(i, 30), c = range(i, 30), z = "row number ${i} of this table" }]`
	const row = `{ for n in range(12) : "column_${n}" => n == 9 ? "row ${i}" : "日本語" }`
	for entry, expectedParts := range map[string][]string{
		`{ a = range(100), b = { c = 1 }, z = [for n in range(50) : { n = n }] }`: {"# list(number) · length 100", `"c" = 1`, `"z" = [`, "length 50", ":all"},
		`{ text = join("", range(1000)), b = var.token }`:                         {"# string · 2890 characters", "(sensitive value)"},
		fmt.Sprintf("[for i in range(99) : %s]", row):                             {"# object · length 12", "more elements"},
		fmt.Sprintf(":table [for i in range(99) : %s]", row):                      {"column_9", "more rows", "# 99 rows · 5 columns omitted: column_4,"},
		`:find 999 in [for n in range(50) : join(" ", range(1000))]`:              {`"…`, "998 999", "more matches"},
		primitiveLast: {"omitted: b, c\n"},
		":ls region":  {"var.region = \"north\"\n    string · known · main.tf:1 · Where it runs\n"},
	} {
		stdout, stderr := c.runEntries(t, entry)
		lines := strings.Split(stdout, "\n")
		isValid := len(lines) < height && stderr == ""
		for _, line := range lines {
			isValid = isValid && runewidth.StringWidth(line) <= width
		}
		for _, part := range expectedParts {
			isValid = isValid && strings.Contains(stdout, part)
		}
		if !isValid {
			t.Errorf("%s: expected %q within %d×%d in:\n%s%s", entry, expectedParts, width, height, stdout, stderr)
		}
	}
	if stdout, _ := c.runEntries(t, `{ for i in range(60) : "k${i}" => range(30) }`); strings.Count(stdout, "# list(number) · length 30\n") != 60 {
		t.Errorf("not every top-level key is visible in:\n%s", stdout)
	}
}

func TestPlanFallbackNamesItsAssumptions(t *testing.T) {
	const module = "-- main.tf --\n" + `resource "unbundled_role" "main" { name = "app" }`
	for format, expectedPattern := range map[Format]string{
		Text: `in plan:\n#   \[0\] = "app"\n# note: no schema`,
		JSON: `"value":\[null,null\].*"in_plan":\{"mode":"plan".*"value":\["app",null\].*"notes":\["no schema`,
	} {
		c := newTestConsole(t, service.LoadOptions{Dir: fixture.Extract(t, module)}, Options{Format: format})
		if stdout, _ := c.runEntries(t, "[unbundled_role.main.name, unbundled_role.main.other]"); !regexp.MustCompile(expectedPattern).MatchString(stdout) {
			t.Errorf("expected %s in:\n%s", expectedPattern, stdout)
		}
	}
}
