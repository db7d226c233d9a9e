package check

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/diag/suggest"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/lang/syntax"
)

// ignoreDirective starts a comment that accepts diagnostics: hclconsole:ignore CODE[,CODE] [modes=MODE[,MODE]] [any reason].
const ignoreDirective = "hclconsole:ignore"

// ignoreComment is a parsed comment with that directive.
type ignoreComment struct {
	codes []code.Code
	// modes, if non-empty, holds the only modes in which a diagnostic is accepted.
	modes []evalmode.Mode
	// start and end are the byte offsets of the block or argument that the comment is on.
	start, end int
}

func (comment ignoreComment) covers(diagnostic diag.Diagnostic, at hcl.Range) bool {
	return slices.Contains(comment.codes, diagnostic.Code) && comment.start <= at.Start.Byte && at.Start.Byte < comment.end &&
		(comment.modes == nil || coversModes(diagnostic.Modes, comment.modes))
}

// coversModes reports whether a diagnostic is confined to the modes in which it was accepted. Acceptance in the validate pass applies to all.
func coversModes(reported, accepted []evalmode.Mode) bool {
	return slices.Contains(accepted, evalmode.Validate) ||
		!slices.ContainsFunc(reported, func(mode evalmode.Mode) bool { return !slices.Contains(accepted, mode) })
}

// ignoreCommentSet maps the name of each file that is not downloaded to its ignore comments.
type ignoreCommentSet map[string][]ignoreComment

// readIgnoreComments also returns a warning for each comment that is malformed, and so accepts nothing.
func readIgnoreComments(l locator) (ignoreCommentSet, hcl.Diagnostics) {
	set := ignoreCommentSet{}
	var diags hcl.Diagnostics
	for _, name := range l.project.SourceNames() {
		text := l.project.RawSource(name)
		if !bytes.Contains(text, []byte(ignoreDirective)) || path.Ext(name) == ".json" || l.findOwner(name).IsDownloaded() {
			continue
		}
		tokens := slices.Collect(syntax.Scan(text))
		for index, token := range tokens {
			if token.Type != hclsyntax.TokenComment {
				continue
			}
			commentText := strings.TrimSpace(strings.TrimSuffix(string(text[token.Start:token.End]), "*/"))
			rest, isIgnoreComment := strings.CutPrefix(strings.TrimLeft(commentText, "#/* \t"), ignoreDirective)
			if !isIgnoreComment {
				continue
			}
			comment, err := parseIgnoreComment(rest)
			if err != nil {
				start := hcl.Pos{Line: 1 + bytes.Count(text[:token.Start], []byte("\n")), Byte: token.Start}
				at := hcl.Range{Filename: name, Start: start, End: hcl.Pos{Line: start.Line, Byte: token.Start + len(commentText)}}
				diags = append(diags, code.Warning(code.InvalidIgnoreComment, &at, "It accepts nothing, as "+err.Error()))
				continue
			}
			comment.start, comment.end = findCommentedItem(text, tokens, index)
			set[name] = append(set[name], comment)
		}
	}
	return set, diags
}

func parseIgnoreComment(text string) (ignoreComment, error) {
	var comment ignoreComment
	words := strings.Fields(strings.ReplaceAll(text, ", ", ","))
	if len(words) == 0 {
		return comment, errors.New("it names no code. The code of a diagnostic is printed beside its title.")
	}
	for name := range strings.SplitSeq(words[0], ",") {
		if !code.Code(name).Exists() {
			return comment, fmt.Errorf("there is no code %q.%s", name, suggest.FormatSuggestion(name, yieldCodeNames))
		}
		comment.codes = append(comment.codes, code.Code(name))
	}
	if len(words) > 1 && strings.HasPrefix(words[1], "modes=") {
		for name := range strings.SplitSeq(strings.TrimPrefix(words[1], "modes="), ",") {
			mode, err := evalmode.Parse(name)
			if err != nil {
				return comment, err
			}
			comment.modes = append(comment.modes, mode)
		}
	}
	return comment, nil
}

func yieldCodeNames(yield func(string) bool) {
	for _, section := range code.Table() {
		for _, entry := range section.Entries {
			if !yield(string(entry.Code)) {
				return
			}
		}
	}
}

// findCommentedItem returns the extent of the block or argument that the token at index, a comment, is on:
// the one that starts on its line or, if it has the line to itself, the next.
func findCommentedItem(text []byte, tokens []syntax.Token, index int) (start, end int) {
	endsLine := func(token syntax.Token) bool {
		return token.Type == hclsyntax.TokenNewline || token.Type == hclsyntax.TokenComment && text[token.End-1] == '\n'
	}
	first := index
	for first > 0 && !endsLine(tokens[first-1]) {
		first--
	}
	for first < len(tokens)-1 && (tokens[first].Type == hclsyntax.TokenComment || tokens[first].Type == hclsyntax.TokenNewline) {
		first++
	}
	depth := 0
	for _, token := range tokens[first:] {
		depth += token.Depth()
		if depth < 0 || depth == 0 && endsLine(token) {
			return tokens[first].Start, token.Start
		}
	}
	return tokens[first].Start, len(text)
}

// accepts reports whether a comment is on the diagnostic, or on a module block that leads to it.
func (set ignoreCommentSet) accepts(diagnostic diag.Diagnostic) bool {
	return slices.ContainsFunc(append([]hcl.Range{getSubject(diagnostic), diagnostic.Location}, diagnostic.Callers...), func(at hcl.Range) bool {
		return slices.ContainsFunc(set[at.Filename], func(comment ignoreComment) bool { return comment.covers(diagnostic, at) })
	})
}
