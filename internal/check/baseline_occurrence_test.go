package check

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hclconsole/hclconsole/internal/fixture"
	"github.com/hclconsole/hclconsole/internal/session"
)

const baselineModule = `
variable "cidrs" { type = map(string) }
resource "terraform_data" "n" {
  for_each = var.cidrs
  input    = cidrsubnet(each.value, 8, 1)
}
variable "size" {
  validation {
    condition     = var.size < 10
    error_message = "too big"
  }
  validation {
    condition     = var.size % 2 == 0
    error_message = "odd"
  }
}
variable "shape" { type = object({ a = number, b = number }) }
variable "list" {}
locals { numbers = [for text in var.list : tonumber(text)] }
variable "rules" {}
resource "acme_firewall" "f" {
  dynamic "rule" {
    for_each = var.rules
    content { port = tonumber(rule.value) }
  }
}
variable "password" {
  sensitive = true
  type      = map(number)
}
`

const baselineValues = `
cidrs    = { a = "10.0.0.0/16", b = "bad" }
size     = 50
shape    = { a = "x", b = 1 }
list     = ["x", "1"]
rules    = { a = "80", b = "http" }
password = { hunter2 = "hunter2" }
unused   = 1
`

// checkAfterEdit checks the module against a baseline, after moving every line down and replacing old with replacement in the variable file.
func checkAfterEdit(t *testing.T, baselineText, old, replacement string) Report {
	t.Helper()
	dir := fixture.Files{
		"main.tf": "\n# moved\n" + baselineModule, "terraform.tfvars": "\n\n" + strings.Replace(baselineValues, old, replacement, 1), "b.json": baselineText,
	}.Extract(t)
	return checkDir(t, session.Options{Dir: dir}, Options{Baseline: filepath.Join(dir, "b.json")})
}

func recordBaseline(t *testing.T, values string, showSensitive bool) string {
	t.Helper()
	dir := fixture.Files{"main.tf": baselineModule, "terraform.tfvars": values}.Extract(t)
	path := filepath.Join(dir, "b.json")
	report := checkDir(t, session.Options{Dir: dir, ShowSensitive: showSensitive}, Options{ForBaseline: true})
	_, writeErr := WriteBaseline(path, []RootReport{{Report: report}})
	text, readErr := os.ReadFile(path)
	if err := errors.Join(writeErr, readErr); err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestBaselineReportsNewOccurrences(t *testing.T) {
	recorded := recordBaseline(t, baselineValues, false)
	for name, c := range map[string]struct{ old, replacement, expectedCode string }{
		"moved lines":           {},
		"new passing instance":  {`b = "bad"`, `b = "bad", c = "10.1.0.0/16"`, ""},
		"same rule":             {"50", "60", ""},
		"other instance":        {`a = "10.0.0.0/16", b = "bad"`, `a = "bad", b = "10.0.0.0/16"`, "error-in-function-call"},
		"further instance":      {`b = "bad"`, `b = "bad", c = "bad"`, "error-in-function-call"},
		"other rule":            {"50", "3", "invalid-value-for-variable"},
		"further rule":          {"50", "51", "invalid-value-for-variable"},
		"missing attribute":     {`a = "x", b = 1`, `a = 1`, "invalid-value-for-input-variable"},
		"further iteration":     {`"x", "1"`, `"x", "y"`, "invalid-function-argument"},
		"further dynamic block": {`b = "http"`, `b = "http", c = "ssh"`, "invalid-function-argument"},
		"other name":            {"unused  ", "siez", "value-for-undeclared-variable"},
		"further name":          {"unused   = 1", "unused = 1\nsiez = 3", "value-for-undeclared-variable"},
	} {
		var codes []string
		for _, diagnostic := range checkAfterEdit(t, recorded, c.old, c.replacement).Diagnostics {
			codes = append(codes, string(diagnostic.Code))
		}
		if actual := strings.Join(codes, " "); actual != c.expectedCode {
			t.Errorf("%s: actual the diagnostics %q, expected %q", name, actual, c.expectedCode)
		}
	}
}

func TestBaselineIsIndependentOfSensitiveValues(t *testing.T) {
	expected := recordBaseline(t, baselineValues, false)
	if actual := recordBaseline(t, strings.ReplaceAll(baselineValues, "hunter2", "swordfish"), true); actual != expected {
		t.Errorf("actual\n%s\nexpected\n%s", actual, expected)
	}
}

// The fixture was written for baselineModule by the release that recorded no occurrences.
func TestBaselineWithoutOccurrencesAcceptsAll(t *testing.T) {
	recorded, err := os.ReadFile("testdata/baseline-without-occurrences.json")
	if err != nil {
		t.Fatal(err)
	}
	for _, replacement := range []string{`b = "bad"`, `b = "bad", c = "bad"`} {
		report := checkAfterEdit(t, string(recorded), `b = "bad"`, replacement)
		if len(report.Diagnostics) != 0 || len(report.Accepted) != 7 || report.OutdatedCount != 0 {
			t.Errorf("%s: actual the diagnostics %q, %d accepted and %d outdated",
				replacement, formatLocations(report.Diagnostics), len(report.Accepted), report.OutdatedCount)
		}
	}
}
