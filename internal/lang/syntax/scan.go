package syntax

import (
	"bytes"
	"iter"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Token is a piece of source text, given by byte offsets.
type Token struct {
	Type       hclsyntax.TokenType
	Start, End int
}

// Scan yields the tokens of a configuration file, many times faster than hcl's lexer and without positions. It recovers from invalid text: a
// quoted string ends at the end of its line, with a TokenQuotedNewline.
func Scan(src []byte) iter.Seq[Token] {
	return func(yield func(Token) bool) { (&scanner{src: src}).run(config, yield) }
}

// ScanTemplate is Scan for the text of a template.
func ScanTemplate(src []byte) iter.Seq[Token] {
	return func(yield func(Token) bool) { (&scanner{src: src}).run(template, yield) }
}

// scanner splits text as hcl's lexer does, except that it joins literal text into one token per line, and gives all tokens that no caller
// distinguishes one type.
type scanner struct {
	src   []byte
	pos   int
	modes []mode
	// mayDiverge is true from the first offset at which hcl's lexer may produce other tokens.
	mayDiverge bool
	// inComment is true if the text ended inside a /* comment.
	inComment bool
}

// mode is one level of the alternation between code and templates.
type mode struct {
	// opener is the token that began the level: a quote, a heredoc or, for code
	// within a template, an interpolation. The outermost level has none.
	opener hclsyntax.TokenType
	isText bool
	marker []byte
	braces int
}

const otherToken = hclsyntax.TokenNil

func (s *scanner) run(g grammar, yield func(Token) bool) {
	s.modes = append(make([]mode, 0, 8), mode{isText: g == template})
	s.mayDiverge = !utf8.Valid(s.src) || bytes.HasPrefix(s.src, []byte("\ufeff"))
	for s.pos < len(s.src) {
		top := &s.modes[len(s.modes)-1]
		if c := s.src[s.pos]; !top.isText && (c == ' ' || c == '\t') {
			s.pos++
			continue
		}
		token := Token{Start: s.pos}
		if top.isText {
			token.Type = s.scanText(top)
		} else {
			token.Type = s.scanCode(top)
		}
		token.End = s.pos
		if !yield(token) {
			return
		}
	}
}

func (s *scanner) consume(prefix string) bool {
	if !s.hasPrefix(prefix) {
		return false
	}
	s.pos += len(prefix)
	return true
}

func (s *scanner) hasPrefix(prefix string) bool {
	return len(s.src)-s.pos >= len(prefix) && string(s.src[s.pos:s.pos+len(prefix)]) == prefix
}

func (s *scanner) popMode() { s.modes = s.modes[:len(s.modes)-1] }

// lineEnd returns the offset after the next line break, or the end of the text.
func (s *scanner) lineEnd() int {
	if i := bytes.IndexByte(s.src[s.pos:], '\n'); i >= 0 {
		return s.pos + i + 1
	}
	return len(s.src)
}

func (s *scanner) scanCode(top *mode) hclsyntax.TokenType {
	c := s.src[s.pos]
	switch {
	case isLetter(c):
		s.scanIdentifier()
		return hclsyntax.TokenIdent
	case isDigit(c):
		s.scanNumber()
		return hclsyntax.TokenNumberLit
	case c == '#' || s.hasPrefix("//"):
		s.pos = s.lineEnd()
		return hclsyntax.TokenComment
	case s.consume("/*"):
		s.scanBlockComment()
		return hclsyntax.TokenComment
	case s.consume("\n") || s.consume("\r\n"):
		return hclsyntax.TokenNewline
	case s.consume(`"`):
		s.modes = append(s.modes, mode{opener: hclsyntax.TokenOQuote, isText: true})
		return hclsyntax.TokenOQuote
	case s.hasPrefix("<<") && s.scanHeredocOpener():
		return hclsyntax.TokenOHeredoc
	case s.consume("{"):
		top.braces++
		return hclsyntax.TokenOBrace
	case s.consume("}") || s.consume("~}"):
		if top.braces == 0 && top.opener != 0 {
			s.popMode()
			return hclsyntax.TokenTemplateSeqEnd
		}
		s.mayDiverge = s.mayDiverge || c == '~'
		top.braces--
		return hclsyntax.TokenCBrace
	}
	return s.scanSymbol(c)
}

func (s *scanner) scanSymbol(c byte) hclsyntax.TokenType {
	switch {
	case s.consume("=="):
		return hclsyntax.TokenEqualOp
	case s.consume("!="):
		return hclsyntax.TokenNotEqual
	case s.consume("<="):
		return hclsyntax.TokenLessThanEq
	case s.consume(">="):
		return hclsyntax.TokenGreaterThanEq
	case s.consume("&&"):
		return hclsyntax.TokenAnd
	case s.consume("||"):
		return hclsyntax.TokenOr
	case s.consume("=>"):
		return hclsyntax.TokenFatArrow
	case s.consume("::"):
		return hclsyntax.TokenDoubleColon
	case s.consume("..."):
		return hclsyntax.TokenEllipsis
	}
	s.pos++
	switch c {
	case '(', ')', '[', ']', '.', ',', '*', '/', '%', '+', '-', '=', '<', '>', '!', '?', ':':
		return hclsyntax.TokenType(c)
	}
	s.mayDiverge = true
	return otherToken
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// isLetter treats every non-ASCII byte as a letter. scanIdentifier then sets mayDiverge.
func isLetter(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c >= utf8.RuneSelf
}

func (s *scanner) scanIdentifier() {
	for ; s.pos < len(s.src); s.pos++ {
		c := s.src[s.pos]
		if !isLetter(c) && !isDigit(c) && c != '-' {
			return
		}
		s.mayDiverge = s.mayDiverge || c >= utf8.RuneSelf
	}
}

// scanNumber consumes digits, dots and exponents, up to the last digit.
func (s *scanner) scanNumber() {
	for i := s.pos; i < len(s.src); i++ {
		c := s.src[i]
		if c|0x20 == 'e' {
			i++
			if i < len(s.src) && (s.src[i] == '+' || s.src[i] == '-') {
				i++
			}
			if i == len(s.src) || !isDigit(s.src[i]) {
				return
			}
			c = s.src[i]
		}
		if isDigit(c) {
			s.pos = i + 1
		} else if c != '.' {
			return
		}
	}
}

func (s *scanner) scanBlockComment() {
	if i := bytes.Index(s.src[s.pos:], []byte("*/")); i >= 0 {
		s.pos += i + len("*/")
		return
	}
	s.pos, s.mayDiverge, s.inComment = len(s.src), true, true
}

// scanHeredocOpener consumes the opening marker of a heredoc, and reports whether there was one.
func (s *scanner) scanHeredocOpener() bool {
	start := s.pos
	s.consume("<<")
	s.consume("-")
	if name := s.pos; name < len(s.src) && isLetter(s.src[name]) {
		s.scanIdentifier()
		marker := s.src[name:s.pos]
		if s.consume("\n") || s.consume("\r\n") {
			s.modes = append(s.modes, mode{opener: hclsyntax.TokenOHeredoc, isText: true, marker: marker})
			return true
		}
	}
	s.pos = start
	return false
}

func (s *scanner) scanText(top *mode) hclsyntax.TokenType {
	quoted := top.opener == hclsyntax.TokenOQuote
	switch {
	case s.consume("${"):
		return s.enterSequence(hclsyntax.TokenTemplateInterp)
	case s.consume("%{"):
		return s.enterSequence(hclsyntax.TokenTemplateControl)
	case quoted && s.consume(`"`):
		s.popMode()
		return hclsyntax.TokenCQuote
	case quoted && s.consume("\n"):
		s.mayDiverge = true
		s.popMode()
		return hclsyntax.TokenQuotedNewline
	case top.marker != nil && s.src[s.pos-1] == '\n':
		line := s.src[s.pos:s.lineEnd()]
		if line[len(line)-1] == '\n' && bytes.Equal(bytes.TrimSpace(line), top.marker) {
			s.mayDiverge = s.mayDiverge || bytes.IndexByte(line[:len(line)-2], '\r') >= 0
			s.pos += len(bytes.TrimSuffix(line[:len(line)-1], []byte("\r")))
			s.popMode()
			return hclsyntax.TokenCHeredoc
		}
	}
	s.scanLiteral(quoted)
	return hclsyntax.TokenStringLit
}

func (s *scanner) enterSequence(opener hclsyntax.TokenType) hclsyntax.TokenType {
	s.consume("~")
	s.modes = append(s.modes, mode{opener: opener})
	return opener
}

// scanLiteral consumes text up to a template sequence, a closing quote or the end of the line.
func (s *scanner) scanLiteral(quoted bool) {
	for ; s.pos < len(s.src); s.pos++ {
		switch s.src[s.pos] {
		case '$', '%':
			if s.hasPrefix("${") || s.hasPrefix("%{") {
				return
			}
			if s.hasPrefix("$${") || s.hasPrefix("%%{") {
				s.pos += 2
			}
			s.mayDiverge = s.mayDiverge || s.pos == len(s.src)-1
		case '\\':
			if quoted && s.pos+1 < len(s.src) && s.src[s.pos+1] != '\n' && s.src[s.pos+1] != '\r' {
				s.pos++
			} else if quoted {
				s.mayDiverge = true
			}
		case '"':
			if quoted {
				return
			}
		case '\r':
			s.mayDiverge = s.mayDiverge || !s.hasPrefix("\r\n")
		case '\n':
			if !quoted {
				s.pos++
			}
			return
		}
	}
}
