package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hclconsole/hclconsole/internal/escape"
	"github.com/hclconsole/hclconsole/internal/listformat"
	"github.com/hclconsole/hclconsole/internal/provenance"
)

// maxCauses is the maximum number of groups of causes that are printed, unless Printer.Unabridged is set.
const maxCauses = 6

func (e explainer) formatCauses(causes []provenance.UnknownCause, indent string) string {
	var out strings.Builder
	var suggestions []string
	groups := e.groupCauses(causes)
	for n, group := range groups {
		if n == e.limits.causes {
			fmt.Fprintf(&out, "%s%s (:all shows them)\n", indent, formatOmitted(len(slices.Concat(groups[n:]...)), "source"))
			break
		}
		cause := group[0]
		out.WriteString("\n" + indent + e.formatCauseHeading(group) + "\n")
		out.WriteString(indent + "  " + escape.Line(formatSentence(cause.Reason)) + "\n")
		out.WriteString(e.formatSteps(cause.Steps, indent+"  "))
		if cause.Suggestion != "" && !slices.Contains(suggestions, cause.Suggestion) && (indent == "" || cause.Kind == provenance.Missing) {
			suggestions = append(suggestions, cause.Suggestion)
			out.WriteString(indent + "  " + e.colorize(bold, "Suggestion: ") + escape.Line(strings.TrimSpace(cause.Suggestion)) + "\n")
		}
		if len(cause.Because) > 0 {
			out.WriteString(indent + "  Its arguments are unknown because of:\n" + strings.TrimPrefix(e.formatCauses(cause.Because, indent+"    "), "\n"))
		}
	}
	return out.String()
}

// groupCauses groups the causes that differ only in their address, such as the ids of all instances of a resource.
func (p Printer) groupCauses(causes []provenance.UnknownCause) [][]provenance.UnknownCause {
	var groups [][]provenance.UnknownCause
	positions := map[string]int{}
	for _, cause := range causes {
		var key strings.Builder
		key.WriteString(fmt.Sprint(cause.Kind, cause.Reason, cause.Range))
		for _, step := range cause.Steps {
			key.WriteString(step.Range.String())
		}
		if n, ok := positions[key.String()]; ok && !p.Unabridged && cause.Range != nil {
			groups[n] = append(groups[n], cause)
		} else {
			positions[key.String()] = len(groups)
			groups = append(groups, []provenance.UnknownCause{cause})
		}
	}
	return groups
}

func (p Printer) formatCauseHeading(group []provenance.UnknownCause) string {
	const maxAddresses = 3
	addresses := make([]string, len(group))
	for index, cause := range group {
		addresses[index] = p.colorize(bold, escape.Line(cause.Address))
	}
	title := listformat.Abbreviate(addresses, maxAddresses) + " " + p.colorize(unknownStyle, "("+group[0].Kind.String()+")")
	if at := group[0].Range; at != nil && FormatLocation(*at) != "" {
		title += "  " + p.colorize(faint, FormatLocation(*at))
	}
	return title
}

// formatSteps lists the steps at both ends of a path, and every step at which a shape was lost.
func (e explainer) formatSteps(steps []provenance.Step, indent string) string {
	var out strings.Builder
	stepsPerEnd, foldedCount := e.limits.causeSteps/2, 0
	writeFoldedCount := func() {
		if foldedCount > 0 {
			out.WriteString(indent + formatOmitted(foldedCount, "step") + "\n")
		}
		foldedCount = 0
	}
	for n, step := range steps {
		if len(steps) > e.limits.causeSteps+1 && n >= stepsPerEnd && n < len(steps)-stepsPerEnd && step.Loss == "" {
			foldedCount++
			continue
		}
		writeFoldedCount()
		out.WriteString(strings.TrimRight(indent+"via "+escape.Line(step.Label)+"  "+e.colorize(faint, FormatLocation(step.Range)), " ") + "\n")
		if step.Loss != "" {
			out.WriteString(indent + "    " + e.colorize(warningStyle, "shape lost here: "+step.Loss) + "\n")
		}
	}
	writeFoldedCount()
	return out.String()
}

// formatBriefCauses returns the causes of unknowns as a diagnostic lists them, without their steps.
func (p Printer) formatBriefCauses(causes []provenance.UnknownCause) string {
	var out strings.Builder
	out.WriteString(p.colorize(bold, "Unknown because of:") + "\n")
	groups := p.groupCauses(causes)
	for n, group := range groups {
		if n == maxCauses && !p.Unabridged {
			fmt.Fprintf(&out, "  %s\n", formatOmitted(len(slices.Concat(groups[n:]...)), "source"))
			break
		}
		out.WriteString("  " + p.formatCauseHeading(group) + "\n    " + escape.Line(formatSentence(group[0].Reason)) + "\n")
		for _, step := range group[0].Steps {
			if step.Loss != "" {
				where := step.Label
				if location := FormatLocation(step.Range); location != "" {
					where += " at " + location
				}
				out.WriteString(escape.Text(fmt.Sprintf("    Shape lost in %s: %s.\n", where, step.Loss)))
			}
		}
		for _, inner := range p.groupCauses(group[0].Because) {
			out.WriteString("    It waits for " + p.formatCauseHeading(inner) + "\n")
		}
	}
	return out.String()
}
