package loader

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/fixture"
)

// In testdata/*.txtar each expected diagnostic is on its line, after "#!".
func TestDiagnostics(t *testing.T) {
	for _, archive := range fixture.LoadAll(t, "testdata/*.txtar") {
		t.Run(archive.Name, func(t *testing.T) {
			module, name, expected := archive.Files, archive.Name, []string{}
			for fileName, content := range module {
				for i, line := range strings.Split(content, "\n") {
					for _, title := range strings.Split(line, "#! ")[1:] {
						expected = append(expected, fmt.Sprintf("%s:%d %s", fileName, i+1, strings.TrimSpace(title)))
					}
				}
			}
			options := Options{Dialect: TerraformOnly, AllowsRemovedSyntax: strings.Contains(name, "legacy")}
			if strings.Contains(name, "tofu") {
				options.Dialect = Either
			}
			got := formatDiagnostics(loadFiles(t, module, options).Root.Diagnostics...)
			slices.Sort(got)
			if slices.Sort(expected); !slices.Equal(got, expected) {
				t.Errorf("got:\n%s\nexpected:\n%s", strings.Join(got, "\n"), strings.Join(expected, "\n"))
			}
		})
	}
}

func TestResource(t *testing.T) {
	root := loadFiles(

		t, fixture.Files{"main.tf": `
terraform {
  required_providers { cloud = { source = "Example/Sky", version = "~> 2" } }
}
resource "aws_thing" "a" {
  provider   = cloud.east["x"]
  depends_on = ["module.m"]
  z          = 1
  a          = 2
  _ { count = 3 }
  dynamic "rule" {
    for_each = []
    iterator = r
    content {}
  }
  lifecycle {
    enabled        = true
    ignore_changes = [tags["a"], "name"]
  }
}`}, Options{}).
		Root
	assertDiagnostics(t, root.Diagnostics)
	r := root.Resources[addr.Resource{Type: "aws_thing", Name: "a"}]
	assertEqual(t, "provider", r.Provider, addr.Provider{Namespace: "example", Type: "sky"})
	assertEqual(t, "provider key", r.ProviderRef.String()+evaluateToJSON(t, r.ProviderKey), `cloud.east"x"`)
	assertEqual(t, "depends_on", r.DependsOn[0].RootName(), "module")
	assertEqual(t, "only enabled", r.Count == nil && r.Enabled != nil, true)
	assertEqual(t, "order", r.Body.Attributes[0].Name+r.Body.Attributes[1].Name+r.Body.Attributes[2].Name, "zacount")
	assertEqual(t, "dynamic", r.Body.Blocks[0].Type+r.Body.Blocks[0].Dynamic.Iterator, "ruler")
	ignored, _ := r.IgnoreChanges[0].TraverseRel(cty.ObjectVal(map[string]cty.Value{"tags": cty.MapVal(map[string]cty.Value{"a": cty.True})}))
	assertEqual(t, "ignore_changes", encodeJSON(t, ignored), "true")
}

func TestOverrides(t *testing.T) {
	root := loadFiles(

		t, fixture.Files{
			"main.tf": `
variable "v" {
  type    = string
  default = 1
}
locals { l = 1 }
resource "a_b" "r" {
  for_each = {}
  kept     = 1
  changed  = 1
  rule {}
  rule {}
  other {}
  lifecycle { ignore_changes = [kept] }
}`,
			"a_override.tf.json": `{"locals": {"l": 2}, "resource": {"a_b": {"r": {"changed": 2, "rule": {"x": 1}}}}}`,
			"override.tf": `
variable "v" { type = any }
locals { l = 3 }
resource "a_b" "r" {
  count = 1
  lifecycle {
    prevent_destroy      = true
    ignore_changes       = []
    replace_triggered_by = [a_b.c]
  }
}`,
		}, Options{}).
		Root
	assertDiagnostics(t, root.Diagnostics)
	assertEqual(t, "default", encodeJSON(t, root.Variables["v"].Default), `"1"`)
	assertEqual(t, "local", evaluateToJSON(t, root.Locals["l"].Expr), "3")
	assertEqual(t, "ranges", len(root.Locals["l"].Ranges), 3)
	r := root.Resources[addr.Resource{Type: "a_b", Name: "r"}]
	values := map[string]string{}
	for _, attr := range r.Body.Attributes {
		values[attr.Name] = evaluateToJSON(t, attr.Expr)
	}
	assertEqual(t, "arguments", fmt.Sprint(values), `map[changed:2 kept:1 rule:{"x":1}]`)
	assertEqual(t, "blocks", len(r.Body.Blocks), 1)
	assertEqual(t, "count wins", r.Count != nil && r.ForEach == nil, true)
	assertEqual(t, "lifecycle merged", r.PreventDestroy && len(r.IgnoreChanges) == 1 && r.ReplaceTriggeredBy == nil, true)
}

func TestJSON(t *testing.T) {
	p := loadFiles(

		t, fixture.Files{"main.tf.json": `{
  "//": "${ comment",
  "variable": {"v": {"type": "list(object({a = optional(number, 2)}))", "default": [{}]}, "s": {"default": "${x}"}},
  "locals": {"typed": "${[1]}", "text": "a$${b}${1}", "keys": {"${1 + 1}": null}, "escaped": "\n\u00e9${f(\"a\", var.v[0])}"},
  "resource": {"a_b": {"r": {
    "depends_on": ["var.v"], "lifecycle": {"ignore_changes": "all"},
    "rule": [{"//": "${", "port": 1}, {"port": 2}],
    "outer": {"dynamic": {"inner": {"for_each": [], "iterator": "i", "content": {"x": "${i.key}"}}}}
  }}}
}`}, Options{})

	root := p.Root
	assertDiagnostics(t, root.Diagnostics)
	assertEqual(t, "typed default", encodeJSON(t, root.Variables["v"].Default), `[{"a":2}]`)
	assertEqual(t, "literal default", root.Variables["s"].Default.AsString(), "${x}")
	assertEqual(t, "lone interpolation", evaluateToJSON(t, root.Locals["typed"].Expr), "[1]")
	assertEqual(t, "template", evaluateToJSON(t, root.Locals["text"].Expr), `"a${b}1"`)
	assertEqual(t, "keys", evaluateToJSON(t, root.Locals["keys"].Expr), `{"2":null}`)
	at := root.Locals["escaped"].Expr.Variables()[0].SourceRange()
	assertEqual(t, "range after escapes", fmt.Sprint(at.Start.Line, string(at.SliceBytes(p.RawSource("main.tf.json")))), "4var.v[0]")

	r := root.Resources[addr.Resource{Type: "a_b", Name: "r"}]
	assertEqual(t, "meta-arguments", r.IgnoreAll && len(r.DependsOn) == 1, true)
	assertEqual(t, "nested dynamic", r.Body.Blocks[0].Body.Blocks[0].Dynamic.Iterator, "i")
	rules, diags := r.Body.Attributes[0].AsBlocks(0)
	assertDiagnostics(t, diags)
	assertEqual(t, "comment in a block", len(rules[0].Body.Attributes), 1)
	assertEqual(t, "second block", evaluateToJSON(t, rules[1].Body.Attributes[0].Expr), "2")
}

func TestSyntaxErrorAffectsOnlyItsBlock(t *testing.T) {
	root := loadFiles(

		t, fixture.Files{
			"main.tf": `variable "before" {}
locals {
  a = 1
  b = upper("x)
  c = {
    d = 2
  }
}
output "cut" {
  value = 1 +
}
variable "after" {}
`,
			"other.tf":    "locals {\n  e = 1\n  f = 1\n}\n",
			"override.tf": "locals {\n  f = 2 2\n}\n",
		}, Options{}).
		Root
	assertDiagnostics(t, root.Diagnostics, "main.tf:4 Invalid multi-line string", "main.tf:10 Invalid expression", "override.tf:2 Missing newline after argument")
	assertEqual(t, "incomplete", root.Incomplete, true)
	var states []string
	for _, name := range slices.Sorted(maps.Keys(root.Locals)) {
		states = append(states, fmt.Sprint(name, root.Locals[name].Failure == nil))
	}
	assertEqual(t, "intact locals", strings.Join(states, " "), "atrue bfalse ctrue etrue ffalse")
	assertEqual(t, "value", evaluateToJSON(t, root.Locals["c"].Expr), `{"d":2}`)
	assertEqual(t, "variables", len(root.Variables), 2)
	assertEqual(t, "output", root.Outputs["cut"].Failure, root.Diagnostics[1])
}

func TestLocalSetTwiceInOneBlockIsOneError(t *testing.T) {
	root := loadFiles(t, fixture.Files{"main.tf": "locals {\n  a = 1\n  a = 2\n}\n"}, Options{}).Root
	assertDiagnostics(t, root.Diagnostics, "main.tf:3 Attribute redefined")
	assertEqual(t, "local", root.Locals["a"].Failure, root.Diagnostics[0])
}

func TestLimitsOnConstants(t *testing.T) {
	doubling := `"xx"`
	for range 40 {
		doubling = `[for s in [` + doubling + `] : "${s}${s}"][0]`
	}
	p := loadFiles(

		t, fixture.Files{"main.tf": "variable \"a\" { default = " + doubling + " }\n" +
			"variable \"b\" { default = " + strings.Repeat("[", 70_000) + " }\n" +
			"variable \"c\" {\n type = number\n default = \"1e100000000\"\n}\nlocals { fine = 1 }\n"}, Options{})

	assertDiagnostics(t, p.Root.Diagnostics, "main.tf:1 Limit exceeded", "main.tf:2 Limit exceeded", "main.tf:5 Limit exceeded")
	assertEqual(t, "the rest", evaluateToJSON(t, p.Root.Locals["fine"].Expr), "1")
}

func FuzzModule(f *testing.F) {
	for _, archive := range fixture.LoadAll(f, "testdata/*.txtar") {
		for _, name := range archive.Files.Names() {
			for block := range strings.SplitSeq(archive.Files[name], "\n\n") {
				f.Add([]byte(block))
			}
		}
	}
	f.Add([]byte(`{"locals": {"a": "\n\ud83d\ude00${[for x in a[*].b : \"%{ if x }y%{ endif }\"]}"}, ` +
		`"module": {"m": {"source": "./m", "providers": {"a": "a.b"}}}}`))
	f.Add([]byte(`{"variable": {"v": {"default": [1], "sensitive": true}}, "resource": {"a": {"b": {"c": {"d": "${sensitive(\"e\")}"}}}}}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, names := range [][]string{{"main.tf", "override.tf"}, {"main.tf.json", "override.tf.json"}} {
			parsed := []*configFile{parseConfigFile(names[0], text), parseConfigFile(names[1], text)}
			module := assemble(".", parsed, Language{})
			for _, local := range module.Locals {
				if local.Failure != nil && !slices.Contains(module.Diagnostics, local.Failure) {
					t.Fatalf("%q: the error of local.%s is not reported", text, local.Name)
				}
			}
		}
	})
}
