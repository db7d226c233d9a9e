package syntax

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/apparentlymart/go-textseg/v17/textseg"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// parsePlainTemplate returns the same tree as hcl for a template that is text with simple interpolations, as most policy documents and scripts
// are. hcl counts the characters of each line several times, and joins the lines in quadratic time; here it parses only the interpolations.
// The result is false for a template with directives, escapes or trim markers.
func (in input) parsePlainTemplate() (hclsyntax.Expression, bool) {
	for _, special := range []string{"%{", "$$", "%$", "${~", "~}", "\ufeff"} {
		if bytes.Contains(in.src, []byte(special)) {
			return nil, false
		}
	}
	if bytes.Count(in.src, []byte("\r")) != bytes.Count(in.src, []byte("\r\n")) || !bytes.Contains(in.src, []byte("\n")) {
		return nil, false
	}
	var parts []hclsyntax.Expression
	at := in.start
	for rest := in.src; len(rest) > 0; {
		text, _, _ := bytes.Cut(rest, []byte("${"))
		var part hclsyntax.Expression
		if len(text) == 0 {
			text, part = in.parseInterpolation(rest, at)
			if part == nil {
				return nil, false
			}
		}
		end, ok := advance(at, text)
		if !ok {
			return nil, false
		}
		if part == nil {
			part = &hclsyntax.LiteralValueExpr{Val: cty.StringVal(string(text)), SrcRange: hcl.Range{Filename: in.filename, Start: at, End: end}}
		}
		parts, rest, at = append(parts, part), rest[len(text):], end
	}
	return &hclsyntax.TemplateExpr{Parts: parts, SrcRange: hcl.Range{Filename: in.filename, Start: in.start, End: at}}, true
}

// parseInterpolation parses the ${...} that starts src. It returns nil if the first closing brace may not be the one that ends it.
func (in input) parseInterpolation(src []byte, at hcl.Pos) ([]byte, hclsyntax.Expression) {
	end := len("${") + bytes.IndexAny(src[len("${"):], "{}\"#/<\n")
	if src[end] != '}' {
		return nil, nil
	}
	parsed, diags := hclsyntax.ParseTemplate(src[:end+1], in.filename, at)
	wrapper, ok := parsed.(*hclsyntax.TemplateWrapExpr)
	if !ok || len(diags) > 0 {
		return nil, nil
	}
	return src[:end+1], wrapper.Wrapped
}

// advance returns the position after text. A column is a grapheme cluster.
func advance(at hcl.Pos, text []byte) (hcl.Pos, bool) {
	at.Byte += len(text)
	if last := bytes.LastIndexByte(text, '\n'); last >= 0 {
		at.Line, at.Column = at.Line+bytes.Count(text, []byte("\n")), 1
		text = text[last+1:]
	}
	columns := len(text)
	if slices.ContainsFunc(text, func(c byte) bool { return c >= utf8.RuneSelf }) {
		// hcl's scanner ends a token near these two, which may separate a letter from its accent.
		if bytes.ContainsAny(text, "$%") {
			return at, false
		}
		for columns = 0; len(text) > 0; columns++ {
			size, _, _ := textseg.ScanGraphemeClusters(text, true)
			text = text[size:]
		}
	}
	at.Column += columns
	return at, true
}
