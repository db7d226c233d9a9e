package render

import (
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/eval"
	"github.com/hclconsole/hclconsole/internal/provenance"
	"github.com/hclconsole/hclconsole/internal/value"
)

// mainSource is the text of main.tf, the only file that the printer of newPrinter may print.
const mainSource = `base = "10.0.0.0/16"
cidr = cidrsubnet(local.base, 8, 1)
item = local.list[index]
password = "hunter2"
`

func newPrinter() Printer {
	return Printer{Source: func(filename string) []byte { return map[string][]byte{"main.tf": []byte(mainSource)}[filename] }}
}

// findRange returns the range of the first occurrence of text in mainSource.
func findRange(text string) *hcl.Range {
	locate := func(offset int) hcl.Pos {
		before := mainSource[:offset]
		return hcl.Pos{Line: 1 + strings.Count(before, "\n"), Column: offset - strings.LastIndexByte(before, '\n'), Byte: offset}
	}
	start := strings.Index(mainSource, text)
	return &hcl.Range{Filename: "main.tf", Start: locate(start), End: locate(start + len(text))}
}

type attributes = map[string]cty.Value

func newList(texts ...string) cty.Value {
	elements := make([]cty.Value, len(texts))
	for index, text := range texts {
		elements[index] = cty.StringVal(text)
	}
	return cty.ListVal(elements)
}

func newSecret() cty.Value { return cty.StringVal("hunter2").Mark(value.Sensitive) }

// newResult returns a result whose unknown parts are known after apply.
func newResult(v cty.Value) eval.Result {
	return eval.Result{Value: v, Origin: &provenance.Source{UnknownKind: provenance.Apply}}
}

// expectLines requires actual to consist of exactly the expected lines.
func expectLines(t *testing.T, actual string, expected ...string) {
	t.Helper()
	if text := strings.Join(expected, "\n") + "\n"; actual != text {
		t.Errorf("the output is:\n%s\nexpected:\n%s", actual, text)
	}
}

// expectParts requires actual to contain each part, in order. A part that starts with "not: " must not occur at all.
func expectParts(t *testing.T, actual string, parts ...string) {
	t.Helper()
	rest := actual
	for _, part := range parts {
		if excluded, isExcluded := strings.CutPrefix(part, "not: "); isExcluded {
			if strings.Contains(actual, excluded) {
				t.Errorf("unexpected %q in:\n%s", excluded, actual)
			}
		} else if _, after, found := strings.Cut(rest, part); found {
			rest = after
		} else {
			t.Errorf("expected %q, after the preceding parts, in:\n%s", part, actual)
		}
	}
}

func TestLineFormatters(t *testing.T) {
	colored := Printer{Color: true}
	for name, test := range map[string]struct{ actual, expected string }{
		"white space":       {TruncateLine("a\n\t b", 10), "a b"},
		"wide characters":   {TruncateLine("日本語です", 7), "日本語…"},
		"control character": {TruncateLine("\x1b[2J", 10), `\x1b[2J`},
		"file location":     {FormatLocation(*findRange("cidr")), "main.tf:2"},
		"entry location":    {FormatLocation(hcl.Range{Filename: FormatInputName(3)}), ""},
		"singular":          {FormatCount(1, "error"), "1 error"},
		"plural":            {FormatCount(0, "error"), "0 errors"},
		"prompt":            {Printer{}.FormatPrompt("plan", "module.a"), "plan module.a> "},
		"long scope":        {Printer{}.FormatPrompt("plan", strings.Repeat("a", 60)), "plan …" + strings.Repeat("a", 47) + "> "},
		"table":             {Printer{}.FormatTable([][]string{{"a", "1"}, {"b\nc", "2"}}), "a     1\nb\\nc  2\n"},
		"no colour":         {Printer{}.Highlight(`f(1)`), `f(1)`},
		"highlight":         {colored.Highlight(`f(1, a.true)`), "\x1b[34mf\x1b[0m(\x1b[36m1\x1b[0m, a.true)"},
		"declaration":       {newPrinter().FormatDeclaration(*findRange("cidrsubnet")), "main.tf:2\n  2: cidr = cidrsubnet(local.base, 8, 1)\n"},
		"shell quoting":     {formatGetCommand([]string{"-x", "a $(b)"}, true), `hclconsole get --recursive -- -x 'a $(b)'`},
	} {
		if test.actual != test.expected {
			t.Errorf("%s: the output is %q, expected %q", name, test.actual, test.expected)
		}
	}
}
