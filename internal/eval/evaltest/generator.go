// Package evaltest generates random expressions for the property tests of eval and planner.
package evaltest

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
)

// Generator writes random expressions that are mostly well typed. In its rules
// S, N, B, L and M stand for a string, number, bool, list of strings and map of strings.
type Generator struct {
	// Random must be non-nil.
	Random *rand.Rand
	// bound counts the loop variables in scope, which are all strings.
	bound int
}

func leaves() map[string][]string {
	return map[string][]string{
		"S": {`"a"`, `""`, `"b,c"`, "local.id", "local.other", "local.record.name", "local.record.id"},
		"N": {"0", "1", "2", "local.size"},
		"B": {"true", "false", "local.flag"},
		"L": {"[]", `["a", "b"]`, "local.ids", "local.parts", "terraform_data.many[*].id"},
		"M": {"{}", `{ a = "x" }`, "local.record", "local.labels"},
	}
}

func rules() map[string][]string {
	return map[string][]string{
		"S": {
			`"p-${S}"`, `"${S}-${N}"`, "upper(S)", `join(",", L)`, "element(L, N)", "(L)[N]", "(M)[S]", `lookup(M, S, S)`, "coalesce(S, S)",
			"(B ? S : S)", "try(S, S)", "try((M).a, S)", "jsonencode(M)", `"%{ for V in L }${W}%{ endfor }"`, `"%{ if B }x%{ else }${S}%{ endif }"`,
			`format("%s/%s", S, S)`, "one(L)", "sensitive(S)", "jsondecode(jsonencode(S))", "{ a = S, b = L }.a",
		},
		"N": {"length(L)", "length(M)", "length(toset(L))", "(N + N)", "(N - N)", "(N * N)", "(B ? N : N)", "max(N, N)", "length(S)", "(-N)"},
		"B": {
			"(S == S)", "(S != null)", "(N > N)", "(N <= N)", "(N >= N)", "(N < N)", "(N == S)", "(B && B)", "(B || B)",
			"!B", "contains(L, S)", "can(S)", `startswith(S, "p-")`, "alltrue([B, B])", "(L == L)",
		},
		"L": {
			"[S, S]", "concat(L, L)", "compact(L)", "distinct(L)", "flatten([L, [S]])", "keys(M)", "values(M)", "sort(L)", "reverse(L)", "tolist(L)",
			"tolist(toset(L))", "[for V in L : W]", "[for V in L : W if C]", "[for V, _ in M : W]", "(B ? L : L)", "try(L, L)",
			`split(",", S)`, "slice(L, 0, 1)",
			"[{ a = S }, { a = S }][*].a", "(S)[*]", "coalescelist(L, L)", "concat([L, L]...)", "sensitive(L)",
			`formatlist("%s!", L)`, "[for V in toset(L) : W]",
		},
		"M": {
			"{ a = S, b = S }", "{ (S) = S }", "merge(M, M)", "merge([M, M]...)", "sensitive(M)", "tomap(M)",
			"zipmap([S, S], [S, S])", "{ for V in L : W => W }",
			"{ for V, _ in M : W => W if C }", "(B ? M : M)", "try(M, {})", "{ for k, g in { for V in L : W => W... } : k => g[0] }",
		},
	}
}

var placeholder = regexp.MustCompile(`\b[SNBLMVWC]\b`)

// Expression returns a random expression of a sort. In a rule, V binds a loop
// variable, and W and C are a string and a bool that may use it.
func (g *Generator) Expression(sort string, depth int) string {
	if sort == "S" && g.bound > 0 && g.Random.IntN(2) == 0 {
		return fmt.Sprintf("v%d", g.Random.IntN(g.bound))
	}
	choices := rules()[sort]
	if depth == 0 || g.Random.IntN(6) == 0 {
		choices = leaves()[sort]
	}
	rule := choices[g.Random.IntN(len(choices))]
	return placeholder.ReplaceAllStringFunc(rule, func(part string) string {
		if part == "V" {
			return fmt.Sprintf("v%d", g.bound)
		}
		if strings.Contains("WC", part) {
			g.bound++
			defer func() { g.bound-- }()
			part = map[string]string{"W": "S", "C": "B"}[part]
		}
		return g.Expression(part, depth-1)
	})
}

// Module declares the resources and locals that generated expressions refer to.
const Module = `
resource "terraform_data" "one" {}
resource "terraform_data" "many" { count = 2 }
locals {
  id     = terraform_data.one.id
  other  = terraform_data.many[1].id
  size   = length(terraform_data.one.id)
  flag   = terraform_data.many[0].id == "a"
  ids    = [local.id, "b", local.other]
  parts  = split("-", terraform_data.many[1].id)
  record = { name = "n", id = local.id }
  labels = tomap({ for part in local.parts : part => "x" })
}`
