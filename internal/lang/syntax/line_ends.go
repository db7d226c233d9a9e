package syntax

import (
	"bytes"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/hclconsole/hclconsole/internal/diag/code"
)

// BlankHiddenLines warns of the first line comment in src that continues past a carriage return without a line feed.
// An editor shows the rest as lines of their own, but the parser skips it. In the returned text, spaces replace
// what is skipped, since no secret in it could be recognised and redacted. A JSON file is returned as it is.
func BlankHiddenLines(src []byte, filename string) ([]byte, hcl.Diagnostics) {
	in := input{src, filename, hcl.InitialPos}
	if bytes.Count(src, []byte("\r")) == bytes.Count(src, []byte("\r\n")) || strings.HasSuffix(filename, ".json") || in.checkLimits(config) != nil {
		return src, nil
	}
	var diags hcl.Diagnostics
	text := bytes.Clone(src)
	tokens, _ := hclsyntax.LexConfig(src, filename, hcl.InitialPos) // The parser reports these errors.
	for _, token := range tokens {
		comment := bytes.TrimSpace(token.Bytes)
		visibleLength := bytes.IndexByte(comment, '\r')
		if token.Type != hclsyntax.TokenComment || bytes.HasPrefix(comment, []byte("/*")) || visibleLength < 0 {
			continue
		}
		start := token.Range.Start.Byte
		copy(text[start+visibleLength:], bytes.Repeat([]byte(" "), len(comment)-visibleLength))
		if diags == nil {
			diags = hcl.Diagnostics{code.Warning(code.CommentHidesLines, new(in.span(start, start+visibleLength)),
				"A carriage return without a line feed does not end a comment, so the text after it is ignored. Save the file with LF or CRLF line ends.")}
		}
	}
	return text, diags
}
