package render

import (
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/hclconsole/hclconsole/internal/provenance"
)

// Call is a function call that is being typed. The zero Call is none.
type Call struct {
	Signature     string
	ArgumentIndex int
}

// FormatPreview returns one faint line of at most p.Width cells, with the signature of call and the value of the whole entry.
// entryValue may be nil. The line is empty if it would only repeat entry. It never reveals a secret.
func (p Printer) FormatPreview(entry string, call Call, entryValue *provenance.TracedValue) string {
	const minValueWidth = 8
	p.Reveal = false
	before, parameter, after := call.splitSignature()
	if parameter != "" && !p.Color {
		parameter = "‹" + parameter + "›"
	}
	label := "= "
	if call.Signature != "" {
		label = " · entry = "
	}
	if width := p.Width - runewidth.StringWidth(before+parameter+after+label); entryValue != nil && width >= minValueWidth {
		if brief := p.formatBrief(entryValue.Value, nil, *entryValue, width); brief != strings.TrimSpace(entry) {
			after += label + TruncateLine(brief, width)
		}
	}
	return p.colorize(faint, before) + p.colorize(bold, parameter) + p.colorize(faint, after)
}

// splitSignature cuts the signature around the current parameter, which is empty if the call has too many arguments.
func (c Call) splitSignature() (before, parameter, after string) {
	name, rest, _ := strings.Cut(c.Signature, "(")
	parameterList, _, _ := strings.Cut(rest, ")")
	parameters := strings.Split(parameterList, ", ")
	index := c.ArgumentIndex
	if strings.HasSuffix(parameterList, "...") {
		index = min(index, len(parameters)-1)
	}
	if index >= len(parameters) || parameterList == "" {
		return c.Signature, "", ""
	}
	start := len(name) + len("(")
	for _, earlier := range parameters[:index] {
		start += len(earlier) + len(", ")
	}
	return c.Signature[:start], parameters[index], c.Signature[start+len(parameters[index]):]
}
