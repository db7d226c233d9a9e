package render

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/mattn/go-runewidth"

	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/internal/escape"
)

// formatSnippet returns the location and source lines of a diagnostic, which must have a Subject, and its named values.
func (p Printer) formatSnippet(diagnostic diag.Diagnostic, textStyle style) string {
	const maxLines = 4
	at := *diagnostic.Subject
	var out strings.Builder
	name := at.Filename
	if IsInputName(name) {
		name = "<input>"
	}
	fmt.Fprintf(&out, "  on %s line %d", escape.Line(name), at.Start.Line)
	if diagnostic.Address != "" {
		out.WriteString(", in " + escape.Line(diagnostic.Address))
	}
	out.WriteString(":\n")

	gutter := len(strconv.Itoa(at.End.Line)) + 2
	lines := splitSourceLines(p.Source(at.Filename), at)
	for n, line := range lines[:min(len(lines), maxLines)] {
		before, marked, after := line.truncate()
		fmt.Fprintf(&out, "%*d: %s%s%s\n", gutter, at.Start.Line+n, before, p.colorize(textStyle, marked), after)
		if len(lines) == 1 {
			underline := strings.Repeat("^", max(1, runewidth.StringWidth(marked)))
			out.WriteString(strings.Repeat(" ", gutter+2+runewidth.StringWidth(before)) + p.colorize(textStyle, underline) + "\n")
		}
	}
	indent := strings.Repeat(" ", gutter+2)
	if len(lines) > maxLines {
		out.WriteString(indent + "…\n")
	}
	for _, v := range p.ListNamedValues(diagnostic) {
		out.WriteString(indent + p.colorize(bold, escape.Line(v.Name)) + " is " + p.describeNamedValue(v) + "\n")
	}
	return out.String()
}

// sourceLine is a line split around the part that a range covers.
type sourceLine struct{ before, marked, after []byte }

func splitSourceLines(source []byte, at hcl.Range) []sourceLine {
	if len(source) == 0 || !at.CanSliceBytes(source) {
		return nil
	}
	var lines []sourceLine
	for start := bytes.LastIndexByte(source[:at.Start.Byte], '\n') + 1; start < at.End.Byte || len(lines) == 0; {
		line, _, _ := bytes.Cut(source[start:], []byte("\n"))
		next := start + len(line) + 1
		line = bytes.TrimSuffix(line, []byte("\r"))
		from, to := min(max(at.Start.Byte-start, 0), len(line)), min(max(at.End.Byte-start, 0), len(line))
		lines = append(lines, sourceLine{line[:from], line[from:to], line[to:]})
		start = next
	}
	return lines
}

// truncate escapes the line and limits it to the text around its marked part.
func (l sourceLine) truncate() (before, marked, after string) {
	const context, limit = 100, 200
	show := func(text []byte) string {
		return escape.Text(strings.ReplaceAll(strings.ToValidUTF8(string(text), ""), "\t", "  "))
	}
	before = show(l.before[max(0, len(l.before)-context):])
	if len(l.before) > context {
		before = "…" + before
	}
	marked = show(l.marked[:min(len(l.marked), limit)])
	if len(l.marked) > limit {
		return before, marked, "…"
	}
	after = show(l.after[:min(len(l.after), context)])
	if len(l.after) > context {
		after += "…"
	}
	return before, marked, after
}

// FormatDeclaration returns the source lines that at touches, numbered and highlighted.
func (p Printer) FormatDeclaration(at hcl.Range) string {
	var out strings.Builder
	out.WriteString(p.FormatNotice(FormatLocation(at)))
	gutter := len(strconv.Itoa(at.End.Line)) + 2
	for n, line := range strings.Split(p.Highlight(escape.Text(p.ReadLines(at))), "\n") {
		out.WriteString(p.colorize(faint, fmt.Sprintf("%*d:", gutter, at.Start.Line+n)) + strings.TrimRight(" "+line, " ") + "\n")
	}
	return out.String()
}

// ReadLines returns the whole source lines that at touches, without escaping them.
func (p Printer) ReadLines(at hcl.Range) string {
	var lines []string
	for _, line := range splitSourceLines(p.Source(at.Filename), at) {
		lines = append(lines, string(line.before)+string(line.marked)+string(line.after))
	}
	return strings.Join(lines, "\n")
}

const maxTextWidth, maxLineWidth = 72, 100

// readSourceLine returns the line on which at starts, or "" if it is not available. A long line is truncated around at.
func (p Printer) readSourceLine(at hcl.Range) string {
	if p.Source == nil || at.Start.Line == 0 {
		return ""
	}
	source := p.Source(at.Filename)
	if at.Start.Column == 0 {
		// The range has a line number, but no byte offset.
		for range at.Start.Line - 1 {
			at.Start.Byte += bytes.IndexByte(source[at.Start.Byte:], '\n') + 1
		}
	}
	at.End = at.Start
	lines := splitSourceLines(source, at)
	if len(lines) == 0 {
		return ""
	}
	before := bytes.TrimLeft(lines[0].before, " \t")
	after := lines[0].after[:min(len(lines[0].after), 8*maxLineWidth)]
	if len(before) > maxLineWidth/2 && len(before)+len(after) > maxLineWidth {
		before = slices.Concat([]byte("…"), before[len(before)-maxLineWidth/4:])
	}
	return TruncateLine(strings.Join(strings.Fields(strings.ToValidUTF8(string(before)+string(after), "")), " "), maxLineWidth)
}
