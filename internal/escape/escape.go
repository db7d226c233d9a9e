// Package escape prevents text from modules, states and users from being interpreted as commands, by a terminal or by a CI runner
// that reads the output.
package escape

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// NeedsEscape reports whether a terminal would interpret r, or reorder the text around it. Newline and tab do not count. The
// replacement character does, since it stands for bytes that some terminals treat as control characters.
func NeedsEscape(r rune) bool {
	return r != '\n' && r != '\t' && (unicode.IsControl(r) || r > unicode.MaxASCII && unicode.Is(unicode.Bidi_Control, r) || r == unicode.ReplacementChar)
}

// Text escapes control characters as Terraform does when it prints a string, such as \x1b. Dropping them would change the text
// invisibly.
func Text(text string) string { return replace(text, NeedsEscape, formatEscape) }

// Line is Text for what must stay on one line, such as a file name or an address.
func Line(text string) string {
	return replace(text, func(r rune) bool { return r == '\n' || NeedsEscape(r) }, formatEscape)
}

// Source escapes control characters as HCL does, such as \u001b, so that a quoted string keeps its value.
func Source(text string) string {
	return replace(text, NeedsEscape, func(r rune) string { return fmt.Sprintf(`\u%04x`, r) })
}

func formatEscape(r rune) string { return strings.Trim(strconv.QuoteRuneToASCII(r), "'") }

func replace(text string, needsEscape func(rune) bool, format func(rune) string) string {
	if !strings.ContainsFunc(text, needsEscape) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if needsEscape(r) {
			out.WriteString(format(r))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
