package render

import (
	"fmt"
	"strings"

	"github.com/hclconsole/hclconsole/internal/check"
)

// formatTestRuns returns a line for each run of a test file.
func (p Printer) formatTestRuns(runs []check.TestRun) string {
	if len(runs) == 0 {
		return ""
	}
	var rows [][]string
	for _, run := range runs {
		counts := map[string]int{}
		for _, assertion := range run.Assertions {
			counts[assertion.Status]++
		}
		var parts []string
		for _, status := range []string{"pass", "fail", "error", "unknown"} {
			if counts[status] > 0 {
				parts = append(parts, fmt.Sprintf("%d %s", counts[status], status))
			}
		}
		row := []string{fmt.Sprintf("run %q", run.Name), run.Status}
		if len(parts) > 0 {
			row[1] += " (assertions: " + strings.Join(parts, ", ") + ")"
		}
		rows = append(rows, row)
	}
	return p.FormatTable(rows) + "\n"
}
