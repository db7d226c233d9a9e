package terminal

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hclconsole/hclconsole/internal/listformat"
)

const (
	maxListed     = 100
	columnSpacing = 2
	bell          = "\a"
)

// complete handles Tab.
func (e *editor) complete() {
	before, after := e.buffer.split()
	// Inserting a tab also keeps pasted indentation intact on a terminal without bracketed paste.
	if strings.Contains(before, "\n") && strings.TrimSpace(lastLine(before)) == "" {
		e.buffer.WriteRune('\t')
		return
	}
	start, candidates := e.listCandidates(before, after)
	if len(candidates) == 0 {
		e.tty.write(bell)
		return
	}
	if common := findCommonPrefix(candidates); len(candidates) == 1 || len(common) > len(before)-start {
		e.buffer.set(before[:start]+common, after)
	}
	if len(candidates) > 1 {
		width, height := e.tty.size()
		e.screen.commit(e.view(), "")
		e.tty.write(formatCandidates(candidates, width, height-2))
	}
}

// listCandidates returns the completions, escaped, sorted and deduplicated.
func (e *editor) listCandidates(before, after string) (start int, candidates []string) {
	if e.config.Complete == nil {
		return 0, nil
	}
	start, offered := e.config.Complete(before+after, len(before))
	if start < 0 || start > len(before) {
		return 0, nil
	}
	for _, candidate := range offered {
		candidates = append(candidates, escapeText(candidate))
	}
	slices.Sort(candidates)
	return start, slices.Compact(candidates)
}

// findCommonPrefix returns the whole characters that start every sorted candidate.
func findCommonPrefix(sorted []string) string {
	first, last := sorted[0], sorted[len(sorted)-1]
	for i, c := range first {
		if other, size := utf8.DecodeRuneInString(last[i:]); size == 0 || other != c {
			return first[:i]
		}
	}
	return first
}

// formatCandidates lays out candidates in columns, and counts those that do not fit.
func formatCandidates(candidates []string, width, maxRows int) string {
	var names []string
	widest := 0
	for _, candidate := range candidates[:min(len(candidates), maxListed)] {
		name := escapeLine(candidate)
		names = append(names, name)
		widest = max(widest, textWidth(name))
	}
	columns := max(1, width/(widest+columnSpacing))
	names = names[:min(len(names), columns*max(1, maxRows))]
	rows := (len(names) + columns - 1) / columns

	var b strings.Builder
	for row := range rows {
		for i := row; i < len(names); i += rows {
			b.WriteString(names[i])
			if i+rows < len(names) {
				b.WriteString(strings.Repeat(" ", widest+columnSpacing-textWidth(names[i])))
			}
		}
		b.WriteString("\r\n")
	}
	if omitted := len(candidates) - len(names); omitted > 0 {
		fmt.Fprintf(&b, "... %s\r\n", listformat.FormatOmitted(omitted))
	}
	return b.String()
}
