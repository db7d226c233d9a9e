package render

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/hclconsole/hclconsole/internal/lang/syntax"
)

// Highlight adds syntax colours to source text or a console entry, and changes nothing else.
func (p Printer) Highlight(text string) string {
	if !p.Color {
		return text
	}
	var out strings.Builder
	if strings.HasPrefix(text, ":") {
		command, _, _ := strings.Cut(text, " ")
		out.WriteString(p.colorize(bold, command))
		text = text[len(command):]
	}
	done := 0
	for token := range syntax.Scan([]byte(text)) {
		if s := selectTokenStyle(token, text); s != 0 && token.Start >= done {
			out.WriteString(text[done:token.Start])
			// Colour ends with each line, as lines are printed one by one.
			lines := strings.Split(text[token.Start:token.End], "\n")
			for n, line := range lines {
				lines[n] = p.colorize(s, line)
			}
			out.WriteString(strings.Join(lines, "\n"))
			done = token.End
		}
	}
	return out.String() + text[done:]
}

func selectTokenStyle(token syntax.Token, text string) style {
	switch token.Type {
	case hclsyntax.TokenOQuote, hclsyntax.TokenCQuote, hclsyntax.TokenQuotedLit, hclsyntax.TokenStringLit, hclsyntax.TokenOHeredoc, hclsyntax.TokenCHeredoc:
		return stringStyle
	case hclsyntax.TokenNumberLit:
		return literalStyle
	case hclsyntax.TokenComment:
		return faint
	case hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl, hclsyntax.TokenTemplateSeqEnd:
		return redactedStyle
	case hclsyntax.TokenIdent:
		switch word := text[token.Start:token.End]; {
		case strings.HasSuffix(text[:token.Start], "."):
		case word == "true" || word == "false" || word == "null":
			return literalStyle
		case word == "for" || word == "in" || word == "if":
			return redactedStyle
		case strings.HasPrefix(text[token.End:], "("):
			return nameStyle
		}
	default:
	}
	return 0
}
