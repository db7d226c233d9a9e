package service

import (
	"strings"
	"testing"
)

func TestCompleteExpression(t *testing.T) {
	view := setValue(t, loadView(t, sampleModule, LoadOptions{}), "scratch", "1")
	for text, expected := range map[string]string{
		"loc": "local.", "[loc": "local.", "true ? 1:loc": "local.", "local.sites[loc": "local.", "scr": "scratch", "cidrsub": "cidrsubnet( cidrsubnets(",
		"upper(var.r": "region", `"a-${local.s`: "sites", "local.sites.": "web", `local.sites["`: `["db 1"] ["web"]`, `local.sites["db `: `["db 1"]`,
		`local.sites["web"].p`: "ports", `local.sites[lower("WEB")].p`: "ports", "local.sites.web.ports[": "[0] [1]", "local.sites.web.ports[1": "[1]",
		"terraform_data.": "app node", "terraform_data.node.": "", `terraform_data.node["w`: `["web"]`, `terraform_data.node["web"].i`: "id input",
		"module.net[": "[0] [1]", "module.net[0].": "id", "module.net[*].": "id",
		"var.token.": "", "nope.": "", `"loc`: "", "# loc": "", "keys({}).loc": "",
	} {
		completion := view.CompleteExpression(inKnown, text)
		if actual := strings.Join(completion.Candidates, " "); actual != expected || !strings.HasSuffix(text, completion.Prefix) {
			t.Errorf("%s: the candidates for %q are %q, expected %q", text, completion.Prefix, actual, expected)
		}
	}
}

func TestCompleteInLoopsCallsAndPaths(t *testing.T) {
	const files = `
-- more.tf --
variable "rules" { type = set(object({ port = number, peers = list(object({ cidr = string })) })) }
-- files/a.json --
-- files/a${b}.txt --
-- files/.hidden --
-- files/web/index.html --
`
	view := loadView(t, sampleModule+files, LoadOptions{})
	for text, expected := range map[string]string{
		"[for k, v in local.sites : v.":                                "ports",
		"[for site_key, site in local.sites : sit":                     "site site_key",
		"[[for site in local.sites : 1], sit":                          "",
		"{for k, v in local.sites : k => v.ports[":                     "[0] [1]",
		"[for k, v in local.sites : local.sites[k].":                   "ports",
		"[\nfor v in true ? [{a = {b = 1}}] : [] :\n[for v in v : v.":  "b",
		"[for v in [{a = 1}, null, {b = 1}] : 1 if v.":                 "a b",
		"[for v in local.nope : local.sites.":                          "web",
		"[for rule in var.rules : [for peer in rule.peers : peer.":     "cidr",
		"[for node in terraform_data.node : node.inp":                  "input",
		"[for i in [0] : [module.net[0].terraform_data.link][i].inp":   "input",
		"[for net in module.net : net.":                                "id",
		`"%{ for v in local.sites }${v.`:                               "ports",
		`"%{ for v in local.sites }%{ endfor }${v.`:                    "",
		"<<A\n%{ for v in [local.sites] ~}\n%{ for w in v }\n%{ if w.": "ports",
		"[for v in sensitive([{hunter2 = 1}]) : v.":                    "",
		"[for v in [var.token] : v.":                                   "",
		"merge(local.sites, {other = 1}).":                             "other web",
		"1 + values(local.sites)[1].":                                  "ports",
		"flatten([values(local.sites)[*]])[":                           "[0] [1]",
		"upper((local.sites).":                                         "web",
		"upper([for v in local.sites : v][0].":                         "ports",
		`core::merge({a = 1}).`:                                        "a",
		`file("m`:                                                      "main.tf more.tf",
		`file("files/`:                                                 "a$${b}.txt a.json web/",
		`file("files/.`:                                                ".hidden",
		`jsondecode(templatefile("${path.module}/fi`:                   "files/",
		`fileset("files/`:                                              "web/",
		`[for k, v in local.sites : filemd5("files/${k}/`:              "index.html",
		`file("${sensitive("files")}/`:                                 "",
		`templatefile("a", "m`:                                         "",
		`upper("m`:                                                     "",
	} {
		completion := view.CompleteExpression(inKnown, text)
		if actual := strings.Join(completion.Candidates, " "); actual != expected || !strings.HasSuffix(text, completion.Prefix) {
			t.Errorf("%s: the candidates for %q are %q, expected %q", text, completion.Prefix, actual, expected)
		}
	}
}

func TestCompleteScope(t *testing.T) {
	view := loadView(t, sampleModule, LoadOptions{})
	for path, expected := range map[string]string{
		"mod": "module.net", "module.net": "module.net[0] module.net[1]", "module.net[1].": "module.net[1].terraform_data.link", "module.nope.": "",
	} {
		if actual := strings.Join(view.CompleteScope(inPlan, path).Candidates, " "); actual != expected {
			t.Errorf("%s: the candidates are %q, expected %q", path, actual, expected)
		}
	}
}

func FuzzParsePartialTraversal(f *testing.F) {
	for _, seed := range []string{"", "a", "a.b", `a["b`, "a[*].b[0].", "]].", `"${a.`, "a.0.b", "provider::a::b", "[[", "<<A\nb."} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		partial := parsePartialTraversal(text)
		separator := ""
		if partial.stepKind == attributeStep {
			separator = "."
		}
		if !strings.HasSuffix(text, partial.base+separator+partial.step) || (partial.base != "") != (partial.stepKind > rootStep) {
			t.Errorf("%q ends in %+v", text, partial)
		}
	})
}
