package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/internal/escape"
	"github.com/hclconsole/hclconsole/internal/eval"
	"github.com/hclconsole/hclconsole/internal/listformat"
	"github.com/hclconsole/hclconsole/internal/provenance"
	"github.com/hclconsole/hclconsole/internal/service"
	"github.com/hclconsole/hclconsole/internal/value"
)

// FormatExplanation returns the output of :why for the expression expr, folded to about maxExplanationLines.
func (p Printer) FormatExplanation(expr string, x service.Explanation) string {
	out := p.formatDefinition(x)
	if x.Change != nil {
		out += p.FormatChange(x.Plan, x.Change)
		if !x.FailsInPlan && (!x.Result.Failed() || x.IsRemoval()) {
			return out + p.FormatNotice("# in the next plan; :why with an attribute explains its value")
		}
		out += "\n"
	}
	// Errors and the phases of data sources are never folded, so their lines are extra.
	maxLines := maxExplanationLines + countLines(p.newExplainer().forDraft().formatDiagnostics(x, isError)+formatReads(x.Reads))
	if x.InPlan && !x.FailsInPlan && (x.Explained.Failed() || len(x.Causes)+len(x.Planned.Origins) > 0) {
		// The value in a plan is a second explanation.
		maxLines += maxExplanationLines
	}
	return out + p.foldToFit(maxLines, func(e explainer) string { return e.explainValue(expr, x) }) + p.formatOtherErrors(x.OtherErrors)
}

// formatDefinition returns a line that names the value at the location of the query, or "" if the query is an expression.
func (p Printer) formatDefinition(x service.Explanation) string {
	if x.Definition == nil {
		return ""
	}
	line := "# " + x.Definition.Address + ", in mode " + x.Mode.String()
	if x.Definition.InstanceCount > 1 {
		line += "; :cd selects another instance"
	}
	return p.FormatNotice(line)
}

func (p Printer) formatOtherErrors(errs []diag.Diagnostic) string {
	const maxListed = 3
	if len(errs) == 0 {
		return ""
	}
	lines := []string{strings.TrimPrefix(listformat.FormatOmittedNouns(len(errs), "error"), "and ") + "; :why FILE:LINE explains one"}
	for index, diagnostic := range errs {
		if index == maxListed && !p.Unabridged {
			lines = append(lines, "  … "+listformat.FormatOmitted(len(errs)-index)+" (:all shows them)")
			break
		}
		lines = append(lines, "  "+summarizeDiagnostic(diagnostic))
	}
	return "\n" + p.formatFooter(lines)
}

func (e explainer) explainValue(expr string, x service.Explanation) string {
	subject := e.colorize(bold, TruncateLine(expr, 60))
	if x.FailsInPlan {
		x.Result, x.InPlan, subject = x.Explained, false, "In plan "+subject
	}
	explain := func(heading string, report provenance.Report) string {
		return e.explainDiagnosticsAndUnknowns(subject, x) + prependBlankLine(e.formatProvenance(heading, report)) + e.FormatCaveats(x.Result)
	}
	switch result := x.Result; {
	case result.Failed() && len(x.Causes)+len(result.Err().Secrets.Origins) == 0:
		return explain("What goes into it comes from", x.Provenance)
	case result.Failed() || !result.Value.IsKnown():
		return explain("", dropSuppliedOrigins(x.Provenance))
	case !result.Value.IsWhollyKnown():
		return explain("What is known of it comes from", x.Provenance)
	}
	shown := e.colorize(bold, e.FormatBrief(x.Result.TracedValue))
	out := e.formatProvenance(shown+" comes from", x.Provenance)
	if len(e.selectOrigins(x.Provenance, provenance.Supplied)) == 0 {
		out = subject + " is " + shown + ".\n" + out
	}
	switch {
	case x.InPlan && (x.Explained.Failed() || len(x.Causes)+len(x.Reads) > 0):
		return out + e.FormatCaveats(x.Result) + "\n" + e.explainDiagnosticsAndUnknowns("In plan it", x) + e.FormatCaveats(x.Explained)
	case x.InPlan && len(x.Planned.Origins) > 0:
		heading := "In plan it is " + e.colorize(bold, e.FormatBrief(x.Explained.TracedValue)) + ", which comes from"
		if value.CompareContent(x.Result.Value, x.Explained.Value) == value.Equal {
			heading = "In plan it is the same, and comes from"
		}
		return out + e.FormatCaveats(x.Result) + prependBlankLine(e.formatProvenance(heading, x.Planned)) + e.FormatCaveats(x.Explained)
	case !x.InPlan && len(x.Explained.Diagnostics)+len(x.Reads) > 0:
		out += "\n" + e.explainDiagnosticsAndUnknowns(subject, x)
	}
	return out + e.FormatCaveats(x.Result)
}

// dropSuppliedOrigins removes the origins of known operands, which are irrelevant to a value that is wholly unknown.
func dropSuppliedOrigins(report provenance.Report) provenance.Report {
	report.Origins = slices.DeleteFunc(slices.Clone(report.Origins), func(o provenance.Cause) bool {
		return o.Role == provenance.Supplied || o.Role == provenance.Overridden
	})
	return report
}

func prependBlankLine(text string) string {
	if text == "" {
		return ""
	}
	return "\n" + text
}

// explainDiagnosticsAndUnknowns describes x.Explained, which the first sentence calls subject.
func (e explainer) explainDiagnosticsAndUnknowns(subject string, x service.Explanation) string {
	var out strings.Builder
	if x.Explained.Failed() {
		fmt.Fprintf(&out, "%s fails:\n", subject)
	} else {
		fmt.Fprintf(&out, "%s is %s.\n", subject, e.formatShape(x.Explained.Value))
	}
	isFolded := func(diagnostic diag.Diagnostic) bool {
		return !e.Unabridged && (IsIndirectWarning(diagnostic) || e.limits.foldsIndirect && !isError(diagnostic))
	}
	isShown := func(diagnostic diag.Diagnostic) bool { return !isFolded(diagnostic) }
	out.WriteString(e.FormatBriefWarnings(slices.DeleteFunc(slices.Clone(x.Explained.Diagnostics), isShown), ":all"))
	out.WriteString(e.formatDiagnostics(x, isShown))
	causes := slices.Clone(x.Causes)
	if diagnostic := x.Explained.Err(); diagnostic != nil && len(causes) > 0 {
		out.WriteString("\n" + e.colorize(bold, "The unknowns that have a part in it:") + "\n")
		for n := range causes {
			if diagnostic.Suggestion != "" && causes[n].Kind != provenance.Missing && len(causes[n].Because) == 0 {
				causes[n].Suggestion = ""
			}
		}
	}
	out.WriteString(e.formatCauses(causes, ""))
	return out.String() + formatReads(x.Reads)
}

func formatReads(reads []eval.Instance) string {
	if len(reads) == 0 {
		return ""
	}
	var out strings.Builder
	out.WriteString("\nData sources of one type are read in different phases:\n")
	for _, read := range reads {
		reason := "it is read at plan, because its arguments are known and it waits for no resource"
		if read.Action == eval.ReadAtApply {
			reason = read.Deferral.Reason
		}
		out.WriteString(escape.Text(fmt.Sprintf("  %s: %s\n", read.Addr, reason)))
	}
	return out.String()
}

func isError(diagnostic diag.Diagnostic) bool { return diagnostic.Severity == diag.Error }

// formatDiagnostics returns the diagnostics of x.Explained for which isSelected is true, without the causes of their unknowns.
func (e explainer) formatDiagnostics(x service.Explanation, isSelected func(diag.Diagnostic) bool) string {
	var out strings.Builder
	for _, diagnostic := range x.Explained.Diagnostics {
		if !isSelected(diagnostic) {
			continue
		}
		steps := diagnostic.Steps
		diagnostic.Steps, diagnostic.Causes = nil, nil
		if !x.InPlan {
			// The provenance follows in full.
			diagnostic.Secrets = provenance.Report{}
		}
		out.WriteString("\n" + e.FormatDiagnostic(diagnostic, x.Mode))
		if len(steps) > 0 {
			out.WriteString("\nReached through:\n" + e.formatSteps(steps, "  "))
		}
	}
	return out.String()
}
