package lint

import (
	"slices"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/internal/eval"
	"github.com/hclconsole/hclconsole/internal/provenance"
	"github.com/hclconsole/hclconsole/internal/validate"
)

// FindDefaultOnlyErrors returns the indexes of the diagnostics that are errors only because of the defaults of root variables, provided
// that a required variable is unset. Such a module cannot be planned as it is: its caller, or a variable file that was not read, may set
// the other variables too. diagnostics must come from validate.Run(p).
func FindDefaultOnlyErrors(p *eval.Pass, diagnostics []diag.Diagnostic) []int {
	if !p.Mode().IsPlanning() || p.Config().Plan != nil || !hasUnsetVariable(p.Root()) {
		return nil
	}
	var indexes []int
	for index, diagnostic := range diagnostics {
		if diagnostic.Severity == diag.Error && diagnostic.Uncertainty == "" && !dependsOnOtherInputs(diagnostic) {
			indexes = append(indexes, index)
		}
	}
	if len(indexes) == 0 {
		return nil
	}
	// Provenance over-approximates, so each candidate must also disappear when the defaults are replaced with missing values.
	remaining := map[diag.Site]bool{}
	for _, diagnostic := range validate.Run(p.Evaluator().WithoutRootDefaults().Pass(p.Mode())).Diagnostics {
		remaining[diagnostic.Site()] = diagnostic.Severity == diag.Error
	}
	return slices.DeleteFunc(indexes, func(index int) bool { return remaining[diagnostics[index].Site()] })
}

// hasUnsetVariable reports whether a variable of the root module m has no default, no input and no override.
func hasUnsetVariable(m *eval.Module) bool {
	for name, decl := range m.Tree().Variables {
		if !decl.HasDefault && decl.Failure == nil && m.Pass().Config().Project.Inputs[name] == nil &&
			!m.IsOverridden(addr.Subject{Kind: addr.VariableRef, Name: name}) {
			return true
		}
	}
	return false
}

// dependsOnOtherInputs reports whether the operands of diagnostic depend on a supplied input, the
// state or a value known after apply, or on no default at all.
func dependsOnOtherInputs(diagnostic diag.Diagnostic) bool {
	if slices.ContainsFunc(diagnostic.Causes, func(cause provenance.UnknownCause) bool {
		return cause.Kind&(provenance.Apply|provenance.Injected) != 0
	}) {
		return true
	}
	causes := provenance.From(diagnostic.Origin, provenance.Query{Goal: provenance.Values}).Causes()
	usesDefault := false
	for _, cause := range causes {
		if cause.Role == provenance.Overridden || cause.Background {
			continue
		}
		if slices.Contains([]provenance.SourceKind{provenance.VariableFile, provenance.Flag, provenance.Environment, provenance.Override, provenance.State},
			cause.SourceKind) {
			return true
		}
		usesDefault = usesDefault || cause.SourceKind == provenance.Default
	}
	return len(causes) > 0 && !usesDefault
}
