package render

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/escape"
	"github.com/hclconsole/hclconsole/internal/eval"
	"github.com/hclconsole/hclconsole/internal/service"
)

// FormatSearch returns a line for each match, with its whole expression and a brief value, and a footer with what was not searched.
func (p Printer) FormatSearch(search service.Search) string {
	const minValueWidth, footerRows, plannedComment = 24, 3, "  # in plan"
	var out strings.Builder
	shownCount, rowCount, hasPlanned := 0, 0, false
	for _, match := range search.Matches {
		if p.MaxLines > 0 && rowCount >= max(1, p.MaxLines-footerRows) {
			out.WriteString(p.FormatNotice("… and " + formatMatchCount(len(search.Matches)-shownCount, "more ") + " (:all shows them)"))
			break
		}
		start, comment, width := escape.Text(match.Expression)+" = ", "", maxTextWidth
		if match.IsPlanned {
			comment, hasPlanned = plannedComment, true
		}
		if p.Width > 0 {
			width = max(minValueWidth, p.Width-runewidth.StringWidth(start)-len(comment))
		}
		line := start + p.formatExcerpt(match, width)
		out.WriteString(line + p.colorize(faint, comment) + "\n")
		shownCount, rowCount = shownCount+1, rowCount+CountRows(line+comment, p.Width)
	}
	footer := []string{formatMatchCount(len(search.Matches), "") + describeUnsearched(search)}
	if hasPlanned {
		footer = append(footer, "no state is loaded, so the plan was searched in place of unknown values")
	}
	return out.String() + p.formatFooter(footer) + p.FormatCaveats(eval.Result{Caveats: search.Caveats, Overrides: search.Overrides})
}

func formatMatchCount(count int, adjective string) string {
	if count == 1 {
		return "1 " + adjective + "match"
	}
	return strconv.Itoa(count) + " " + adjective + "matches"
}

func describeUnsearched(search service.Search) string {
	var parts []string
	add := func(count int, noun string) {
		if count > 0 {
			parts = append(parts, FormatCount(count, noun))
		}
	}
	add(search.SecretCount, "secret")
	add(search.UnknownCount, "unknown value")
	add(search.FailureCount, "failing name")
	if len(parts) == 0 {
		return ""
	}
	return " · not searched: " + strings.Join(parts, ", ")
}

// formatExcerpt returns the value of match within width cells. It omits the start of a long string so that the matching text is visible.
func (p Printer) formatExcerpt(match service.Match, width int) string {
	plain, _ := match.Value.Unmark()
	if match.Offset > width/2 && plain.Type() == cty.String && len(plain.AsString()) > width-len(`""`) {
		start := match.Offset - width/4
		for !utf8.RuneStart(plain.AsString()[start]) {
			start--
		}
		match.Value = cty.StringVal("…" + plain.AsString()[start:])
	}
	return p.formatBriefWithin(match.TracedValue, width)
}
