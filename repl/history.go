package repl

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/hclconsole/hclconsole/internal/escape"
	"github.com/hclconsole/hclconsole/internal/redact"
)

// historyEntry is an entry that has run, with or without success.
type historyEntry struct {
	text     string
	isSecret bool
}

// isRedacted reports whether the text of entry must not be shown. An edit may have made a variable secret since the entry set it.
func (e *execution) isRedacted(entry historyEntry) bool {
	return !e.view.ShowsSensitive() && (entry.isSecret || redact.CallsSensitive(entry.text) || e.view.AssignsSecret(e.Scope.Module, entry.text))
}

func (e *execution) printHistory(string) error {
	entries := make([]string, len(e.history))
	for index, entry := range e.history {
		if entries[index] = entry.text; e.isRedacted(entry) {
			entries[index] = redact.SensitiveLabel
		}
	}
	if e.isJSON() {
		printField(e, "history", entries)
		return nil
	}
	numberWidth := len(strconv.Itoa(len(entries)))
	var out strings.Builder
	for index, entry := range entries {
		text := strings.ReplaceAll(e.stdoutPrinter().Highlight(escape.Text(entry)), "\n", "\n  "+strings.Repeat(" ", numberWidth))
		fmt.Fprintf(&out, "%*d  %s\n", numberWidth, index+1, text)
	}
	e.print(out.String())
	return nil
}
