package render

import (
	"math"
	"strings"

	"github.com/hclconsole/hclconsole/internal/check"
	"github.com/hclconsole/hclconsole/internal/escape"
	"github.com/hclconsole/hclconsole/internal/listformat"
)

// FormatSummary returns the result of checking several root modules.
func (p Printer) FormatSummary(summary check.Summary, options ReportOptions) string {
	p.Source = summary.Source
	outdated := 0
	for _, root := range summary.Roots {
		outdated += root.OutdatedCount
	}
	text := p.formatDiagnostics(summary.Diagnostics, options)
	if text != "" && !strings.HasSuffix(text, "\n\n") {
		text += "\n"
	}
	text += p.formatRootOutcomes(summary.Roots) + p.formatCheckOutcome(summary.FormatOutcome(), summary.Diagnostics, options)
	for _, line := range ListSummaryMissingInputs(summary) {
		text += escape.Line(line) + "\n"
	}
	return text + p.FormatNotice("# "+p.formatDiagnosticCounts(summary.Diagnostics, summary.Accepted, outdated, options))
}

// formatRootOutcomes returns a line for each root module. If there are many, it lists only those that fail, grouped by outcome.
func (p Printer) formatRootOutcomes(roots []check.RootReport) string {
	const maxRoots = 10
	var rows [][]string
	var outcomes []string
	failing := map[string][]string{}
	for _, root := range roots {
		outcome, workspace := root.FormatOutcome(), "workspace "+root.Workspace
		if root.IsUnchecked {
			workspace = ""
		}
		rows = append(rows, []string{root.Label(), workspace, outcome})
		if root.Failed() && failing[outcome] == nil {
			outcomes = append(outcomes, outcome)
		}
		if root.Failed() {
			failing[outcome] = append(failing[outcome], root.Label())
		}
	}
	if len(roots) <= maxRoots || p.Unabridged {
		// In a deep repository most names are long.
		return alignColumns(rows, math.MaxInt)
	}
	var out strings.Builder
	for _, outcome := range outcomes {
		out.WriteString(outcome + "\n  " + escape.Line(listformat.Abbreviate(failing[outcome], maxRoots)) + "\n")
	}
	return out.String()
}
