package render

import (
	"math"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/plan"
)

// listCauseLines follows the first cause of each change to the root cause, and then lists the other causes of change.
// isTextShown means that the heading already has the text of the first cause.
func (p Printer) listCauseLines(planned *plan.Plan, change *plan.Change, isTextShown, isDetailed bool) []string {
	if len(change.Causes) == 0 {
		return nil
	}
	// In a change group the upstream changes are printed earlier, so the chain can be truncated.
	maxLength := 3
	if isDetailed || p.Unabridged {
		maxLength = math.MaxInt
	}
	chain := planned.Chain(change, maxLength)
	var lines []string
	for _, link := range chain[:len(chain)-1] {
		lines = append(lines, formatUpstreamCause(planned, link.Causes[0]))
	}
	root := chain[len(chain)-1]
	if len(root.Causes) > 0 && (len(chain) == 1 || isDetailed || p.Unabridged) {
		lines = append(lines, p.listRootCauseLines(root, root.Causes[0], root != change, isTextShown && root == change)...)
	}
	for _, cause := range change.Causes[1:] {
		var more []string
		switch {
		case !isDetailed && (cause.Upstream != nil || len(chain) == 1):
		case cause.Upstream != nil:
			more = []string{formatUpstreamCause(planned, cause)}
		default:
			more = p.listRootCauseLines(change, cause, false, false)
		}
		more = slices.DeleteFunc(more, func(line string) bool { return slices.Contains(lines, line) })
		if len(more) > 0 {
			more[0] = formatAttributePath(cause.Path) + " also changes " + more[0]
			lines = append(lines, more...)
		}
	}
	return lines
}

func formatUpstreamCause(planned *plan.Plan, cause plan.Cause) string {
	line := "because " + cause.Upstream.String() + " changes"
	if upstream := planned.At(*cause.Upstream); upstream != nil {
		line = "because " + cause.Upstream.String() + " " + describeAction(upstream)
	}
	if cause.Text != "" {
		line += ", and " + cause.Text
	}
	return line
}

// listRootCauseLines describes a cause that has no upstream change. withValues adds the old and new value, for a change
// that is not printed itself.
func (p Printer) listRootCauseLines(change *plan.Change, cause plan.Cause, withValues, isTextShown bool) []string {
	var lines []string
	var differences []plan.Difference
	if withValues {
		differences = change.Differences()
	}
	if n := slices.IndexFunc(differences, func(d plan.Difference) bool { return slices.Equal(d.Path, cause.Path) }); n >= 0 {
		line := "because its " + formatAttributePath(cause.Path) + " changes"
		if d := differences[n]; d.Before != cty.NilVal && d.After != cty.NilVal {
			line += ": " + p.formatBeforeAndAfter(d, "(unknown)")
		}
		lines = append(lines, line)
	}
	if cause.Text != "" && !isTextShown {
		lines = append(lines, "because "+cause.Text)
	}
	if cause.Kind == plan.Declared && !withValues {
		// The location is the block itself, if there is one.
		return lines
	}
	for n, at := range cause.Locations {
		word := map[bool]string{true: "from ", false: "or from "}[n == 0]
		if cause.Kind == plan.Declared {
			word = "because "
		}
		if cause.Kind != plan.Declared || cause.Text == "" {
			lines = append(lines, word+strings.TrimSpace(formatLocationLabel(change, at, cause.Kind)+"  "+FormatCauseLocation(at)))
		}
	}
	return lines
}

// formatLocationLabel returns the label of at, or "" if it would only repeat the address of change.
func formatLocationLabel(change *plan.Change, at plan.Location, kind plan.CauseKind) string {
	block := change.Addr.Module.Qualify(change.Addr.Resource.String())
	if kind != plan.Declared && at.Range != nil && strings.HasPrefix(at.Label+".", block+".") {
		return ""
	}
	return at.Label
}
