package code

import (
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

var update = flag.Bool("update", false, "rewrite docs/codes.md")

const introduction = `# Codes

Every problem, cause of an unknown and deferred read has a code, which is the field ` + "`code`" + ` in JSON. A code keeps its meaning
in every release; titles and explanations may be reworded. In a title, … stands for a name.

A finding's SARIF rule id is its code. For the codes marked †, whose titles vary only in words of the language or of a
provider's schema, each title is a rule of its own, such as ` + "`too-many-ingress-blocks`" + `.

This page is generated from the table in package ` + "`code`" + `, by ` + "`go generate ./code`" + `.
`

func TestPage(t *testing.T) {
	var page strings.Builder
	page.WriteString(introduction)
	for _, section := range Table() {
		fmt.Fprintf(&page, "\n## %s\n\n| Code | Title |\n|---|---|\n", section.Name)
		for _, row := range section.Entries {
			dagger := map[bool]string{true: " †"}[row.rulePerTitle]
			fmt.Fprintf(&page, "| `%s`%s | %s |\n", row.Code, dagger, strings.NewReplacer("%s", "…", "%q", "…").Replace(row.Title))
		}
	}
	const path = "../../../docs/codes.md"
	if *update {
		if err := os.WriteFile(path, []byte(page.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if written, err := os.ReadFile(path); err != nil || string(written) != page.String() {
		t.Errorf("docs/codes.md is out of date (%v): run go generate ./code", err)
	}
}

func TestCodesAreDistinctAndPlain(t *testing.T) {
	plain := regexp.MustCompile(`^[a-z0-9_]+(-[a-z0-9_]+)*$`)
	codes, titles := map[Code]bool{}, map[string]bool{}
	for _, section := range Table() {
		for _, row := range section.Entries {
			if codes[row.Code] || titles[row.Title] || !plain.MatchString(string(row.Code)) || row.Title == "" {
				t.Errorf("%q (%s) is repeated or misspelt", row.Code, row.Title)
			}
			codes[row.Code], titles[row.Title] = true, true
		}
	}
}

func TestEveryConstantHasARow(t *testing.T) {
	paths, _ := filepath.Glob("*.go")
	found := 0
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.ValueSpec); ok && fmt.Sprint(spec.Type) == "Code" {
				found++
				if text, _ := strconv.Unquote(spec.Values[0].(*ast.BasicLit).Value); !Code(text).Exists() {
					t.Errorf("%s has no row in the table", spec.Names[0])
				}
			}
		}
	}
	if found == 0 {
		t.Error("no constant was found")
	}
}

func TestDiagnosticsOfHCLGetCodes(t *testing.T) {
	for source, want := range map[string]Code{
		`[1][2]`:        InvalidIndex,
		`null.a`:        AttributeOfNull,
		`(1`:            "unbalanced-parentheses",
		`"%{ endfor }"`: InvalidSyntax,
	} {
		expr, diags := hclsyntax.ParseExpression([]byte(source), "", hcl.InitialPos)
		if !diags.HasErrors() {
			_, diags = expr.Value(nil)
		}
		if got := Of(diags[0]); got.Code != want || got.Title != diags[0].Summary {
			t.Errorf("%s: got %v, want %s", source, got, want)
		}
	}
}

func TestRulesHoldNoUserText(t *testing.T) {
	for heading, want := range map[Heading]string{
		UnexpectedBlock.With("hunter2"):  "unexpected-block",
		TooManyBlocks.With("ingress"):    "too-many-ingress-blocks",
		InvalidForEachArgument.Heading(): "invalid-for_each-argument",
	} {
		if id, title := Of(Error(heading, nil, "")).Rule(); id != want || strings.Contains(title, "hunter2") {
			t.Errorf("%v has the rule %q, %q; want %q", heading, id, title, want)
		}
	}
}
