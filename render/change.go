package render

import (
	"fmt"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/escape"
	"github.com/hclconsole/hclconsole/internal/plan"
	"github.com/hclconsole/hclconsole/internal/provenance/assumption"
)

const changeIndent = "      "

func (p Printer) formatActionSymbol(action plan.Action) string {
	symbols := [...]struct {
		text      string
		textStyle style
	}{
		plan.NoOp: {"  =", faint}, plan.Create: {"  +", stringStyle}, plan.Update: {"  ~", warningStyle}, plan.Delete: {"  -", errorStyle},
		plan.DeleteThenCreate: {"-/+", errorStyle}, plan.CreateThenDelete: {"+/-", errorStyle}, plan.ForgetThenCreate: {"./+", warningStyle},
		plan.Forget: {"  .", warningStyle}, plan.Read: {" <=", literalStyle},
	}
	symbol := symbols[action]
	if inDiff, found := map[plan.Action]string{plan.Create: "+  ", plan.Update: "!  ", plan.Delete: "-  "}[action]; found && p.UsesDiffSyntax {
		symbol.text = inDiff
	}
	return p.colorize(symbol.textStyle, symbol.text)
}

// describeAction returns a predicate such as "is moved from a.b and updated".
func describeAction(change *plan.Change) string {
	var verbs []string
	if change.IsImport() {
		verbs = append(verbs, "imported")
	}
	if change.Previous != nil {
		verbs = append(verbs, "moved from "+change.Previous.String())
	}
	verb := [...]string{
		plan.Create: "created", plan.Update: "updated", plan.Delete: "destroyed", plan.Forget: "forgotten, and left in place", plan.Read: "read during apply",
		plan.DeleteThenCreate: "replaced", plan.CreateThenDelete: "replaced, the new object first",
		plan.ForgetThenCreate: "replaced, and the old object left in place",
	}[change.Action]
	if change.Action == plan.Update && change.MayReplace {
		verb = "updated or replaced"
	}
	if verb != "" {
		verbs = append(verbs, verb)
	}
	if len(verbs) == 0 {
		return "does not change"
	}
	return "is " + strings.Join(verbs, " and ")
}

func formatConfidence(assumptions assumption.Set) string {
	// FormatMissingState reports a missing state once for the whole plan.
	assumptions &^= assumption.NoState
	if assumptions == assumption.None {
		return ""
	}
	return " (" + string(assumptions.Confidence()) + ")"
}

// FormatChange returns every detail of one object's change, including its root cause and assumptions.
func (p Printer) FormatChange(planned *plan.Plan, change *plan.Change) string {
	var text strings.Builder
	text.WriteString(p.formatChangeHeading(change) + "\n" + p.formatChangeDetails(planned, change, true))
	for _, caveat := range change.Assumptions.Descriptions() {
		text.WriteString(p.FormatNotice("# note: " + caveat))
	}
	return text.String()
}

// hasInlineCause reports whether the cause of change is short enough to be printed in its heading.
func hasInlineCause(change *plan.Change) bool {
	return change.Action == plan.Delete || change.Action == plan.Forget || change.Action == plan.Create
}

func (p Printer) formatChangeHeading(change *plan.Change) string {
	name := change.Addr.String()
	if change.Deposed != "" {
		name += " (deposed object " + change.Deposed + ")"
	}
	headline := p.formatActionSymbol(change.Action) + " " + p.colorize(bold, escape.Line(name)) + " " +
		escape.Line(describeAction(change)) + formatConfidence(change.Assumptions)
	if hasInlineCause(change) && len(change.Causes) > 0 && change.Causes[0].Text != "" {
		headline += ": " + escape.Line(change.Causes[0].Text)
	}
	return headline
}

// formatChangeDetails returns the lines below the heading. Unless isDetailed is set, it omits recomputed attributes, ignored
// changes and indirect causes.
func (p Printer) formatChangeDetails(planned *plan.Plan, change *plan.Change, isDetailed bool) string {
	var out strings.Builder
	if change.IsImport() {
		out.WriteString(changeIndent + "import id: " + p.formatInline(change.ImportID, "(unknown)") + "\n")
	}
	out.WriteString(p.formatDifferences(change, isDetailed))
	if isDetailed {
		out.WriteString(p.formatIgnoredChanges(change))
	}
	for _, line := range p.listCauseLines(planned, change, hasInlineCause(change), isDetailed) {
		out.WriteString(changeIndent + p.colorize(faint, escape.Line(line)) + "\n")
	}
	return out.String()
}

func (p Printer) formatIgnoredChanges(change *plan.Change) string {
	var out strings.Builder
	for _, entry := range change.Ignored {
		line := "ignore_changes"
		if entry.Range != nil {
			line += " (" + FormatLocation(*entry.Range) + ")"
		}
		name := formatAttributePath(entry.Path)
		if len(entry.Covered) < len(entry.Path) && !entry.MatchesNothing() {
			name = "all of " + formatAttributePath(entry.Covered) + ", which is no map,"
		}
		switch {
		case entry.MatchesNothing():
			line += " lists " + name + ", which matches nothing"
		case entry.Kept == cty.NilVal:
			line += fmt.Sprintf(" keeps %s absent; the configuration says %s", name, p.formatInline(entry.Configured, "(unknown)"))
		case entry.Configured == cty.NilVal:
			line += fmt.Sprintf(" keeps %s at %s; the configuration has no such key", name, p.formatInline(entry.Kept, opaqueLabel))
		default:
			line += fmt.Sprintf(" keeps %s at %s; the configuration says %s",
				name, p.formatInline(entry.Kept, opaqueLabel), p.formatInline(entry.Configured, "(unknown)"))
		}
		if change.Action.Replaces() && !entry.MatchesNothing() {
			line += ", which the new object takes"
		}
		out.WriteString(changeIndent + escape.Line(line) + "\n")
	}
	return out.String()
}
