package eval

import (
	"slices"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/lang/interp"
	"github.com/hclconsole/hclconsole/internal/provenance"
)

// deferValidation downgrades the errors in args to warnings if they all come from the provider's validation of a data source
// whose read is deferred. Terraform validates its values only when it reads it, so the plan passes and the apply fails.
func (i *ResourceInstance) deferValidation(args *Body) {
	stopsPlan := func(d *LazyDiagnostic) bool {
		return d.severity == diag.Error && (!d.isProviderValidation || !d.scope.belongsTo(i))
	}
	if i.resource.decl.Addr.Mode != addr.Data || !args.Failed() || slices.ContainsFunc(args.diagnostics, stopsPlan) {
		return
	}
	if deferral := i.findDeferral(args); deferral == nil || !deferral.IsDecided {
		return
	}
	args.tags &^= interp.Failed
	args.diagnostics = slices.Clone(args.diagnostics)
	for index, d := range args.diagnostics {
		if d.severity == diag.Error {
			args.diagnostics[index] = d.AsWarning()
			args.diagnostics[index].detail += " The data source is read during apply, so the plan passes and the apply fails."
		}
	}
}

// dependsOnReplacedSchemaMarks reports whether d rejects a sensitive value whose marks all come from the schemas of instances that the plan replaces.
func (d *LazyDiagnostic) dependsOnReplacedSchemaMarks() bool {
	if d.mode != evalmode.Next || d.Code != code.OutputRefersToSensitiveValues && d.Code != code.InvalidForEachArgument {
		return false
	}
	causes := provenance.From(d.origin, provenance.Query{Goal: provenance.Secrets}).Causes()
	return len(causes) > 0 && !slices.ContainsFunc(causes, func(cause provenance.Cause) bool { return !cause.IsLostOnReplace })
}
