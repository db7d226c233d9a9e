package eval

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/eval/evaltest"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/fixture"
	"github.com/hclconsole/hclconsole/internal/provenance"
	"github.com/hclconsole/hclconsole/internal/value"
)

// mutant is a text with one literal changed to another of its type. A changed string equals no other.
type mutant struct {
	at   hcl.Range
	text string
}

func listLiteralMutants(t *testing.T, text string) []mutant {
	var found []mutant
	add := func(at hcl.Range, replacement string) {
		found = append(found, mutant{at, text[:at.Start.Byte] + replacement + text[at.End.Byte:]})
	}
	_ = hclsyntax.VisitAll(parseExpression(t, text), func(node hclsyntax.Node) hcl.Diagnostics {
		literal, ok := node.(*hclsyntax.LiteralValueExpr)
		switch {
		case !ok || literal.Val.IsNull():
		case literal.Val.Type() == cty.Bool:
			add(literal.SrcRange, strconv.FormatBool(literal.Val.False()))
		case literal.Val.Type() == cty.Number:
			add(literal.SrcRange, literal.Val.Add(cty.NumberIntVal(1)).AsBigFloat().String())
		case literal.Val.AsString() != "":
			add(literal.SrcRange, literal.Val.AsString()+"~")
		}
		return nil
	})
	return found
}

// pickRandomPath returns a path into v of random depth.
func pickRandomPath(random *rand.Rand, v cty.Value) value.Path {
	var keys []value.Key
	for key := range value.Children(v) {
		keys = append(keys, key)
	}
	if len(keys) == 0 || v.Type().IsSetType() || random.IntN(4) == 0 {
		return nil
	}
	key := keys[random.IntN(len(keys))]
	_, child, _ := value.Child(v, key)
	return value.Path{key}.With(pickRandomPath(random, child)...)
}

// formatContent encodes v without the types of its collections, which the untaken result of a conditional affects.
func formatContent(v cty.Value) string {
	v, _ = v.Unmark()
	if v.IsNull() || v.Type().IsPrimitiveType() {
		return fmt.Sprintf("%#v", v)
	}
	text := "["
	for key, part := range value.Children(v) {
		text += key.Name() + "=" + formatContent(part) + ","
	}
	return text + "]"
}

// literalsForReferences replaces the generator's references with literals, so that every part of an expression can be mutated.
var literalsForReferences = strings.NewReplacer(
	"local.ids", `["i", "b", "j"]`, "local.id", `"i"`, "local.other", `"j"`, "local.record.name", `"n"`, "local.record.id", `"a"`,
	"local.record", `{ name = "n", id = "i" }`, "local.size", "1", "local.flag", "true", "local.parts", `split("-", "a-c")`,
	"local.labels", `tomap({ a = "x", c = "y" })`, "terraform_data.many[*].id", `[{ id = "a" }, { id = "c" }][*].id`,
)

func TestUnnamedLiteralsDoNotMatter(t *testing.T) {
	e := createGeneratorEvaluator(t)
	g := evaltest.Generator{Random: rand.New(rand.NewPCG(3, 4))}
	unnamed, named := 0, 0
	for n := range *expressionCount / 4 {
		text := literalsForReferences.Replace(g.Expression([]string{"S", "N", "B", "L", "L", "M", "M"}[n%7], 1+n%4))
		whole := e.EvaluateSinglePass(Query{Expr: parseExpression(t, text)})
		if whole.Failed() {
			whole.Err().Provenance()
			continue
		}
		text = "(" + text + ")" + pickRandomPath(g.Random, whole.Value).String()
		result := e.EvaluateSinglePass(Query{Expr: parseExpression(t, text)})
		origins := result.Provenance().Origins
		if !slices.ContainsFunc(origins, func(o provenance.Cause) bool { return o.Role == provenance.Supplied }) {
			t.Errorf("%s\nhas no origin", text)
		}
		for _, m := range listLiteralMutants(t, text) {
			if slices.ContainsFunc(origins, func(o provenance.Cause) bool {
				return o.Role != provenance.Overridden && o.Range.ContainsOffset(m.at.Start.Byte)
			}) {
				named++
				continue
			}
			unnamed++
			// An error in a part that was not selected fails the whole value.
			changed := e.EvaluateSinglePass(Query{Expr: parseExpression(t, m.text)})
			if !changed.Failed() && formatContent(changed.Value) != formatContent(result.Value) {
				t.Errorf("%s\nis %#v, and does not name byte %d. But\n%s\nis %#v", text, result.Value, m.at.Start.Byte, m.text, changed.Value)
			}
		}
	}
	if t.Logf("%d literals named, %d not", named, unnamed); unnamed < named/4 {
		t.Errorf("only %d literals went unnamed, against %d named", unnamed, named)
	}
}

// createMutableModule returns files with at most one mutable literal on a line: the words w1, w2..., the numbers and the bools.
func createMutableModule() fixture.Files {
	return fixture.Files{
		"main.tf": `
variable "sites" {
  type = map(object({
    tier    = optional(string, "w1")
    enabled = optional(bool, true)
    ports   = optional(set(number), [])
    owner   = optional(object({ name = optional(string, "w2") }), {})
  }))
}
variable "prefix" {
  default = "w3"
}
locals {
  catalog = yamldecode(file("catalog.yaml"))
  base = {
    tier = "w4"
    zone = "w5"
  }
  merged = { for name, site in var.sites : name => merge(local.base, site, try(local.catalog[name], {})) if site.enabled }
}
module "site" {
  source   = "./site"
  for_each = local.merged
  name     = "${var.prefix}-${each.key}"
  settings = each.value
}
resource "terraform_data" "all" {
  count = 2
  input = [count.index, values(module.site)[count.index].summary]
}`,
		"site/main.tf": `
variable "name" {}
variable "settings" {}
output "summary" {
  value = merge(yamldecode(templatefile("${path.module}/site.tpl", { name = var.name, zone = var.settings.zone })), {
    tier  = upper(var.settings.tier)
    ports = [for port in var.settings.ports : port + 100]
    owner = var.settings.owner.name
  })
}`,
		"site/site.tpl": "host: w6-${name}\nzone: ${zone}\nfixed: w7\n",
		"catalog.yaml":  "east:\n  zone: w8\n  unused: w9\nwest:\n  tier: w10\n",
		"terraform.tfvars": `
sites = {
  east = {
    ports = [
      443,
      80,
    ]
  }
  off = {
    enabled = false
  }
  west = {
    tier  = "w11"
    owner = { name = "w12" }
  }
}`,
	}
}

func TestUnnamedLinesDoNotMatter(t *testing.T) {
	dir, files := t.TempDir(), createMutableModule()
	e := loadEvaluator(t, dir, files, Config{})
	evaluate := func(e *Evaluator, text string) Result {
		return e.EvaluateSinglePass(Query{Expr: parseExpression(t, text), Mode: evalmode.Plan})
	}
	results, lines := map[string]cty.Value{}, map[string][]string{}
	var visit func(text string)
	visit = func(text string) {
		result := evaluate(e, text)
		if result.Failed() {
			t.Fatalf("%s: %v", text, result.Err().Detail)
		}
		if !result.Value.IsWhollyKnown() {
			t.Fatalf("%s = %s: an input of the fixture is missing", text, formatResult(result))
		}
		results[text] = result.Value
		for _, o := range result.Provenance().Origins {
			if o.Role != provenance.Overridden && o.Range != nil {
				lines[text] = append(lines[text], fmt.Sprintf("%s:%d", o.Range.Filename, o.Range.Start.Line))
			}
		}
		for key := range value.Children(result.Value) {
			if !result.Value.Type().IsSetType() {
				visit(text + value.Path{key}.String())
			}
		}
	}
	for _, text := range []string{"var.sites", "local.merged", "module.site", "terraform_data.all[0].input", "terraform_data.all[1].input"} {
		visit(text)
	}

	changeable := regexp.MustCompile(`\bw\d+\b|\b\d+\b|true|false`)
	pairCount := 0
	for _, name := range files.Names() {
		text := files[name]
		for _, at := range changeable.FindAllStringIndex(text, -1) {
			literal, location := text[at[0]:at[1]], fmt.Sprintf("%s:%d", name, 1+strings.Count(text[:at[0]], "\n"))
			replacement := map[string]string{"true": "false", "false": "true"}[literal]
			if replacement == "" {
				replacement = literal + "0"
			}
			changed := loadEvaluator(t, dir, fixture.Files{name: text[:at[0]] + replacement + text[at[1]:]}, Config{})
			for query, expected := range results {
				if slices.Contains(lines[query], location) {
					continue
				}
				pairCount++
				if actual := evaluate(changed, query); !actual.Failed() && !actual.Value.RawEquals(expected) {
					t.Errorf("%s names %v, but changes with %s at %s", query, lines[query], replacement, location)
				}
			}
		}
		fixture.Files{name: text}.Write(t, dir)
	}
	if t.Logf("%d pairs", pairCount); pairCount < 500 {
		t.Errorf("only %d pairs of a query and an unnamed line", pairCount)
	}
}
