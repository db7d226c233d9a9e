package service

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/hclconsole/hclconsole/internal/lang/syntax"
)

// stepKind is the kind of the incomplete last step of a traversal.
type stepKind uint8

const (
	// noStep is for text whose end cannot be completed, such as the inside of a string.
	noStep stepKind = iota
	rootStep
	attributeStep
	indexStep
)

// partialTraversal is the traversal at the end of an incomplete expression.
type partialTraversal struct {
	// base is the text before the last step. It is empty for a rootStep.
	base     string
	stepKind stepKind
	// step is the text of the last step, with its opening bracket but without its dot.
	step string
}

// tokenList is a prefix of the tokens of a text.
type tokenList []syntax.Token

// cutSuffix removes the last tokens if they have the given types and no space between them.
func (tokens tokenList) cutSuffix(types ...hclsyntax.TokenType) (rest tokenList, found bool) {
	restCount := len(tokens) - len(types)
	if restCount < 0 {
		return tokens, false
	}
	for index, token := range tokens[restCount:] {
		if token.Type != types[index] || index > 0 && token.Start != tokens[restCount+index-1].End {
			return tokens, false
		}
	}
	return tokens[:restCount], true
}

func (tokens tokenList) endsAt(offset int) bool {
	return len(tokens) > 0 && tokens[len(tokens)-1].End == offset
}

func parsePartialTraversal(text string) partialTraversal {
	tokens := tokenList(slices.Collect(syntax.Scan([]byte(text))))
	if !tokens.endsAt(len(text)) {
		return partialTraversal{stepKind: rootStep}
	}
	for _, types := range [][]hclsyntax.TokenType{
		{hclsyntax.TokenDot}, {hclsyntax.TokenDot, hclsyntax.TokenIdent},
		{hclsyntax.TokenOBrack}, {hclsyntax.TokenOBrack, hclsyntax.TokenNumberLit},
		{hclsyntax.TokenOBrack, hclsyntax.TokenOQuote}, {hclsyntax.TokenOBrack, hclsyntax.TokenOQuote, hclsyntax.TokenStringLit},
	} {
		rest, found := tokens.cutSuffix(types...)
		if !found {
			continue
		}
		opener := tokens[len(rest)]
		start, hasBase := findTraversalStart(rest, opener.Start)
		switch {
		case hasBase && opener.Type == hclsyntax.TokenDot:
			return partialTraversal{text[start:opener.Start], attributeStep, text[opener.End:]}
		case hasBase:
			return partialTraversal{text[start:opener.Start], indexStep, text[opener.Start:]}
		case opener.Type == hclsyntax.TokenDot:
			return partialTraversal{}
		}
	}
	switch tokens[len(tokens)-1].Type {
	case hclsyntax.TokenOQuote, hclsyntax.TokenCQuote, hclsyntax.TokenStringLit, hclsyntax.TokenNumberLit, hclsyntax.TokenComment:
		return partialTraversal{}
	}
	return partialTraversal{stepKind: rootStep, step: text[findNameStart(tokens, len(text)):]}
}

// findTraversalStart returns the offset of the traversal with which tokens end at the offset end. It starts with a name, a call or
// an expression in brackets.
func findTraversalStart(tokens tokenList, end int) (start int, found bool) {
	for tokens.endsAt(end) {
		last := tokens[len(tokens)-1]
		rest, isAttribute := tokens.cutSuffix(hclsyntax.TokenDot, last.Type)
		switch {
		case last.Type == hclsyntax.TokenCBrack || last.Type == hclsyntax.TokenCParen || last.Type == hclsyntax.TokenCBrace:
			rest = tokens[:len(tokens)-1]
			for depth := last.Depth(); depth < 0 && len(rest) > 0; rest = rest[:len(rest)-1] {
				depth += rest[len(rest)-1].Depth()
			}
			start, found = tokens[len(rest)].Start, true
		case isAttribute:
			found = false
		case last.Type == hclsyntax.TokenIdent:
			return findNameStart(tokens, end), true
		default:
			return start, found
		}
		tokens, end = rest, tokens[len(rest)].Start
	}
	return start, found
}

// findNameStart returns the offset of the name with which tokens end at the offset end, or end. The name of a provider's function has several parts.
func findNameStart(tokens tokenList, end int) int {
	for tokens.endsAt(end) && slices.Contains([]hclsyntax.TokenType{hclsyntax.TokenIdent, hclsyntax.TokenDoubleColon}, tokens[len(tokens)-1].Type) {
		end, tokens = tokens[len(tokens)-1].Start, tokens[:len(tokens)-1]
	}
	return end
}

// replaceSplats replaces each [*] of a traversal by [0], because the members of an element follow a splat. It leaves those in arguments and keys.
func replaceSplats(traversal string) string {
	text, depth := []byte(traversal), 0
	for token := range syntax.Scan([]byte(traversal)) {
		if depth == 0 && strings.HasPrefix(traversal[token.Start:], "[*]") {
			text[token.Start+1] = '0'
		}
		depth += token.Depth()
	}
	return string(text)
}
