package render

import (
	"slices"
	"strings"

	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/internal/listformat"
)

// IsIndirectWarning reports whether diagnostic is a warning or a note about a value that the query reads only through others.
func IsIndirectWarning(diagnostic diag.Diagnostic) bool {
	return diagnostic.Severity != diag.Error && len(diagnostic.Steps) > 0
}

// FormatBriefWarnings returns one line for each title among warnings, with their locations. command is the one that prints them in full.
func (p Printer) FormatBriefWarnings(warnings []diag.Diagnostic, command string) string {
	const maxLocations = 1
	var headings []string
	locations := map[string][]string{}
	for _, warning := range warnings {
		heading := p.formatDiagnosticHeading(warning, "")
		if _, isKnown := locations[heading]; !isKnown {
			headings, locations[heading] = append(headings, heading), nil
		}
		if warning.Subject != nil && FormatLocation(*warning.Subject) != "" && !slices.Contains(locations[heading], FormatLocation(*warning.Subject)) {
			locations[heading] = append(locations[heading], FormatLocation(*warning.Subject))
		}
	}
	var out strings.Builder
	for _, heading := range headings {
		out.WriteString(heading)
		if len(locations[heading]) > 0 {
			out.WriteString(", at " + listformat.Abbreviate(locations[heading], maxLocations))
		}
		out.WriteString(p.colorize(faint, " ("+command+" for details)") + "\n")
	}
	return out.String()
}
