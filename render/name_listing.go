package render

import (
	"cmp"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/hclconsole/hclconsole/internal/escape"
	"github.com/hclconsole/hclconsole/internal/service"
)

// nameSummary is the text of one name in a listing.
type nameSummary struct{ address, location, valueType, knownness, briefValue, description string }

// FormatNames returns a row for each name, with its location, type, knownness, brief value and description.
// If the rows exceed p.Width, each name takes two lines. Only the names that are printed are evaluated.
func (p Printer) FormatNames(names []service.Name) string {
	// maxNames bounds what a short text, which matches names in every module, prints on a terminal.
	const maxNames = 200
	omittedNotice := ""
	if p.MaxLines > 0 && len(names) > maxNames {
		names, omittedNotice = names[:maxNames], p.FormatNotice(formatOmitted(len(names)-maxNames, "name")+" (:all shows them)")
	}
	var rows [][]string
	var entries strings.Builder
	for _, name := range names {
		summary := p.summarizeName(name)
		rows = append(rows, []string{summary.address, summary.location, summary.valueType, summary.knownness, summary.briefValue, summary.description})
		entries.WriteString(p.formatNameEntry(summary))
	}
	if table := p.FormatTable(rows); CountRows(strings.TrimSuffix(table, "\n"), p.Width) <= len(rows) {
		return table + omittedNotice
	}
	return entries.String() + omittedNotice
}

func (p Printer) summarizeName(name service.Name) nameSummary {
	const maxTypeWidth, minValueWidth, maxValueWidth = 24, 24, 60
	summary := nameSummary{
		address: escape.Line(name.Address), location: FormatLocation(name.Header), description: escape.Text(strings.Join(strings.Fields(name.Description), " ")),
	}
	if name.Evaluate == nil {
		summary.briefValue = "(no known instance)"
		return summary
	}
	width := maxValueWidth
	if p.Width > 0 {
		width = min(maxValueWidth, max(minValueWidth, p.Width-runewidth.StringWidth(summary.address+" = ")))
	}
	if result := name.Evaluate(); result.Failed() {
		summary.briefValue = TruncateLine("(error: "+result.Err().Summary+")", width)
	} else {
		summary.valueType, summary.knownness = p.formatTypeWithin(result.Value, maxTypeWidth), ClassifyKnownness(result.Value).String()
		summary.briefValue = p.formatBriefWithin(result.TracedValue, width)
	}
	return summary
}

// formatNameEntry returns a line with the address and the value, and an indented one with the rest. A long description takes a third.
func (p Printer) formatNameEntry(summary nameSummary) string {
	const indent, separator = "    ", " · "
	width := max(1, cmp.Or(p.Width, maxTextWidth)-len(indent))
	details := summary.location
	if summary.knownness != "" {
		details = summary.valueType + separator + summary.knownness + separator + details
	}
	lines := []string{details}
	if joined := details + separator + summary.description; summary.description != "" && runewidth.StringWidth(joined) <= width {
		lines = []string{joined}
	} else if summary.description != "" {
		lines = append(lines, TruncateLine(summary.description, width))
	}
	text := p.colorize(bold, summary.address) + " = " + summary.briefValue + "\n"
	for _, line := range lines {
		text += indent + p.colorize(faint, line) + "\n"
	}
	return text
}
