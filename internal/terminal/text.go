package terminal

import (
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/hclconsole/hclconsole/internal/escape"
)

const resetColour = "\x1b[0m"

// escapeText makes untrusted text safe to draw. Line endings become "\n".
func escapeText(text string) string {
	return escape.Source(strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"))
}

// escapeLine is escapeText for text that must stay on one line.
func escapeLine(text string) string {
	return strings.Map(func(c rune) rune {
		if c == '\n' || c == '\t' {
			return ' '
		}
		return c
	}, escapeText(text))
}

// colourLength returns the length of the colour escape that starts text, or 0.
func colourLength(text string) int {
	parameters, ok := strings.CutPrefix(text, "\x1b[")
	if !ok {
		return 0
	}
	rest, ok := strings.CutPrefix(strings.TrimLeft(parameters, "0123456789;:"), "m")
	if !ok {
		return 0
	}
	return len(text) - len(rest)
}

// cutColour splits text around its first colour escape, if it has one.
func cutColour(text string) (before, colour, after string) {
	for i := range len(text) {
		if n := colourLength(text[i:]); n > 0 {
			return text[:i], text[i : i+n], text[i+n:]
		}
	}
	return text, "", ""
}

func stripColour(text string) string {
	var b strings.Builder
	for text != "" {
		var plain string
		plain, _, text = cutColour(text)
		b.WriteString(plain)
	}
	return b.String()
}

// escapePrompt is escapeLine, but keeps colours.
func escapePrompt(prompt string) string {
	var b strings.Builder
	for prompt != "" {
		var plain, colour string
		plain, colour, prompt = cutColour(prompt)
		b.WriteString(escapeLine(plain) + colour)
	}
	return b.String()
}

// truncateColoured cuts text to width cells, and keeps all its colour escapes.
func truncateColoured(text string, width int) string {
	var b strings.Builder
	for text != "" {
		var plain, colour string
		plain, colour, text = cutColour(text)
		for _, c := range plain {
			if width -= runeWidth(c); width >= 0 {
				b.WriteRune(c)
			}
		}
		b.WriteString(colour)
	}
	return b.String()
}

// formatContinuation returns the prompt for continuation lines, with the width of prompt.
func formatContinuation(prompt string) string {
	const dots = "... "
	cells := textWidth(stripColour(prompt))
	if cells < len(dots) {
		return dots[len(dots)-cells:]
	}
	return strings.Repeat(" ", cells-len(dots)) + dots
}

// textWidth sums the widths of the runes of text, because the editor draws them one by one.
func textWidth(text string) int {
	cells := 0
	for _, c := range text {
		cells += runeWidth(c)
	}
	return cells
}

// runeWidth is the number of cells that c occupies. The cursor can be on a newline or a tab, so those have one.
func runeWidth(c rune) int {
	if c == '\n' || c == '\t' {
		return 1
	}
	return runewidth.RuneWidth(c)
}
