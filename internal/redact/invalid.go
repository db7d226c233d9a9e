package redact

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/hclconsole/hclconsole/internal/lang/syntax"
)

// A file with a syntax error has no tree, and is the one whose lines are most likely to be printed. Its paths are recovered from tokens. Where
// the structure is ambiguous, a token keeps the path of the last argument.

// maxPathLength bounds the work for each token of a file that nests too deeply to parse.
const maxPathLength = 64

// topLevelBlocks start a new block at the beginning of a line, whatever brackets are open.
var topLevelBlocks = strings.Fields("terraform provider variable locals output module resource data ephemeral action check moved removed import")

// configScanner recovers the value tokens of invalid native syntax.
type configScanner struct {
	text   []byte
	input  []syntax.Token
	tokens []valueToken
	path   []string
	// indent is that of the current line.
	indent int
	// scopes holds what each open bracket interrupts.
	scopes []bracketScope
}

type bracketScope struct {
	// outer is the path to restore at the closing bracket, and inner the path of the content.
	outer, inner []string
	opener       hclsyntax.TokenType
	isOptional   bool
	// indent is that of the line with the opening bracket.
	indent int
}

func scanInvalidConfig(text []byte) []valueToken {
	s := configScanner{text: text, input: slices.Collect(syntax.Scan(text))}
	s.scan()
	return s.tokens
}

// scanInvalidTemplate scans the content of the JSON string at a span.
func scanInvalidTemplate(content []byte, at span, path []string) []valueToken {
	s := configScanner{text: content, input: slices.Collect(syntax.ScanTemplate(content)), path: path, scopes: []bracketScope{{outer: path, inner: path}}}
	s.scan()
	for n := range s.tokens {
		s.tokens[n].span, s.tokens[n].expression = at, at
	}
	return s.tokens
}

func (s *configScanner) scan() {
	for n := 0; n < len(s.input); n++ {
		token := s.input[n]
		if s.startsLine(n) {
			s.indent = s.measureIndent(n)
		}
		if s.startsTopLevelBlock(n) {
			s.scopes = nil
		}
		switch {
		case s.startsItem(n):
			n = s.readItemHeader(n)
		case token.Depth() > 0:
			s.openBracket(n)
		case token.Type == hclsyntax.TokenCBrace, token.Depth() < 0 && s.innermost().opener != hclsyntax.TokenOBrace:
			s.closeBracket()
		case token.Type == hclsyntax.TokenComma && s.innermost().isOptional:
			s.path = appendPath(s.innermost().inner, optionalDefault)
		case s.isValue(n):
			s.add(token, unparsedToken)
		}
	}
}

// isValue is true for a comment that follows a value on its line: a string without its quotes may hold a #.
func (s *configScanner) isValue(n int) bool {
	switch s.typeAt(n) {
	case hclsyntax.TokenEqual, hclsyntax.TokenComma, hclsyntax.TokenNewline:
		return false
	case hclsyntax.TokenComment:
		return !s.startsLine(n)
	default:
		return s.input[n].Depth() == 0 && !s.isFunctionName(n)
	}
}

func (s *configScanner) add(token syntax.Token, kind tokenKind) {
	at := span{token.Start, token.End}
	s.tokens = append(s.tokens, valueToken{at, kind, s.path, at, nil})
}

func (s *configScanner) typeAt(n int) hclsyntax.TokenType {
	if n < 0 || n >= len(s.input) {
		return hclsyntax.TokenNewline
	}
	return s.input[n].Type
}

func (s *configScanner) textAt(n int) string { return string(s.text[s.input[n].Start:s.input[n].End]) }

func (s *configScanner) innermost() bracketScope {
	if len(s.scopes) == 0 {
		return bracketScope{}
	}
	return s.scopes[len(s.scopes)-1]
}

func (s *configScanner) isFunctionName(n int) bool {
	return s.typeAt(n) == hclsyntax.TokenIdent && s.typeAt(n+1) == hclsyntax.TokenOParen
}

func (s *configScanner) startsLine(n int) bool { return n == 0 || s.text[s.input[n-1].End-1] == '\n' }

func (s *configScanner) startsTopLevelBlock(n int) bool {
	token := s.input[n]
	return token.Type == hclsyntax.TokenIdent && (token.Start == 0 || s.text[token.Start-1] == '\n') &&
		s.typeAt(n+1) != hclsyntax.TokenEqual && slices.Contains(topLevelBlocks, s.textAt(n))
}

// startsItem reports whether the token at index n is the name of an argument, an object key or the type of a block.
func (s *configScanner) startsItem(n int) bool {
	if s.typeAt(n) != hclsyntax.TokenIdent {
		return false
	}
	switch s.typeAt(n + 1) {
	case hclsyntax.TokenEqual:
		// A line that ends in an equals sign may be base64.
		return s.typeAt(n+2) != hclsyntax.TokenNewline && (s.typeAt(n+2) != hclsyntax.TokenOQuote || s.hasStringAt(n+2))
	case hclsyntax.TokenOQuote:
		return (s.startsLine(n) || s.typeAt(n-1) == hclsyntax.TokenOBrace) && s.hasStringAt(n+1)
	case hclsyntax.TokenOBrace, hclsyntax.TokenColon, hclsyntax.TokenEqualOp:
		return s.startsLine(n) || s.typeAt(n-1) == hclsyntax.TokenOBrace
	case hclsyntax.TokenOBrack:
		return s.startsLine(n)
	default:
		// A name and a bare word are a block with a label, or an argument without its equals sign.
		return s.startsLine(n) && s.typeAt(n+1) == hclsyntax.TokenIdent
	}
}

// hasStringAt reports whether the quote at index n opens a string. Otherwise it ends one that began on an earlier line.
func (s *configScanner) hasStringAt(n int) bool { return s.typeAt(n+1) != hclsyntax.TokenQuotedNewline }

// readItemHeader sets the path from the name at index n and its labels, and returns the index of their last token.
func (s *configScanner) readItemHeader(n int) int {
	if s.startsLine(n) && s.typeAt(n+1) == hclsyntax.TokenEqual {
		s.closeBracketsUpToIndent()
	}
	s.path = s.innermost().inner
	if len(s.path) > 2 {
		s.add(s.input[n], scalarToken)
	}
	isTopLevelBlock := len(s.scopes) == 0 && s.typeAt(n+1) != hclsyntax.TokenEqual
	names, end := s.readLabels(n)
	if !isTopLevelBlock && (s.typeAt(end+1) != hclsyntax.TokenOBrace || s.typeAt(end) == hclsyntax.TokenQuotedNewline) {
		// It is an argument, perhaps without its equals sign.
		names, end = names[:1], n
	}
	if len(s.path)+len(names) <= maxPathLength {
		s.path = appendPath(s.path, names...)
	}
	if isTopLevelBlock {
		// The block lasts until the next one starts, even if its braces do not match.
		s.scopes = []bracketScope{{outer: s.path, inner: s.path, opener: hclsyntax.TokenOBrace}}
	}
	return end
}

// readLabels returns the words from index n to the end of a block header, whose quotes need not match, and the index of its last token.
func (s *configScanner) readLabels(n int) (words []string, end int) {
	for end = n; ; end++ {
		switch s.typeAt(end) {
		case hclsyntax.TokenIdent, hclsyntax.TokenStringLit:
			beforeBody, _, _ := strings.Cut(s.textAt(end), "{")
			words = append(words, strings.Fields(beforeBody)...)
		case hclsyntax.TokenOQuote, hclsyntax.TokenCQuote:
		case hclsyntax.TokenQuotedNewline:
			return words, end
		default:
			return words, end - 1
		}
	}
}

// closeBracketsUpToIndent takes the current line for the end of each open bracket whose own line is indented at least as far.
func (s *configScanner) closeBracketsUpToIndent() {
	for s.indent > 0 && len(s.scopes) > 1 && s.innermost().indent >= s.indent {
		s.closeBracket()
	}
}

// measureIndent returns the offset of the token at index n from the start of its line. It must be the line's first.
func (s *configScanner) measureIndent(n int) int {
	if n == 0 {
		return s.input[n].Start
	}
	return s.input[n].Start - s.input[n-1].End
}

func (s *configScanner) openBracket(n int) {
	scope := bracketScope{outer: s.path, inner: s.path, opener: s.typeAt(n), indent: s.indent}
	if s.isFunctionName(n - 1) {
		scope.isOptional = s.textAt(n-1) == "optional"
		if s.textAt(n-1) == "sensitive" && !slices.Contains(s.path, sensitiveCall) {
			scope.inner = appendPath(s.path, sensitiveCall)
		}
	}
	s.path, s.scopes = scope.inner, append(s.scopes, scope)
}

// closeBracket never closes the outermost scope, which is the top-level block itself.
func (s *configScanner) closeBracket() {
	if len(s.scopes) < 2 {
		return
	}
	s.path, s.scopes = s.innermost().outer, s.scopes[:len(s.scopes)-1]
}

// scanInvalidJSON classifies every value as a secret, since one stray quote makes each later path unreliable.
// Only the keys outside a variable's default stay.
func scanInvalidJSON(text []byte) []valueToken {
	var tokens []valueToken
	add := func(at span) { tokens = append(tokens, valueToken{at, stringToken, []string{sensitiveCall}, at, nil}) }
	// defaultDepth is the depth of the object that has the current default, or -1.
	depth, defaultDepth := 0, -1
	for offset := 0; offset < len(text); offset++ {
		switch c := text[offset]; c {
		case '{':
			depth++
		case '}':
			depth--
		case '"':
			end := syntax.StringEnd(text, offset)
			content := span{offset + 1, offset + 1 + len(bytes.TrimSuffix(text[offset+1:end], []byte(`"`)))}
			isKey := bytes.HasPrefix(bytes.TrimLeft(text[end:], " \t\r\n"), []byte(":"))
			if !isKey || defaultDepth >= 0 && depth > defaultDepth {
				add(content)
			} else if defaultDepth = -1; string(text[content.start:content.end]) == "default" {
				defaultDepth = depth
			}
			offset = end - 1
		case '[', ']', ',', ':', ' ', '\t', '\r', '\n':
		default:
			add(span{offset, offset + 1})
		}
	}
	return tokens
}

// CallsSensitive reports whether a console entry, which need not parse, calls sensitive. Its text then holds a secret.
func CallsSensitive(entry string) bool {
	s := configScanner{text: []byte(entry), input: slices.Collect(syntax.Scan([]byte(entry)))}
	for n := range s.input {
		if s.isFunctionName(n) && s.textAt(n) == "sensitive" {
			return true
		}
	}
	return false
}
