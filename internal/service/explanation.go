package service

import (
	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/internal/eval"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/plan"
	"github.com/hclconsole/hclconsole/internal/provenance"
)

// Explanation is the result of View.Explain.
type Explanation struct {
	// Result is the result in Mode. Explained is the result in PlanMode if InPlan is true, and otherwise equals Result.
	Result, Explained eval.Result
	// Causes are the sources of the unknown values in Explained, or of those in its errors.
	Causes []provenance.UnknownCause
	// Reads lists the data sources of one type of which some are read at plan and others at apply.
	Reads []eval.Instance
	// Mode is the mode of the query. InPlan is true if that is mode known, and the result in PlanMode is explained too.
	Mode, PlanMode evalmode.Mode
	InPlan         bool
	// FailsInPlan is true, with InPlan, if the plan fails for a resource or a value that is not wholly known. Provenance is then that of the error.
	FailsInPlan bool
	// Provenance is that of the value of Result, or of the values that its first error is about.
	Provenance provenance.Report
	// Planned is the provenance of Explained if Result comes from the state, and otherwise empty.
	Planned provenance.Report
	// Change is what Plan does to the resource instance that the query names. Both are nil if there is no such change.
	Plan   *plan.Plan
	Change *plan.Change
	// OtherErrors holds the other errors of the module, in Terraform's order, if one that a check found is explained.
	OtherErrors []diag.Diagnostic
	// Definition is non-nil if the value at a Location is explained.
	Definition *Definition
}

// IsRemoval reports whether the query names an object that the next plan destroys or forgets.
func (x Explanation) IsRemoval() bool {
	return x.Change != nil && (x.Change.Action == plan.Delete || x.Change.Action == plan.Forget)
}

// Failed reports whether the query fails, or its plan is certain to. One for a removed object has no value, but does not count as failed.
func (x Explanation) Failed() bool {
	return x.Result.Failed() && !x.IsRemoval() || x.FailsInPlan && x.Explained.Err().Uncertainty == ""
}

// ModeResult is the result of a query in one of several modes.
type ModeResult struct {
	// Mode is the requested mode, whereas Result.Mode is validate if a plan stops in that pass.
	Mode evalmode.Mode
	eval.Result
}
