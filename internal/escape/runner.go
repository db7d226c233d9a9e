package escape

import (
	"regexp"
	"strings"
	"sync"
)

// Indenting is not enough against a CI runner. GitHub Actions trims a line before it looks for ::command::,
// and it, Azure Pipelines and TeamCity find ##[command], ##vso[command] and ##teamcity[command] anywhere in a line.
var (
	lineCommand = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^((?:[\t\v\f\x{85}\pZ]|\x1b\[[0-9;]*m)*):(:.*::)`)
	})
	inlineCommand = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`##([A-Za-z]*\[)`) })
)

// Log escapes one character of each sequence that a CI runner would interpret as a command. Inside a quoted string of HCL or
// JSON, the escape keeps the value.
func Log(text string) string {
	if strings.Contains(text, "::") {
		text = lineCommand().ReplaceAllString(text, `$1\u003a$2`)
	}
	if strings.Contains(text, "##") {
		text = inlineCommand().ReplaceAllString(text, `#\u0023$1`)
	}
	return text
}

// Paragraph is Text for prose of several lines. It indents all but the first, so that none can be mistaken for the program's own
// output.
func Paragraph(text string) string {
	lines := strings.Split(Text(text), "\n")
	for n, line := range lines {
		if n > 0 && line != "" {
			lines[n] = "  " + line
		}
	}
	return Log(strings.Join(lines, "\n"))
}
