package syntax

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/limit"
)

func nest(open, inner, closer string, n int) string {
	return strings.Repeat(open, n) + inner + strings.Repeat(closer, n)
}

func limitName(err error) string {
	if exceeded := limit.FindError(err); exceeded != nil {
		return exceeded.Name
	}
	return ""
}

func TestLimitsOnExpressions(t *testing.T) {
	for _, test := range []struct {
		limit               string
		open, inner, closer string
		allowed             int
	}{
		{"nesting", "(", "1", ")", limit.Nesting},
		{"nesting", "[", "1", "]", limit.Nesting},
		{"nesting", "{a=", "1", "}", limit.Nesting},
		{"nesting", "f(", "1", ")", limit.Nesting},
		{"nesting", `"${`, "1", `}"`, limit.Nesting},
		{"nesting", "!", "true", "", limit.Nesting},
		{"nesting", "-", "1", "", limit.Nesting},
		{"nesting", "a ? 1 : ", "2", "", limit.Nesting},
		{"nesting", "é ? 1 : ", "2", "", limit.Nesting},
		{"operator chain", "", "1", " + 1", limit.OperatorChain},
		{"operator chain", "", "1", " - -1\n", limit.OperatorChain},
		{"operator chain", "", "a", "[b]", limit.OperatorChain},
		{"operator chain", "", "a", "[*]", limit.OperatorChain},
		{"operator chain", "", "a", ".b", limit.OperatorChain},
		{"operator chain", "(", "1", strings.Repeat("*2", 100) + ")", 100},
		{"exponent", "", "", "9", limit.Exponent},
	} {
		name := nest(test.open, test.inner, test.closer, 1)
		if _, diags := ParseExpression([]byte(nest(test.open, test.inner, test.closer, test.allowed)), ""); diags != nil {
			t.Errorf("%q at the limit: %v", name, diags)
		}
		if _, diags := ParseExpression([]byte(nest(test.open, test.inner, test.closer, test.allowed+1)), ""); limitName(diags) != test.limit {
			t.Errorf("%q past the limit: %v", name, diags)
		}
	}
}

func TestLimitsOnFiles(t *testing.T) {
	parseConfig := func(src string) hcl.Diagnostics { _, diags := ParseConfig([]byte(src), ""); return diags }
	parseTemplate := func(src string) hcl.Diagnostics { _, diags := ParseTemplate([]byte(src), ""); return diags }
	for name, test := range map[string]struct {
		diags hcl.Diagnostics
		limit string
	}{
		"blocks":              {parseConfig(nest("a {\n", "", "}\n", 70_000)), "nesting"},
		"unclosed":            {parseConfig("a = " + nest("(", "", "", 70_000)), "nesting"},
		"exponent":            {parseConfig("a = 1e100000000"), "exponent"},
		"negative exponent":   {parseConfig("a = 1E-10001"), "exponent"},
		"for over lines":      {parseConfig("a = {\nfor k in m : k => 1" + nest("\n+ 1", "}", "", 20_000)), "operator chain"},
		"tokens":              {parseConfig("a = [" + nest("1,", "]", "", maxTokens/2)), sourceSize},
		"bytes":               {parseConfig(nest(" ", "", "", maxBytes+1)), sourceSize},
		"mixed lines":         {parseTemplate(nest("a\nb${c}", "", "", 50_000)), sourceSize},
		"directives":          {parseTemplate(nest("%{ if a }", "", "%{ endif }", 2000)), "nesting"},
		"lines of text":       {parseTemplate(nest("a line of text\n", "", "", 100_000)), sourceSize},
		"directives in a row": {parseTemplate(nest("%{ if a }%{ endif }", "", "", 2000)), ""},
		"brackets in text":    {parseConfig(`a = "` + nest("(", "\" # ", "[", 2000)), ""},
		"brackets in heredoc": {parseConfig("a = <<E\n" + nest("$${(", "\nE\n", "", 1100)), ""},
		"many items":          {parseConfig("a = {\n" + nest("b = c ? -1 : !d\n", "}", "", 2000)), ""},
	} {
		if limitName(test.diags) != test.limit || test.limit == "" && test.diags != nil {
			t.Errorf("%s: got %v, expected the limit %q", name, test.diags, test.limit)
		}
	}
}

func TestUnterminatedComment(t *testing.T) {
	if _, diags := ParseConfig([]byte("a = 1\n/* b /* c"), ""); len(diags) != 1 || diags[0].Summary != "Unterminated comment" || diags[0].Subject.Start.Line != 2 {
		t.Errorf("got %v", diags)
	}
}

func TestExpressionEndings(t *testing.T) {
	for src, expected := range map[string]string{
		"<<EOT\na\nEOT":          "a\n",
		"<<-EOT\r\n a\r\n EOT\r": "a\r\n",
		"\"a\" # comment":        "a",
		"\"a\" /* b */ // c\r\n": "a",
	} {
		expr, diags := ParseExpression([]byte(src), "")
		if got, _ := expr.Value(nil); diags != nil || !got.RawEquals(cty.StringVal(expected)) {
			t.Errorf("%q gave %#v, %v", src, got, diags)
		}
	}
}

func TestPastedCharactersAreNamed(t *testing.T) {
	for src, expected := range map[string]string{
		"upper(“a”)":      "typographic quote “",
		"upper(‘a’)":      "typographic quote ‘",
		"upper(\"a”)":     "typographic quote ”",
		"1\u00a0+\u00a02": "non-breaking space",
	} {
		if _, diags := ParseExpression([]byte(src), ""); len(diags) != 1 || !strings.Contains(diags[0].Detail, expected) {
			t.Errorf("%q gave %v", src, diags)
		}
	}
	if _, diags := ParseJSON([]byte(`{“a”: 1}`), ""); len(diags) != 1 || !strings.Contains(diags[0].Detail, "typographic quote") {
		t.Errorf("JSON gave %v", diags)
	}
	if _, diags := ParseExpression([]byte("\"“a”\u00a0\""), ""); diags != nil {
		t.Errorf("inside a string: %v", diags)
	}
}

func TestCommonMistakesAreNamed(t *testing.T) {
	for _, c := range []struct {
		src, expected string
		line          int
	}{
		{"a = <<-EOT \n  ${b}\n  EOT\n", "A heredoc starts", 1},
		{"\na = <<EOT # why\nb\nEOT\n", "A heredoc starts", 2},
		{"a = <<\"EOT\"\nit's\nEOT\n", "A heredoc starts", 1},
		{"a = $\nb = <<EOT \nEOT\n", "not used within the language", 1},
		{"a = 1\rb = 2\r", "carriage return", 1},
	} {
		_, diags := ParseConfig([]byte(c.src), "")
		if len(diags) != 1 || !strings.Contains(diags[0].Detail, c.expected) || diags[0].Subject.Start.Line != c.line {
			t.Errorf("%q gave %v", c.src, diags)
		}
	}
	for _, src := range []string{"// a\n{}", "{\n# a\n}", `{"a": /* b */ 1}`} {
		if _, diags := ParseJSON([]byte(src), ""); len(diags) != 1 || !strings.Contains(diags[0].Detail, "JSON has no comments") {
			t.Errorf("%q gave %v", src, diags)
		}
	}
}

func TestIncomplete(t *testing.T) {
	for _, src := range []string{"[", "f(1,\n", "{a = [1]", `"${`, `"a${f("b")`, "<<EOT", "<<-EOT\r\na", "1 /* a", "( # )"} {
		if !Incomplete([]byte(src)) {
			t.Errorf("%q needs another line", src)
		}
	}
	for _, src := range []string{"", "1 +", `"a`, `["a`, "1)", "(]", ")(", `"["`, `"$${"`, "<<EOT\n(\nEOT", "1 # (", "/* ( */", `"\"("`} {
		if Incomplete([]byte(src)) {
			t.Errorf("%q is complete", src)
		}
	}
}

func TestCheckJSON(t *testing.T) {
	for src, expected := range map[string]string{
		nest("[", "", "]", limit.Nesting):            "",
		nest(`{"a":`, "1", "}", limit.Nesting+1):     "nesting",
		`["\\", "\"` + nest("[", `"]`, "", 2000):     "",
		`[1e10000, "1e99999999", true, -1.5E-10000]`: "",
		`{"a": -1.0e+10001}`:                         "exponent",
		nest("1", "", "", 20_000):                    "exponent",
	} {
		if err := CheckJSON([]byte(src)); limitName(err) != expected || expected == "" && err != nil {
			t.Errorf("%.40s: got %v, expected the limit %q", src, err, expected)
		}
	}
}

func TestSalvageBlocks(t *testing.T) {
	const first, last = "a \"first\" {\n}\n", "a \"last\" {\n  x = \"y\"\n}\n"
	for name, invalid := range map[string]string{
		"open string":   "a \"b\" {\n  x = \"y\n}\n",
		"open block":    "a \"b\" {\n  x = 1\n",
		"open bracket":  "a \"b\" {\n  x = [1,\n}\n",
		"closed early":  "a \"b\" {\n  x = 1\n  }\n  y = 2\n}\n",
		"code as text":  "a \"b\" {\n  x = = <<E\na \"c\" {\n}\nE\n}\n",
		"code in notes": "a \"b\" {\n  x = \n/*\na \"c\" {\n}\n*/\n}\n",
	} {
		var got []string
		for _, piece := range SalvageBlocks([]byte(first+invalid+last), "", []string{"a"}) {
			if piece.Err == nil {
				block := piece.Body.Blocks[0]
				got = append(got, fmt.Sprint(block.Labels[0], block.TypeRange.Start.Line))
			} else {
				got = append(got, "invalid "+strings.Join(piece.Words, " "))
			}
		}
		if expected := []string{"first1", "invalid a b", fmt.Sprint("last", 3+strings.Count(invalid, "\n"))}; !slices.Equal(got, expected) {
			t.Errorf("%s: got %q, expected %q", name, got, expected)
		}
	}
}

func BenchmarkCheckJSON(b *testing.B) {
	src := []byte("[" +
		strings.Repeat("{\n      \"id\": \"subnet-0123456789abcdef\",\n      \"port\": 8080,\n      \"tags\": [true, null]\n    },", 10_000) + "0]")
	b.SetBytes(int64(len(src)))
	for b.Loop() {
		if err := CheckJSON(src); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkConfig(b *testing.B) {
	src := []byte(strings.Repeat(
		"resource \"a_b\" \"c\" {\n  # Why.\n  count = var.on ? length(local.zones) : 0\n  tags  = { Name = \"${var.name}-x\" }\n}\n", 500))
	b.Run("limits", func(b *testing.B) {
		b.SetBytes(int64(len(src)))
		for b.Loop() {
			_ = input{src: src}.checkLimits(config)
		}
	})
	b.Run("parse", func(b *testing.B) {
		b.SetBytes(int64(len(src)))
		for b.Loop() {
			_, _ = ParseConfig(src, "")
		}
	})
}
