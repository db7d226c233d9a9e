package repl

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hclconsole/hclconsole/internal/fixture"
	"github.com/hclconsole/hclconsole/internal/service"
)

const saveModule = `
-- main.tf --
variable "token" {
  sensitive = true
  default   = "hunter2"
}
locals {
  base    = 1 + 1
  derived = local.base * 10
}
output "total" { value = local.derived }
module "net" { source = "./net" }
-- net/main.tf --
locals { inner = 1 }
`

func TestSave(t *testing.T) {
	for name, test := range map[string]struct{ entries, expectedBody, expectedNotice string }{
		"references":       {"a=1\nlong=[for a in [a] : {a=a}]", "a    = 1\n  long = [for a in [local.a] : { a = a }]", ""},
		"interpolation":    {"a = 1\nb = \"${\"${a}\"}\"\nc = \"${a}-\"", "a = 1\n  b = local.a\n  c = \"${local.a}-\"", ""},
		"heredoc":          {"a = 1\nb = <<EOT\n ${a}\nEOT", "a = 1\n  b = <<EOT\n ${local.a}\nEOT", ""},
		"redefinition":     {"a = 0\na = 1\na = a + a\na = a * 2", "a_1 = 1\n  a_2 = local.a_1 + local.a_1\n  a   = local.a_2 * 2", ""},
		"last value":       {"1\na = _ + 1\n[{}]\nb = concat(_, _)", "a = 1 + 1\n  b_1 = [\n    {},\n  ]\n  b = concat(local.b_1, local.b_1)", ""},
		"name conflict":    {"base = 5\nlocal.b = base + local.base", "base_1 = 5\n  b      = local.base_1 + local.base", ""},
		"overridden local": {"local.base = local.base * 3", "base_1 = 1 + 1\n  base   = local.base_1 * 3", "the module declares local.base too"},
		"child module":     {"a = 1\n:cd module.net\nb = local.inner", "b = local.inner", "a is not saved: it was set in or for another module"},
		"secret":           {":sensitive show\na = sensitive(\"hunter3\")\nb = a\nc = var.token", "c = var.token", "b is not saved: it would fail"},
		"secret in _":      {"var.token\na = _\nb = 1", "b = 1", "a is not saved: it may hold a secret"},
		"variable":         {"var.token = \"hunter3\"\nb = 1", "b = 1", "var.token is not saved"},
		"console only":     {"a = output.total\nb = 1", "b = 1", "a is not saved: it would fail"},
		"cycle":            {"local.base = local.derived\nb = 1", "b = 1", "local.base is not saved: it would fail in the module: Cycle"},
	} {
		t.Run(name, func(t *testing.T) {
			c := newTestConsole(t, service.LoadOptions{Dir: fixture.Extract(t, saveModule)}, Options{})
			c.runEntries(t, test.entries)
			stdout, stderr := c.runEntries(t, ":save")
			if stdout != "locals {\n  "+test.expectedBody+"\n}\n" || !strings.Contains(stderr, test.expectedNotice) || c.Failed() {
				t.Errorf("Failed is %t, with the output\n%s%s", c.Failed(), stdout, stderr)
			}
		})
	}
}

func TestSavedFileHasTheSameValuesAndIsNotOverwritten(t *testing.T) {
	directory := fixture.Extract(t, saveModule)
	path := filepath.Join(directory, "saved.tf")
	c := newTestConsole(t, service.LoadOptions{Dir: directory}, Options{Format: Value})
	c.runEntries(t, `{ "for" = toset(["$${a}\n"]), "b c" = tomap({ k = -1 / 3 }), d = [tolist([1]), tostring(null), null, {}] }`+"\nx = _\ny = [x, _.d]")
	expected, _ := c.runEntries(t, "y")
	c.runEntries(t, ":save "+path+"\n:unset")
	if actual, stderr := c.runEntries(t, "local.y"); actual != expected || c.Failed() {
		t.Fatalf("the saved value is\n%s%s\nexpected\n%s", actual, stderr, expected)
	}
	_, stderr := c.runEntries(t, "z = 1\n:save "+path)
	if content, err := os.ReadFile(path); err != nil || strings.Contains(string(content), "z =") || !strings.Contains(stderr, "overwrites no file") {
		t.Errorf("a second :save prints %q, and leaves %q, error %v", stderr, content, err)
	}
}
