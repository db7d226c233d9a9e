package syntax

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

func addSeeds(f *testing.F) {
	for _, seed := range []string{
		"a = \"x${b[0].c}$${d}%%{e}\\\"\" # f\n", "a = <<-E\r\n $ ${\"b\"} %{~ if c ~}\r\n E\r\n", "a \"b\" {\n c = [1.5e+3, -2]...\n}\n",
		"{for k, v in m : k => v if !v /* w */}", "p::q(a.*.b, c ? d : e) <= 1 && f", `{"a": ["b\\", 1e5, null]}`, "locals {\n  a = (\n  b = 1\n}\n",
	} {
		f.Add([]byte(seed))
	}
}

// The limits hold only if the scanner produces the same code tokens as hcl's lexer whenever mayDiverge is false.
func FuzzScannerAgreesWithLexer(f *testing.F) {
	addSeeds(f)
	isText := func(token Token) bool {
		return token.Type == hclsyntax.TokenStringLit || token.Type == hclsyntax.TokenQuotedLit || token.Type == hclsyntax.TokenEOF
	}
	f.Fuzz(func(t *testing.T, src []byte) {
		for g, lex := range map[grammar]func([]byte, string, hcl.Pos) (hclsyntax.Tokens, hcl.Diagnostics){
			config: hclsyntax.LexConfig, template: hclsyntax.LexTemplate,
		} {
			var got, expected []Token
			s := scanner{src: src}
			s.run(g, func(token Token) bool { got = append(got, token); return true })
			tokens, _ := lex(src, "", hcl.InitialPos)
			for _, token := range tokens {
				expected = append(expected, Token{token.Type, token.Range.Start.Byte, token.Range.End.Byte})
			}
			got, expected = slices.DeleteFunc(got, isText), slices.DeleteFunc(expected, isText)
			if !s.mayDiverge && !slices.Equal(got, expected) {
				t.Fatalf("%q as grammar %d:\n got %v\nexpected %v", src, g, got, expected)
			}
		}
	})
}

func FuzzParsers(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, src []byte) {
		_, expressionDiags := ParseExpression(src, "")
		_, templateDiags := ParseTemplate(src, "")
		_, configDiags := ParseConfig(src, "")
		_, jsonDiags := ParseJSON(src, "")
		for _, diags := range []hcl.Diagnostics{expressionDiags, templateDiags, configDiags, jsonDiags} {
			if len(diags) > 1 || len(diags) == 1 && diags[0].Subject.End.Byte > len(src) {
				t.Fatalf("%q gave %v", src, diags)
			}
		}
		if expressionDiags == nil && Incomplete(src) {
			t.Fatalf("%q parses, yet is incomplete", src)
		}
		for _, piece := range SalvageBlocks(src, "", []string{"a", "locals"}) {
			for _, part := range append(piece.Arguments(), piece) {
				if !strings.HasPrefix(string(src[part.Range.Start.Byte:]), string(part.Text)) {
					t.Fatalf("%q: the piece %q is not at %v", src, part.Text, part.Range)
				}
			}
		}
	})
}

func FuzzCheckJSON(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, src []byte) {
		if CheckJSON(src) != nil || !json.Valid(src) {
			return
		}
		// The check must still find a violation after any valid value.
		if CheckJSON([]byte("["+string(src)+",1e99999]")) == nil {
			t.Fatalf("the number after %q is not checked", src)
		}
	})
}
