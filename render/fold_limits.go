package render

import (
	"math"
	"strings"
)

// maxExplanationLines is the number of lines to which the output of :why is folded, apart from the text of its errors.
const maxExplanationLines = 15

// foldLimits holds the maximum number of entries in each section of an explanation. The others are counted.
type foldLimits struct {
	origins, steps, overridden, choices, secretOrigins int
	noteGroups, noteMessages                           int
	causes, causeSteps                                 int
	// foldsIndirect folds the conditions and notes that only bear on the input of another condition, and the text of warnings.
	foldsIndirect bool
}

// explainer formats explanations within limits.
type explainer struct {
	Printer
	limits foldLimits
}

func (p Printer) newExplainer() explainer {
	if p.Unabridged {
		const all = math.MaxInt32
		return explainer{p, foldLimits{all, all, all, all, all, all, all, all, all, false}}
	}
	return explainer{p, foldLimits{
		origins: 8, steps: 6, overridden: 5, choices: 5, secretOrigins: 5, noteGroups: 4, noteMessages: 3, causes: maxCauses, causeSteps: 24,
	}}
}

// limitReductions tightens foldLimits step by step, starting with what least often explains a value.
var limitReductions = []func(*foldLimits){
	func(l *foldLimits) { l.foldsIndirect = true },
	func(l *foldLimits) { l.steps, l.choices, l.noteMessages, l.causeSteps = 4, 3, 2, 6 },
	func(l *foldLimits) { l.origins, l.overridden, l.secretOrigins, l.noteGroups, l.causes = 6, 3, 3, 2, 3 },
	func(l *foldLimits) { l.steps, l.choices, l.noteMessages, l.causeSteps = 2, 2, 1, 4 },
	func(l *foldLimits) { l.origins, l.overridden, l.causes, l.causeSteps = 4, 2, 2, 2 },
	func(l *foldLimits) { l.steps, l.overridden, l.choices, l.noteGroups = 0, 1, 1, 1 },
	func(l *foldLimits) { l.origins, l.secretOrigins, l.causes = 3, 1, 1 },
	func(l *foldLimits) { l.overridden, l.choices = 0, 0 },
	func(l *foldLimits) { l.origins, l.noteGroups = 2, 0 },
	func(l *foldLimits) { l.origins, l.causeSteps = 1, 0 },
}

// foldToFit returns the result of format under the loosest limits with which it has at most maxLines lines, or else under the tightest.
func (p Printer) foldToFit(maxLines int, format func(explainer) string) string {
	e := p.newExplainer()
	for _, reduce := range limitReductions {
		if p.Unabridged || countLines(format(e.forDraft())) <= maxLines {
			break
		}
		reduce(&e.limits)
	}
	return format(e)
}

// forDraft returns an explainer for text that is only measured, and so must not use up the hint at --providers.
func (e explainer) forDraft() explainer {
	e.HasHintedProviders = nil
	return e
}

func countLines(text string) int { return strings.Count(text, "\n") }
