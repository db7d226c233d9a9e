package syntax

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Prefix describes the end of an expression that is still being typed.
type Prefix struct {
	// Groups holds the brackets, strings and template sequences that are open, outermost first.
	Groups []Group
	// Last is the last token, or the zero Token.
	Last Token
}

// Group is an open bracket, string or template sequence.
type Group struct {
	Opener Token
	// Function is the name before the parenthesis of a call, and otherwise empty.
	Function string
	// ArgumentIndex counts the commas directly inside the group.
	ArgumentIndex int
	// Loops holds the loops whose variables are defined from here on: that of a for expression, or the open for directives of a template.
	Loops []Loop

	// keyword is the text of the first token.
	keyword string
	// names, collectionStart and openConditionals track the header of a loop. collectionStart is 0 before the keyword in.
	names                             []string
	collectionStart, openConditionals int
}

// Loop is the header of a for expression or directive.
type Loop struct {
	// KeyName is empty if the loop has one variable.
	KeyName, ValueName string
	// Collection is source text.
	Collection string
}

// ParsePrefix scans text, which need not be valid, in linear time.
func ParsePrefix(text string) Prefix {
	var p Prefix
	// nameStart is the offset of the function name that ends with p.Last, if there is one.
	nameStart := 0
	for token := range Scan([]byte(text)) {
		followsName := isNamePart(p.Last) && p.Last.End == token.Start
		if !followsName {
			nameStart = token.Start
		}
		if len(p.Groups) > 0 && token.Type != hclsyntax.TokenNewline && token.Type != hclsyntax.TokenComment {
			p.Groups[len(p.Groups)-1].addToken(text, token)
		}
		switch depth := token.Depth(); {
		case token.Type == hclsyntax.TokenOParen:
			p.Groups = append(p.Groups, Group{Opener: token, Function: text[nameStart:token.Start]})
		case depth > 0:
			p.Groups = append(p.Groups, Group{Opener: token})
		case depth < 0 && len(p.Groups) > 0:
			p.closeGroup()
		}
		p.Last = token
	}
	return p
}

func isNamePart(token Token) bool {
	return token.Type == hclsyntax.TokenIdent || token.Type == hclsyntax.TokenDoubleColon
}

func (g *Group) addToken(text string, token Token) {
	word := text[token.Start:token.End]
	if token.Type == hclsyntax.TokenComma {
		g.ArgumentIndex++
	}
	switch {
	case g.keyword == "":
		g.keyword = word
	case g.keyword != "for" || len(g.Loops) > 0 || g.isText():
	case g.collectionStart == 0 && word == "in" && len(g.names) > g.ArgumentIndex:
		g.collectionStart = token.End
	case g.collectionStart == 0 && token.Type == hclsyntax.TokenIdent:
		g.names = append(g.names, word)
	case g.collectionStart == 0:
	case token.Type == hclsyntax.TokenQuestion:
		g.openConditionals++
	case token.Type == hclsyntax.TokenColon && g.openConditionals > 0:
		g.openConditionals--
	case token.Type == hclsyntax.TokenColon || token.Type == hclsyntax.TokenTemplateSeqEnd:
		loop := Loop{ValueName: g.names[len(g.names)-1], Collection: strings.TrimLeft(text[g.collectionStart:token.Start], " ")}
		if len(g.names) > 1 {
			loop.KeyName = g.names[0]
		}
		g.Loops = []Loop{loop}
	}
}

func (g *Group) isText() bool {
	return g.Opener.Type == hclsyntax.TokenOQuote || g.Opener.Type == hclsyntax.TokenOHeredoc
}

// closeGroup removes the innermost group. A directive begins or ends a loop in the template around it.
func (p *Prefix) closeGroup() {
	closed := p.Groups[len(p.Groups)-1]
	p.Groups = p.Groups[:len(p.Groups)-1]
	if closed.Opener.Type != hclsyntax.TokenTemplateControl || len(p.Groups) == 0 {
		return
	}
	template := &p.Groups[len(p.Groups)-1]
	template.Loops = append(template.Loops, closed.Loops...)
	if closed.keyword == "endfor" && len(template.Loops) > 0 {
		template.Loops = template.Loops[:len(template.Loops)-1]
	}
}

// ListLoops returns the loops whose variables are defined at the end of the text, outermost first.
func (p Prefix) ListLoops() []Loop {
	var loops []Loop
	for _, group := range p.Groups {
		loops = append(loops, group.Loops...)
	}
	return loops
}

// CloseGroups returns text with the closer of every open group and for directive appended.
func CloseGroups(text string) string {
	prefix := ParsePrefix(text)
	endsInHeredoc := len(prefix.Groups) > 0 && prefix.Groups[len(prefix.Groups)-1].Opener.Type == hclsyntax.TokenOHeredoc
	if (endsInHeredoc || prefix.Last.Type == hclsyntax.TokenComment) && !strings.HasSuffix(text, "\n") {
		text += "\n"
		prefix = ParsePrefix(text)
	}
	closed := []byte(text)
	for _, group := range slices.Backward(prefix.Groups) {
		if group.isText() {
			closed = append(closed, strings.Repeat("%{ endfor }", len(group.Loops))...)
		}
		switch opener := text[group.Opener.Start:group.Opener.End]; group.Opener.Type {
		case hclsyntax.TokenOHeredoc:
			if closed[len(closed)-1] != '\n' {
				closed = append(closed, '\n')
			}
			closed = append(closed, strings.TrimLeft(opener, "<-")...)
		case hclsyntax.TokenOQuote:
			closed = append(closed, '"')
		case hclsyntax.TokenOParen:
			closed = append(closed, ')')
		case hclsyntax.TokenOBrack:
			closed = append(closed, ']')
		default:
			closed = append(closed, '}')
		}
	}
	return string(closed)
}
