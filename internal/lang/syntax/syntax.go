// Package syntax wraps hcl's parsers with the limits of package limit. The parsers recurse without a bound, so text is measured before it is
// parsed. After a syntax error only the first diagnostic is returned, and no tree: what hcl recovers can look valid and mean something else.
package syntax

import (
	"bytes"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// grammar is the kind of text that is parsed.
type grammar uint8

const (
	config grammar = iota
	expression
	template
)

// ParseExpression parses one expression. After an error the result is a wholly unknown literal.
func ParseExpression(src []byte, filename string) (hclsyntax.Expression, hcl.Diagnostics) {
	return ParseExpressionAt(src, filename, hcl.InitialPos)
}

// ParseExpressionAt is ParseExpression for text that starts at a position within a file.
func ParseExpressionAt(src []byte, filename string, start hcl.Pos) (hclsyntax.Expression, hcl.Diagnostics) {
	in := input{bytes.TrimRight(src, "\r"), filename, start}
	if diagnostic := in.checkLimits(expression); diagnostic != nil {
		return newErrorResult(diagnostic)
	}
	text := in.src
	if bytes.Contains(text, []byte("<<")) {
		// Only a line break ends a heredoc's closing marker.
		text = append(text[:len(text):len(text)], '\n')
	}
	expr, diags := hclsyntax.ParseExpression(text, filename, start)
	if diags.HasErrors() {
		return newErrorResult(in.firstError(diags))
	}
	return expr, nil
}

// ParseTemplate parses the content of a template file. After an error the result is a wholly unknown literal.
func ParseTemplate(src []byte, filename string) (hclsyntax.Expression, hcl.Diagnostics) {
	return ParseTemplateAt(src, filename, hcl.InitialPos)
}

// ParseTemplateAt is ParseTemplate for text that starts at a position within a file.
func ParseTemplateAt(src []byte, filename string, start hcl.Pos) (hclsyntax.Expression, hcl.Diagnostics) {
	in := input{src, filename, start}
	if diagnostic := in.checkLimits(template); diagnostic != nil {
		return newErrorResult(diagnostic)
	}
	if expr, ok := in.parsePlainTemplate(); ok {
		return expr, nil
	}
	expr, diags := hclsyntax.ParseTemplate(src, filename, start)
	if diags.HasErrors() {
		return newErrorResult(in.firstError(diags))
	}
	return expr, nil
}

// ParseConfig parses a configuration or variable file. After an error the body is empty; see SalvageBlocks.
func ParseConfig(src []byte, filename string) (*hclsyntax.Body, hcl.Diagnostics) {
	return ParseConfigAt(src, filename, hcl.InitialPos)
}

// ParseConfigAt is ParseConfig for text that starts at a position within a file.
func ParseConfigAt(src []byte, filename string, start hcl.Pos) (*hclsyntax.Body, hcl.Diagnostics) {
	body, diagnostic := input{src, filename, start}.parseConfig()
	if diagnostic != nil {
		return &hclsyntax.Body{}, hcl.Diagnostics{diagnostic}
	}
	return body, nil
}

func (in input) parseConfig() (*hclsyntax.Body, *hcl.Diagnostic) {
	if diagnostic := in.checkLimits(config); diagnostic != nil {
		return nil, diagnostic
	}
	file, diags := hclsyntax.ParseConfig(in.src, in.filename, in.start)
	if diags.HasErrors() {
		return nil, in.firstError(diags)
	}
	return file.Body.(*hclsyntax.Body), nil
}

func newErrorResult(diagnostic *hcl.Diagnostic) (hclsyntax.Expression, hcl.Diagnostics) {
	return &hclsyntax.LiteralValueExpr{Val: cty.DynamicVal, SrcRange: *diagnostic.Subject}, hcl.Diagnostics{diagnostic}
}

// Incomplete reports whether console input needs another line to close a
// bracket, an interpolation, a heredoc or a comment. Input that no further line
// can repair, such as an unterminated quoted string, is complete.
func Incomplete(src []byte) bool {
	var open []hclsyntax.TokenType
	isInvalid := false
	s := scanner{src: append(src[:len(src):len(src)], '\n')}
	s.run(expression, func(token Token) bool {
		if closer, opens := closerOf(token.Type); opens {
			open = append(open, closer)
		} else if isCloser(token.Type) {
			isInvalid = len(open) == 0 || open[len(open)-1] != token.Type
			open = open[:max(len(open)-1, 0)]
		} else {
			isInvalid = token.Type == hclsyntax.TokenQuotedNewline
		}
		return !isInvalid
	})
	return !isInvalid && utf8.Valid(src) && (len(open) > 0 || s.inComment)
}
