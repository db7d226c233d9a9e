// Package listformat abbreviates long lists in messages.
package listformat

import (
	"fmt"
	"strings"
)

// FormatOmitted returns the phrase that stands for omittedCount further items, such as "and 3 more".
func FormatOmitted(omittedCount int) string { return fmt.Sprintf("and %d more", omittedCount) }

// Abbreviate joins the first maxItems items with commas, and counts the others: "a, b and 3 more".
func Abbreviate(items []string, maxItems int) string {
	if len(items) <= maxItems {
		return strings.Join(items, ", ")
	}
	return strings.Join(items[:maxItems], ", ") + " " + FormatOmitted(len(items)-maxItems)
}
