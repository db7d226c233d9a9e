package syntax

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"

	"github.com/hclconsole/hclconsole/internal/diag/code"
)

// input is text and its position in a file.
type input struct {
	src      []byte
	filename string
	start    hcl.Pos
}

// Advance returns the position after text, which starts at pos.
func Advance(pos hcl.Pos, text []byte) hcl.Pos {
	pos.Byte += len(text)
	if last := bytes.LastIndexByte(text, '\n'); last >= 0 {
		pos.Line += bytes.Count(text, []byte("\n"))
		pos.Column, text = 1, text[last+1:]
	}
	pos.Column += utf8.RuneCount(text)
	return pos
}

// span converts offsets into src to a range in the file.
func (in input) span(from, to int) hcl.Range {
	start := Advance(in.start, in.src[:from])
	return hcl.Range{Filename: in.filename, Start: start, End: Advance(start, in.src[from:to])}
}

// offset converts a position in the file to an offset into src.
func (in input) offset(pos hcl.Pos) int {
	return min(max(pos.Byte-in.start.Byte, 0), len(in.src))
}

// firstError returns the error that the others follow from, with its range clamped to the text.
func (in input) firstError(diags hcl.Diagnostics) *hcl.Diagnostic {
	first := *diags[0]
	if opener := in.findHeredocError(diags); opener != nil {
		first = *opener
		first.Detail = "A heredoc starts with << or <<-, then a bare word, then the end of the line. Not even a space or a comment may follow the word."
	}
	if first.Subject == nil {
		first.Subject = in.span(0, 0).Ptr()
	}
	from := in.offset(first.Subject.Start)
	to := max(from, in.offset(first.Subject.End))
	first.Subject, first.Context = in.span(from, to).Ptr(), nil

	switch code.Of(&first).Code {
	case code.InvalidCharacter, code.InvalidStartOfValue, code.InvalidObjectPropertyName:
		_, size := utf8.DecodeRune(in.src[from:])
		in.reportPastedCharacter(&first, from, from+size, "")
		if detail := describeStray(in.src[from:]); detail != "" {
			first.Detail = detail
		}
	case code.InvalidMultiLineString, code.UnterminatedTemplateString:
		// A string that opens with a straight quote may end in a typographic one.
		line := bytes.TrimRight(in.src[:to], "\r\n")
		if quote := bytes.LastIndexByte(line, '"'); quote > bytes.LastIndexByte(line, '\n') {
			in.reportPastedCharacter(&first, quote, len(line), "“”")
		}
	}
	if detail := detailWithoutSource(code.Of(&first).Code); detail != "" {
		first.Detail = detail
	}
	return &first
}

// findHeredocError returns the error at a << that failed to open a heredoc, or nil. hcl lists it after the errors that result from parsing the
// heredoc's text as code.
func (in input) findHeredocError(diags hcl.Diagnostics) *hcl.Diagnostic {
	var earliest *hcl.Diagnostic
	for _, diagnostic := range diags {
		if diagnostic.Subject != nil && (earliest == nil || diagnostic.Subject.Start.Byte < earliest.Subject.Start.Byte) {
			earliest = diagnostic
		}
	}
	if earliest == nil || code.Of(earliest).Code != code.InvalidExpression || !bytes.HasPrefix(in.src[in.offset(earliest.Subject.Start):], []byte("<<")) {
		return nil
	}
	return earliest
}

// describeStray explains the start of rest, which the parser rejected, if it is a common mistake. Otherwise it returns "".
func describeStray(rest []byte) string {
	switch {
	case bytes.HasPrefix(rest, []byte("\r")):
		return "This is a carriage return without a line feed. Save the text with LF or CRLF line ends."
	case bytes.HasPrefix(rest, []byte("//")), bytes.HasPrefix(rest, []byte("/*")), bytes.HasPrefix(rest, []byte("#")):
		// Only JSON rejects these characters.
		return "JSON has no comments. Delete this one."
	}
	return ""
}

// detailWithoutSource returns a replacement for a detail of hcl's that quotes the text, which may be a secret, or "".
func detailWithoutSource(c code.Code) string {
	switch c {
	case code.InvalidEscapeSequence:
		return `A backslash in a quoted string starts one of \n, \r, \t, \", \\, \uNNNN and \UNNNNNNNN. Write \\ for a backslash itself.`
	case code.InvalidTemplateControlKeyword:
		return "After %{ comes if, else, endif, for or endfor. Write %%{ for the characters themselves."
	case code.InvalidLegacyIndexSyntax:
		return "Two indexes in a row need brackets, as in list[0][1]."
	case code.InvalidJSONKeyword:
		return "The only bare words in JSON are true, false and null. A string needs double quotes."
	case code.InvalidJSONString:
		return "The string is not closed on its line, or has a control character or an escape that JSON lacks."
	}
	return ""
}

// reportPastedCharacter rewrites diagnostic if src[from:to] has a typographic character that web pages and word processors substitute for an
// ASCII one. If only is non-empty, it lists the characters to look for.
func (in input) reportPastedCharacter(diagnostic *hcl.Diagnostic, from, to int, only string) {
	for i, r := range string(in.src[from:to]) {
		name, suggestion := describePasted(r)
		if name == "" || only != "" && !bytes.ContainsRune([]byte(only), r) {
			continue
		}
		diagnostic.Subject = in.span(from+i, from+i+utf8.RuneLen(r)).Ptr()
		diagnostic.Detail = fmt.Sprintf("This is %s (%U), as found in text pasted from a web page or a document. %s", name, r, suggestion)
		return
	}
}

func describePasted(r rune) (name, suggestion string) {
	switch r {
	case '“', '”', '„', '‟', '‘', '’', '‚', '«', '»', '″', '＂':
		return "the typographic quote " + string(r), `Replace such curly quotes with straight double quotes (").`
	case '\u00a0', '\u2007', '\u202f':
		return "a non-breaking space", "Replace each with an ordinary space."
	case '\u2002', '\u2003', '\u2009', '\u3000':
		return "a typographic space", "Replace each with an ordinary space."
	case '\u200b', '\u2060', '\ufeff':
		return "an invisible zero-width space", "Delete it."
	case '–', '—', '−':
		return "the typographic dash " + string(r), "Replace it with a hyphen (-)."
	case '…':
		return "the typographic ellipsis …", "Replace it with three dots."
	}
	return "", ""
}
