package syntax

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Piece is one block or argument of a file that has a syntax error somewhere.
type Piece struct {
	// Body is set if the piece parses alone; otherwise Err is.
	Body *hclsyntax.Body
	Err  *hcl.Diagnostic
	// Words holds an invalid block's type and labels, or an invalid argument's name. Header covers them.
	Words  []string
	Header hcl.Range
	Range  hcl.Range
	Text   []byte
}

// maxInvalidPieces bounds the work on text with many errors: the remainder becomes one invalid piece.
const maxInvalidPieces = 20

// SalvageBlocks splits a file into its top-level blocks and parses each separately. A block ends where its brackets close or, if they never
// do, at the next of keywords that starts a line.
func SalvageBlocks(src []byte, filename string, keywords []string) []Piece {
	in := input{src, filename, hcl.InitialPos}
	return in.salvage(func(line lineStart) (cut, aligned bool) {
		isHeader := slices.Contains(keywords, string(src[line.Start:line.End])) &&
			(line.next == hclsyntax.TokenOQuote || line.next == hclsyntax.TokenOBrace || line.next == hclsyntax.TokenIdent)
		return isHeader || line.indent == 0 && line.Depth() >= 0, isHeader && line.indent == 0
	})
}

// SalvageArguments is SalvageBlocks for a file of arguments, which it separates by indentation.
func SalvageArguments(src []byte, filename string) []Piece {
	return input{src, filename, hcl.InitialPos}.salvageArguments()
}

// Arguments salvages the arguments inside an invalid block.
func (p Piece) Arguments() []Piece {
	block := input{p.Text, p.Range.Filename, p.Range.Start}
	from := block.offset(p.Header.End)
	if rest := bytes.TrimLeft(p.Text[from:], " \t"); bytes.HasPrefix(rest, []byte("{")) {
		from = len(p.Text) - len(rest) + 1
	}
	to := len(p.Text)
	for _, line := range lineStarts(p.Text) {
		if line.Type == hclsyntax.TokenCBrace && line.indent == 0 && line.Start >= from {
			to = line.Start
		} else {
			to = len(p.Text)
		}
	}
	return input{p.Text[from:to], block.filename, Advance(block.start, p.Text[:from])}.salvageArguments()
}

func (in input) salvageArguments() []Piece {
	indent := -1
	return in.salvage(func(line lineStart) (cut, aligned bool) {
		if line.Type != hclsyntax.TokenIdent {
			return false, false
		}
		if indent < 0 {
			indent = line.indent
		}
		return line.next == hclsyntax.TokenEqual, line.indent <= indent
	})
}

// lineStart is the first token of a line of code.
type lineStart struct {
	Token
	next          hclsyntax.TokenType
	indent, depth int
	// aligned is true if the indentation alone makes this the start of a piece.
	aligned bool
}

func lineStarts(src []byte) []lineStart {
	var lines []lineStart
	depth, lineAt, isFirst, isSecond := 0, 0, true, false
	for token := range Scan(src) {
		if isSecond {
			lines[len(lines)-1].next, isSecond = token.Type, false
		}
		switch token.Type {
		case hclsyntax.TokenNewline, hclsyntax.TokenQuotedNewline, hclsyntax.TokenComment:
			if src[token.End-1] == '\n' {
				lineAt, isFirst = token.End, true
			}
		default:
			if isFirst {
				lines = append(lines, lineStart{Token: token, indent: token.Start - lineAt, depth: depth})
				isFirst, isSecond = false, true
			}
		}
		depth += token.Depth()
	}
	return lines
}

func (in input) salvage(classify func(lineStart) (cut, aligned bool)) []Piece {
	if len(in.src) > maxBytes || len(in.src) > tokenLimit() && estimateMaxTokens(in.src) > tokenLimit() {
		return []Piece{in.parsePiece(0, len(in.src), in.start)}
	}
	var cuts []lineStart
	for i, line := range lineStarts(in.src) {
		var cut bool
		cut, line.aligned = classify(line)
		if cut || i == 0 {
			cuts = append(cuts, line)
		}
	}
	var pieces []Piece
	pos := in.start
	for invalid := 0; len(cuts) > 0; {
		first, rest := cuts[0], cuts[1:]
		next := slices.IndexFunc(rest, func(c lineStart) bool { return c.depth <= first.depth })
		if next < 0 {
			next = slices.IndexFunc(rest, func(c lineStart) bool { return c.aligned })
		}
		end := len(in.src)
		cuts = nil
		if next >= 0 && invalid < maxInvalidPieces {
			cuts, end = rest[next:], rest[next].Start
		}
		pos = Advance(pos, in.src[in.offset(pos):first.Start])
		piece := in.parsePiece(first.Start, end, pos)
		if piece.Err != nil {
			invalid++
		}
		pieces = append(pieces, piece)
	}
	return pieces
}

func (in input) parsePiece(from, to int, start hcl.Pos) Piece {
	part := input{in.src[from:to], in.filename, start}
	piece := Piece{Text: part.src, Range: part.span(0, len(bytes.TrimRight(part.src, " \t\r\n")))}
	piece.Body, piece.Err = part.parseConfig()
	if piece.Err == nil {
		return piece
	}
	end := 0
	for token := range Scan(part.src) {
		if token.Type == hclsyntax.TokenIdent || token.Type == hclsyntax.TokenStringLit {
			word := string(part.src[token.Start:token.End])
			piece.Words = append(piece.Words, strings.Trim(word, "“” {\r"))
		} else if token.Type != hclsyntax.TokenOQuote && token.Type != hclsyntax.TokenCQuote {
			break
		}
		end = token.End
	}
	piece.Header = part.span(0, end)
	return piece
}
