package syntax

import (
	"bytes"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/limit"
)

const (
	// maxBytes bounds the lexer's time.
	maxBytes = 16 << 20
	// maxTokens bounds the parser's memory, which is several hundred bytes a token.
	maxTokens = 2_000_000
	// maxCopied bounds the bytes that hcl copies to join literal text, which it
	// does once for each line and each $ or %, from the start of the text.
	maxCopied = 10 << 30
)

// tokenLimit is maxTokens, or less if the memory limit is too low to parse that many tokens.
// The parser cannot be cancelled, so the check must precede it.
var tokenLimit = sync.OnceValue(func() int {
	const bytesPerToken = 512
	return min(maxTokens, int(limit.Memory()/bytesPerToken))
})

// checkLimits measures the text. It runs hcl's lexer only if the scanner may diverge from it.
func (in input) checkLimits(g grammar) *hcl.Diagnostic {
	if len(in.src) > maxBytes {
		return tooManyBytes().Diagnostic(in.span(0, 0))
	}
	m := newMeter(in.src, g)
	s := scanner{src: in.src}
	var last Token
	s.run(g, func(token Token) bool { last = token; return !s.mayDiverge && m.add(token) })
	if s.inComment {
		// The lexer would search the rest of the text again for each /* in it.
		return code.Error(code.UnterminatedComment, in.span(last.Start, last.Start+len("/*")).Ptr(), "There is no */ to end this comment.")
	}
	if s.mayDiverge {
		m = in.lexAndMeasure(g)
	}
	if m.exceeded == nil {
		return nil
	}
	return m.exceeded.Diagnostic(in.span(m.last.Start, m.last.End))
}

func (in input) lexAndMeasure(g grammar) *meter {
	m := newMeter(in.src, g)
	if len(in.src) > tokenLimit() && estimateMaxTokens(in.src) > tokenLimit() {
		m.exceeded = tooManyTokens(tokenLimit())
		return m
	}
	lex := hclsyntax.LexConfig
	if g == template {
		lex = hclsyntax.LexTemplate
	}
	tokens, _ := lex(in.src, "", hcl.InitialPos) // The parser reports the same diagnostics.
	for _, token := range tokens {
		if !m.add(Token{token.Type, token.Range.Start.Byte, token.Range.End.Byte}) {
			break
		}
	}
	return m
}

// estimateMaxTokens returns an upper bound on the tokens in src: its words and other visible bytes.
func estimateMaxTokens(src []byte) int {
	count, inWord := 0, false
	for _, c := range src {
		isWord := c < 0x80 && (isLetter(c) || isDigit(c))
		if c != ' ' && (!isWord || !inWord) {
			count++
		}
		inWord = isWord
	}
	return count
}

// sourceSize names the limit on the length of a whole text.
const sourceSize = "source size"

func tooManyTokens(maxCount int) *limit.Error {
	return limit.Exceeded(sourceSize, "the text has more than %d tokens", maxCount)
}

func tooManyBytes() *limit.Error {
	return limit.Exceeded(sourceSize, "the text is longer than %d MB", maxBytes>>20)
}

// meter follows a stream of tokens and estimates how deep its syntax tree will be.
type meter struct {
	src    []byte
	groups []group
	// depth counts the open groups and what is pending in each.
	depth  int
	tokens int
	// run is the length of the current literal text; copied is bounded by maxCopied.
	run, copied int64
	// last is the latest token; before is the type of the latest one that is not layout.
	last     Token
	before   hclsyntax.TokenType
	exceeded *limit.Error
}

// group is the inside of one pair of brackets or quotes.
type group struct {
	closer hclsyntax.TokenType
	// byLine is true if a line break ends an item, as a comma always does.
	byLine bool
	// nested counts the conditionals of the current item, or a template's open
	// directives. unary counts the signs before the current operand.
	nested, unary int
	// The tree of the current item is as high as its operators, its longest run
	// of indexes and attributes, and its highest inner group together.
	operators, steps, longest, inner int
	// height is that of the highest item so far.
	height int
	// joins counts the pieces of a template's text that follow another.
	joins int
}

func newMeter(src []byte, g grammar) *meter {
	return &meter{src: src, groups: append(make([]group, 0, 8), group{byLine: g == config})}
}

func closerOf(opener hclsyntax.TokenType) (hclsyntax.TokenType, bool) {
	switch opener {
	case hclsyntax.TokenOParen:
		return hclsyntax.TokenCParen, true
	case hclsyntax.TokenOBrack:
		return hclsyntax.TokenCBrack, true
	case hclsyntax.TokenOBrace:
		return hclsyntax.TokenCBrace, true
	case hclsyntax.TokenOQuote:
		return hclsyntax.TokenCQuote, true
	case hclsyntax.TokenOHeredoc:
		return hclsyntax.TokenCHeredoc, true
	case hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
		return hclsyntax.TokenTemplateSeqEnd, true
	}
	return 0, false
}

func isCloser(t hclsyntax.TokenType) bool {
	switch t {
	case hclsyntax.TokenCParen, hclsyntax.TokenCBrack, hclsyntax.TokenCBrace,
		hclsyntax.TokenCQuote, hclsyntax.TokenCHeredoc, hclsyntax.TokenTemplateSeqEnd:
		return true
	}
	return false
}

// Depth returns 1 for a token that opens a bracket, string or interpolation,
// -1 for one that closes it, and otherwise 0.
func (t Token) Depth() int {
	if _, opens := closerOf(t.Type); opens {
		return 1
	}
	if isCloser(t.Type) || t.Type == hclsyntax.TokenQuotedNewline {
		return -1
	}
	return 0
}

// countLevels returns how much a group adds to the nesting depth. A string adds nothing; its interpolations do.
func countLevels(closer hclsyntax.TokenType) int {
	if closer == hclsyntax.TokenCQuote || closer == hclsyntax.TokenCHeredoc {
		return 0
	}
	return 1
}

func (m *meter) top() *group { return &m.groups[len(m.groups)-1] }

// add consumes the next token and reports whether the text is still within the limits.
func (m *meter) add(token Token) bool {
	m.last = token
	m.tokens++
	text := m.src[token.Start:token.End]
	switch token.Type {
	case hclsyntax.TokenNewline, hclsyntax.TokenComment:
		if m.top().byLine && bytes.HasSuffix(text, []byte("\n")) {
			m.endItem()
		}
	case hclsyntax.TokenStringLit, hclsyntax.TokenQuotedLit:
		m.addLiteral(text)
	default:
		m.run = 0
		m.addCode(token.Type, text)
		m.before = token.Type
	}

	top := m.top()
	top.height = max(top.height, top.operators+top.longest+top.inner)
	switch {
	case m.depth > limit.Nesting:
		m.exceeded = limit.Exceeded("nesting", "the text is nested more than %d levels deep", limit.Nesting)
	case top.height > limit.OperatorChain:
		m.exceeded = limit.Exceeded("operator chain", "an expression chains more than %d operators or indexes", limit.OperatorChain)
	case m.tokens > tokenLimit():
		m.exceeded = tooManyTokens(tokenLimit())
	case m.copied > maxCopied:
		m.exceeded = limit.Exceeded(sourceSize, "a template has too many lines to parse, upwards of 10,000")
	}
	return m.exceeded == nil
}

func (m *meter) addLiteral(text []byte) {
	pieces := 1 + 2*(bytes.Count(text, []byte("$"))+bytes.Count(text, []byte("%")))
	m.tokens += pieces - 1
	top := m.top()
	top.joins += pieces
	if m.run == 0 {
		top.joins--
	}
	m.run += int64(len(text))
	// Each earlier join also moves these pieces up in a list, 16 bytes each.
	m.copied += int64(pieces) * (m.run + 16*int64(top.joins))
}

func (m *meter) addCode(t hclsyntax.TokenType, text []byte) {
	top := m.top()
	switch t {
	case hclsyntax.TokenIdent:
		m.addKeyword(text)
	case hclsyntax.TokenNumberLit:
		m.exceeded = checkNumber(text)
	case hclsyntax.TokenComma:
		m.endItem()
	case hclsyntax.TokenQuestion:
		m.endOperand()
		top.nested++
		m.depth++
	case hclsyntax.TokenBang, hclsyntax.TokenMinus:
		if t == hclsyntax.TokenMinus && m.afterOperand() {
			m.addOperator()
			return
		}
		top.unary++
		m.depth++
	case hclsyntax.TokenStar:
		if m.before != hclsyntax.TokenDot && m.before != hclsyntax.TokenOBrack {
			m.addOperator()
		}
	case hclsyntax.TokenPlus, hclsyntax.TokenSlash, hclsyntax.TokenPercent, hclsyntax.TokenAnd, hclsyntax.TokenOr,
		hclsyntax.TokenEqualOp, hclsyntax.TokenNotEqual, hclsyntax.TokenLessThan, hclsyntax.TokenLessThanEq,
		hclsyntax.TokenGreaterThan, hclsyntax.TokenGreaterThanEq:
		m.addOperator()
	case hclsyntax.TokenDot, hclsyntax.TokenOBrack:
		top.steps++
		top.longest = max(top.longest, top.steps)
	}
	if closer, opens := closerOf(t); opens {
		m.groups = append(m.groups, group{closer: closer, byLine: t == hclsyntax.TokenOBrace})
		m.depth += countLevels(closer)
	} else if t == top.closer {
		m.depth -= countLevels(t) + top.nested + top.unary
		m.groups = m.groups[:len(m.groups)-1]
		m.top().inner = max(m.top().inner, top.height)
	}
}

func (m *meter) afterOperand() bool {
	return m.before == hclsyntax.TokenIdent || m.before == hclsyntax.TokenNumberLit || isCloser(m.before)
}

func (m *meter) addKeyword(word []byte) {
	if m.before == hclsyntax.TokenOBrace && string(word) == "for" {
		m.top().byLine = false
	}
	if m.before != hclsyntax.TokenTemplateControl {
		return
	}
	text := &m.groups[len(m.groups)-2]
	switch string(word) {
	case "if", "for":
		text.nested++
		m.depth++
	case "endif", "endfor":
		if text.nested > 0 {
			text.nested--
			m.depth--
		}
	}
}

func (m *meter) addOperator() {
	m.endOperand()
	m.top().operators++
}

func (m *meter) endOperand() {
	top := m.top()
	m.depth -= top.unary
	top.unary, top.steps = 0, 0
}

func (m *meter) endItem() {
	top := m.top()
	m.depth -= top.nested + top.unary
	*top = group{closer: top.closer, byLine: top.byLine, height: top.height}
}
