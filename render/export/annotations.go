package export

import (
	"fmt"
	"strings"

	"github.com/hclconsole/hclconsole/internal/check"
	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/internal/escape"
	"github.com/hclconsole/hclconsole/render"
)

// FormatAnnotations returns a report as GitHub Actions workflow commands. dir is the directory of the module.
func FormatAnnotations(report check.Report, dir string) string {
	return formatWorkflowCommands(relocateDiagnostics(report, dir)) + formatLogLines(report.FormatOutcome(), render.ListMissingInputs(report))
}

// FormatSummaryAnnotations is like FormatAnnotations, for several root modules.
func FormatSummaryAnnotations(summary check.Summary) string {
	return formatWorkflowCommands(summary.Diagnostics) + formatLogLines(summary.FormatOutcome(), render.ListSummaryMissingInputs(summary))
}

// formatLogLines returns plain log lines, none of which a runner interprets as a command.
func formatLogLines(outcome string, missingInputs []string) string {
	lines := []string{escape.Text(outcome)}
	for _, line := range missingInputs {
		lines = append(lines, escape.Line(line))
	}
	return escape.Log(strings.Join(lines, "\n")) + "\n"
}

func formatWorkflowCommands(diagnostics []diag.Diagnostic) string {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	var out strings.Builder
	for _, d := range diagnostics {
		level := map[diag.Severity]string{diag.Error: "error", diag.Warning: "warning", diag.Note: "notice"}[d.Severity]
		file, title := escape.Log(escape.Line(d.Location.Filename)), escape.Log(escape.Text(d.Summary))
		first, last := clampLines(d.Location)
		// GitHub annotates only ten diagnostics per level. The others appear in the log, which has only the message.
		message := fmt.Sprintf("%s:%d: %s [%s]\n%s", file, first, title, d.Code, formatMessage(d))
		fmt.Fprintf(&out, "::%s file=%s,line=%d,endLine=%d,title=%s::%s\n",
			level, property.Replace(file), first, last, property.Replace(title), data.Replace(message))
	}
	return out.String()
}
