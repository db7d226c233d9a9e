package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hclconsole/hclconsole/internal/check"
	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/internal/escape"
	"github.com/hclconsole/hclconsole/internal/eval"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/lint"
	"github.com/hclconsole/hclconsole/internal/listformat"
	"github.com/hclconsole/hclconsole/internal/plan"
)

// ReportOptions selects what is printed of a check. Printer.Unabridged prints every diagnostic in full.
type ReportOptions struct {
	// Notes prints the notes, which are otherwise only counted.
	Notes bool
	// FailsOnWarning is true if a warning fails the check.
	FailsOnWarning bool
	// Undetermined lists what keeps --fail-on from passing. It is empty without that flag, and if the check fails.
	Undetermined []plan.Undetermined
}

// FormatReport returns the diagnostics, outcome, missing inputs and footer of the check of one root module.
func (p Printer) FormatReport(report check.Report, options ReportOptions) string {
	var out strings.Builder
	out.WriteString(p.formatDiagnostics(report.Diagnostics, options))
	if report.Inputs != nil {
		out.WriteString(p.formatInputRequirements(report.Inputs) + "\n")
	}
	out.WriteString(p.formatTestRuns(report.Runs))
	out.WriteString(p.formatCheckOutcome(report.FormatOutcome(), report.Diagnostics, options))
	for _, line := range ListMissingInputs(report) {
		out.WriteString(escape.Line(line) + "\n")
	}
	counts := p.formatDiagnosticCounts(report.Diagnostics, report.Accepted, report.OutdatedCount, options)
	parts := []string{counts, report.Release, "workspace " + report.Workspace, FormatModes(report.Modes)}
	if len(report.Modes) == 0 {
		parts = parts[:len(parts)-1]
	}
	if report.Environment != "" {
		parts = slices.Insert(parts, 2, "environment "+report.Environment)
	}
	if actions := formatActionCounts(report.Instances, report.Removals); actions != "" {
		parts = append(parts, fmt.Sprintf("in %s: %s", report.Modes[len(report.Modes)-1], actions))
	}
	return out.String() + p.FormatNotice("# "+strings.Join(parts, " · "))
}

func (p Printer) formatCheckOutcome(outcome string, diagnostics []diag.Diagnostic, options ReportOptions) string {
	switch {
	case diag.Count(diagnostics, diag.Error) > 0:
		return p.colorize(errorStyle, outcome) + "\n"
	case options.FailsOnWarning && diag.Count(diagnostics, diag.Warning) > 0:
		return p.colorize(errorStyle, outcome+" But there are warnings, and --fail-on warning is given.") + "\n"
	case len(options.Undetermined) > 0:
		return p.FormatUndetermined(options.Undetermined) + "\n" +
			p.colorize(warningStyle, outcome+" But "+FormatUndeterminedCount(len(options.Undetermined))+", and --fail-on is given.") + "\n"
	default:
		return p.colorize(stringStyle, outcome) + "\n"
	}
}

func (p Printer) formatDiagnosticCounts(diagnostics, accepted []diag.Diagnostic, outdated int, options ReportOptions) string {
	notes := diag.Count(diagnostics, diag.Note)
	errorCount, warningCount := diag.Count(diagnostics, diag.Error), diag.Count(diagnostics, diag.Warning)
	parts := []string{FormatCount(errorCount, "error"), FormatCount(warningCount, "warning"), FormatCount(notes, "note")}
	if notes > 0 && !options.Notes && !p.Unabridged {
		parts[2] += " (--notes)"
	}
	if len(accepted) > 0 {
		parts = append(parts, fmt.Sprintf("%d accepted", len(accepted)))
	}
	if outdated > 0 {
		parts = append(parts, fmt.Sprintf("%d in the baseline not found", outdated))
	}
	return strings.Join(parts, ", ")
}

// ListModeNames returns the name of each mode. The result is never nil.
func ListModeNames(modes []evalmode.Mode) []string {
	names := make([]string, len(modes))
	for n, mode := range modes {
		names[n] = mode.String()
	}
	return names
}

// FormatModes returns the names of modes, separated by commas.
func FormatModes(modes []evalmode.Mode) string { return strings.Join(ListModeNames(modes), ", ") }

func formatActionCounts(instances []eval.Instance, removals eval.Removals) string {
	counts := map[eval.Action]int{}
	for _, instance := range instances {
		counts[instance.Action]++
	}
	var parts []string
	for _, action := range []eval.Action{eval.Create, eval.Update, eval.Replace, eval.NoOp, eval.ReadAtPlan, eval.ReadAtApply} {
		if counts[action] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[action], action))
		}
	}
	if removals.Destroyed > 0 {
		parts = append(parts, fmt.Sprintf("%d destroy", removals.Destroyed))
	}
	if removals.Forgotten > 0 {
		parts = append(parts, fmt.Sprintf("%d forget", removals.Forgotten))
	}
	return strings.Join(parts, ", ")
}

func (p Printer) formatInputRequirements(inputs []lint.Input) string {
	const maxShown = 3
	var out strings.Builder
	var possible []string
	unconstrainedCount := 0
	for _, input := range inputs {
		switch {
		case len(input.Failures) > 0:
			out.WriteString(p.colorize(bold, "var."+escape.Text(input.Name)) + " " + describeRequirement(input) + "\n")
			for n, failure := range input.Failures {
				if n == maxShown && !p.Unabridged {
					out.WriteString("  … " + listformat.FormatOmitted(len(input.Failures)-maxShown) + "\n")
					break
				}
				out.WriteString(escape.Text(fmt.Sprintf("  %s: %s\n", failure.Address, summarizeDiagnostic(failure.Diagnostic))))
			}
		case input.MayBeNeeded:
			possible = append(possible, input.Name)
		default:
			unconstrainedCount++
		}
	}
	if len(possible) > 0 {
		fmt.Fprintf(&out, "\nThese reach a count or for_each, but break none while the other variables keep their present values:\n  %s\n",
			escape.Text(strings.Join(possible, ", ")))
	}
	fmt.Fprintf(&out, "\n%s can be unknown at plan whatever the others are.\n", FormatCount(unconstrainedCount, "variable"))
	return strings.TrimPrefix(out.String(), "\n")
}

func describeRequirement(input lint.Input) string {
	switch {
	case !input.MustBeKnown:
		return "may have to be known at plan; missing values leave this undetermined"
	case input.IsCollection && input.ValuesMustBeKnown():
		return "must be known at plan, its values too"
	case input.IsCollection:
		return "must have a known length or known keys at plan; its values may be unknown"
	default:
		return "must be known at plan"
	}
}
