package service

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/hclconsole/hclconsole/internal/provenance"
	"github.com/hclconsole/hclconsole/internal/redact"
	"github.com/hclconsole/hclconsole/loader"
)

// A listing prints values that the user did not name. So it also redacts the inputs that are probably secrets although nothing
// declares them so: those from the environment, and those that flow into a secret argument.

// newListingRedactor returns a function that marks the parts of a result that such an input supplies.
func (v *View) newListingRedactor() func(Result) Result {
	addresses, ranges := map[string]bool{}, []hcl.Range{}
	project := v.snapshot.Project
	configuration := v.snapshot.Configuration(v.snapshot.Choice.Release)
	for name, input := range project.Inputs {
		variable := project.Root.Variables[name]
		if v.ShowsSensitive() || variable == nil || variable.Sensitive || variable.Ephemeral {
			continue
		}
		if input.Kind == loader.EnvironmentInput || configuration.IsSecretVariable(variable) {
			addresses["var."+name] = true
			if input.Range != nil {
				ranges = append(ranges, *input.Range)
			}
		}
	}
	isSecret := func(cause provenance.Cause) bool {
		return addresses[cause.Address] || cause.Range != nil && slices.ContainsFunc(ranges, cause.Range.Overlaps)
	}
	return func(result Result) Result {
		if len(addresses) > 0 && !result.Failed() {
			result.Value = redact.MarkByOrigin(result.Value, result.Origin, provenance.Values, isSecret)
		}
		return result
	}
}
