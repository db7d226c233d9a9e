package repl

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/hclconsole/hclconsole/internal/lang/syntax"
)

// computeIndentation implements terminal.Config.Indent. Like terraform fmt, it indents a line one level deeper than the line of the
// innermost open bracket, and a closing bracket as far as that line.
func computeIndentation(text string) (indentation string, ok bool) {
	const level = "  "
	lineStart := strings.LastIndexByte(text, '\n') + 1
	prefix := syntax.ParsePrefix(text[:lineStart])
	isInComment := prefix.Last.Type == hclsyntax.TokenComment && strings.HasPrefix(text[prefix.Last.Start:], "/*")
	if len(prefix.Groups) == 0 || isInComment ||
		slices.ContainsFunc(prefix.Groups, func(group syntax.Group) bool { return group.Opener.Type == hclsyntax.TokenOHeredoc }) {
		return "", false
	}
	opener := prefix.Groups[len(prefix.Groups)-1].Opener
	openerLine := text[strings.LastIndexByte(text[:opener.Start], '\n')+1:]
	indentation = strings.TrimSuffix(openerLine, strings.TrimLeft(openerLine, " \t"))
	if strings.TrimSpace(text[lineStart:]) == "" {
		indentation += level
	}
	return indentation, true
}
