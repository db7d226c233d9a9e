package check

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/plan"
	"github.com/hclconsole/hclconsole/internal/tftest"
)

// ListUndetermined returns what the check could not evaluate, and so may contain an error.
// A diagnostic that is accepted by a comment or by the baseline is not undetermined.
func (r Report) ListUndetermined() []plan.Undetermined {
	var items []plan.Undetermined
	for _, notice := range r.MissingInputs.Providers {
		items = append(items, plan.Undetermined{Subject: "what --providers would find", Reason: notice, Resolution: "install the provider, or omit --providers"})
	}
	for _, source := range r.MissingInputs.Modules {
		items = append(items, plan.Undetermined{Subject: source, Reason: "the module is not installed", Resolution: "run hclconsole get"})
	}
	if r.MissingInputs.State != "" && slices.Contains(r.Modes, evalmode.Next) {
		items = append(items, plan.Undetermined{
			Subject: "the next plan", Reason: "the state is " + r.MissingInputs.State + " and not loaded", Resolution: "pass --state or --pull",
		})
	}
	for _, run := range r.Runs {
		if tftest.Status(run.Status) == tftest.Undetermined {
			items = append(items, plan.Undetermined{
				Subject: fmt.Sprintf("run %q", run.Name), Reason: "it needs values that only the real test has",
				Resolution: "supply them with override_resource or override_data, or run terraform test",
			})
		}
	}
	for _, diagnostic := range r.Diagnostics {
		if item, ok := describeInconclusive(diagnostic); ok {
			items = append(items, item)
		}
	}
	return items
}

// describeInconclusive returns the undetermined item for a diagnostic that could be an error in Terraform, or that represents blocks that were not planned.
func describeInconclusive(diagnostic diag.Diagnostic) (plan.Undetermined, bool) {
	at := getSubject(diagnostic)
	item := plan.Undetermined{Subject: fmt.Sprintf("%q%s", diagnostic.Summary, formatLocation(at)), Range: at}
	switch {
	case diagnostic.Code == code.InstancesNotPlanned:
		item.Subject, item.Reason = "the plan of some blocks", "their count or for_each needs values that are missing"
		item.Resolution = "supply the values that --notes names, with --var, --var-file, --state or a stand_in"
	case diagnostic.Severity == diag.Warning && diagnostic.Uncertainty == "" &&
		(diagnostic.Code == code.InvalidFunctionArgument || diagnostic.Code == code.FailedToReadVariablesFile):
		item.Reason, item.Resolution = "it is an error unless a hook writes the file", "create the file that the warning names"
	case diagnostic.Code == code.FileIsLocked:
		item.Reason, item.Resolution = "the content of the file is missing", "run git-crypt unlock"
	case diagnostic.Severity == diag.Warning &&
		(diagnostic.Uncertainty != "" || diagnostic.Code == code.KnownnessUndetermined || diagnostic.Code == code.MovabilityUndetermined):
		item.Reason, item.Resolution = "it is an error only under an assumption", "supply what the warning names, or accept it in a comment or a baseline"
	default:
		return item, false
	}
	return item, true
}

func formatLocation(at hcl.Range) string {
	if at.Filename == "" {
		return ""
	}
	return fmt.Sprintf(" at %s:%d", at.Filename, at.Start.Line)
}

// ListUndetermined returns the undetermined items of all roots, each with the label of its root in Subject.
func (s Summary) ListUndetermined() []plan.Undetermined {
	var items []plan.Undetermined
	for _, root := range s.Roots {
		for _, item := range root.ListUndetermined() {
			item.Subject += " in " + root.Label()
			items = append(items, item)
		}
	}
	return items
}
