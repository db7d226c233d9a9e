package repl

import (
	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/render"
)

// printBriefWarnings prints one line for each title among warnings, once. command is the one that prints them in full.
func (e *execution) printBriefWarnings(warnings []diag.Diagnostic, command string) {
	if text := e.stderrPrinter().FormatBriefWarnings(warnings, command); text != "" {
		e.printStderrOnce(messageKey{severity: diag.Warning, summary: text}, text)
	}
}

// foldIndirectWarnings prints the warnings about values that a query reads only through others briefly, and returns the remaining diagnostics.
func (e *execution) foldIndirectWarnings(diagnostics []diag.Diagnostic) (remaining []diag.Diagnostic) {
	var indirect []diag.Diagnostic
	for _, diagnostic := range diagnostics {
		if render.IsIndirectWarning(diagnostic) && !e.isUnabridged {
			indirect = append(indirect, diagnostic)
		} else {
			remaining = append(remaining, diagnostic)
		}
	}
	e.printBriefWarnings(indirect, ":all")
	return remaining
}
