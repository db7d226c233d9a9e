package planner

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/hashicorp/hcl/v2"

	"github.com/hclconsole/hclconsole/internal/vfs"
	"github.com/hclconsole/hclconsole/loader"
)

// lineEdits describes how a file differs from the base revision, in sorted current line numbers.
type lineEdits struct {
	// changed holds the added and changed lines.
	changed []int
	// afterDeletion holds the lines that directly follow a deletion without replacement.
	afterDeletion []int
}

// findFirstEdit reports whether a range has an edit, and returns it with its start moved to the first added or changed line.
func (t *tracer) findFirstEdit(at hcl.Range) (hcl.Range, bool) {
	edits, ok := t.lineEdits[at.Filename]
	if !ok {
		before := readNormalizedText(findAppliedState(t.pass).pass.Config().Project, at.Filename)
		edits = compareLines(before, readNormalizedText(t.pass.Config().Project, at.Filename))
		t.lineEdits[at.Filename] = edits
	}
	if n, _ := slices.BinarySearch(edits.changed, at.Start.Line); n < len(edits.changed) && edits.changed[n] <= at.End.Line {
		if line := edits.changed[n]; line != at.Start.Line {
			at.Start = hcl.Pos{Line: line, Column: 1}
		}
		return at, true
	}
	n, _ := slices.BinarySearch(edits.afterDeletion, at.Start.Line+1)
	return at, n < len(edits.afterDeletion) && edits.afterDeletion[n] <= at.End.Line
}

// readNormalizedText returns the content of a file, or a blank line if it is unreadable. It normalizes line endings, which Git may convert at checkout.
func readNormalizedText(project *loader.Project, name string) string {
	text := project.RawSource(name)
	if text == nil {
		if !filepath.IsAbs(name) {
			name = filepath.Join(project.WorkDir(), name)
		}
		text, _ = vfs.ReadFile(project.Files(), name)
	}
	return strings.TrimSuffix(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n") + "\n"
}

func compareLines(before, now string) lineEdits {
	var edits lineEdits
	line, offset := 1, 0
	for _, edit := range udiff.Lines(before, now) {
		line += strings.Count(before[offset:edit.Start], "\n")
		offset = edit.End
		if edit.New == "" {
			edits.afterDeletion = append(edits.afterDeletion, line)
		}
		for range strings.Count(edit.New, "\n") {
			edits.changed = append(edits.changed, line)
			line++
		}
	}
	return edits
}
