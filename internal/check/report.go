package check

import (
	"fmt"
	"slices"

	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/internal/eval"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/lint"
)

// Report is the result of checking one root module.
type Report struct {
	// Diagnostics holds errors, then warnings, then notes.
	Diagnostics []diag.Diagnostic
	// Accepted holds the diagnostics that an ignore comment or the baseline accepts. They are not in Diagnostics.
	Accepted []diag.Diagnostic
	// OutdatedCount is the number of the baseline's entries for this root module that match no diagnostic.
	OutdatedCount int
	// Modes lists the passes that ran. Instances and Removals are those of the last.
	Modes     []evalmode.Mode
	Instances []eval.Instance
	Removals  eval.Removals
	// Inputs is nil without Options.Inputs.
	Inputs []lint.Input
	// Runs is nil unless a test file was checked.
	Runs []TestRun

	Release, Workspace string
	// Dir is as in session.Options. Environment is an environment of the settings file, or "".
	Dir, Environment string
	MissingInputs    MissingInputs

	// unexpandedCount is the number of blocks whose count or for_each needs a missing value.
	unexpandedCount int
	stateNotLoaded  bool
}

// acceptDiagnostics moves the diagnostics for which isAccepted returns true to Accepted.
func (r *Report) acceptDiagnostics(isAccepted func(diag.Diagnostic) bool) {
	var remaining []diag.Diagnostic
	for _, diagnostic := range r.Diagnostics {
		if isAccepted(diagnostic) {
			r.Accepted = append(r.Accepted, diagnostic)
		} else {
			remaining = append(remaining, diagnostic)
		}
	}
	r.Diagnostics = remaining
}

// Failed reports whether there is an error.
func (r Report) Failed() bool {
	return diag.Count(r.Diagnostics, diag.Error) > 0
}

// ListFailingModes lists the passes that have an error. An error of the validate pass applies to the plans too.
func (r Report) ListFailingModes() []evalmode.Mode {
	return slices.DeleteFunc(slices.Clone(r.Modes), func(mode evalmode.Mode) bool {
		return !r.failsIn(mode) && (mode == evalmode.Known || !r.failsIn(evalmode.Validate))
	})
}

func (r Report) failsIn(mode evalmode.Mode) bool {
	return slices.ContainsFunc(r.Diagnostics, func(diagnostic diag.Diagnostic) bool {
		return diagnostic.Severity == diag.Error && slices.Contains(diagnostic.Modes, mode)
	})
}

// FailsFromScratch reports whether the next plan passes although a plan in an empty workspace would not.
func (r Report) FailsFromScratch() bool {
	return r.failsIn(evalmode.Plan) && slices.Contains(r.Modes, evalmode.Next) && !r.stateNotLoaded &&
		!r.failsIn(evalmode.Next) && !r.failsIn(evalmode.Validate) &&
		!slices.ContainsFunc(r.Accepted, func(diagnostic diag.Diagnostic) bool {
			return diagnostic.Severity == diag.Error && !coversModes(diagnostic.Modes, []evalmode.Mode{evalmode.Plan})
		})
}

// FormatOutcome summarizes the report in one sentence.
func (r Report) FormatOutcome() string {
	switch {
	case r.Runs != nil:
		return r.formatTestOutcome()
	case r.failsIn(evalmode.Validate):
		return "The module fails in the validate pass, so every plan fails."
	case r.FailsFromScratch():
		return "The module plans today but fails from scratch: the next plan passes, and a plan in an empty workspace does not."
	case r.failsIn(evalmode.Plan) && r.failsIn(evalmode.Next):
		return "The next plan fails, and so does a plan from scratch."
	case r.failsIn(evalmode.Plan) && r.stateNotLoaded:
		return "A plan from scratch fails. Without the state, the outcome of the next plan is undetermined."
	case r.failsIn(evalmode.Plan):
		return "A plan from scratch fails."
	case r.failsIn(evalmode.Next):
		return "The next plan fails."
	case r.Failed() && len(r.Modes) == 0:
		return "The module could not be checked."
	case r.Failed():
		return "The module has errors."
	case diag.Count(r.Accepted, diag.Error) > 0:
		return "No new errors found."
	case r.stateNotLoaded && slices.Contains(r.Modes, evalmode.Next):
		return "No errors found, but without the state, the outcome of the next plan is undetermined."
	case r.unexpandedCount > 0:
		return fmt.Sprintf("No errors found, but required values are missing, so the instances of some blocks (%d) could not be planned.", r.unexpandedCount)
	default:
		return "No errors found."
	}
}
