package terragrunt

import (
	"context"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/provenance"
)

// Evaluate evaluates expr in the scope of the unit's file, where inputs also names the merged inputs. A value that supplies a
// sensitive variable of the module is sensitive in the result.
func (u *Unit) Evaluate(ctx context.Context, expr hclsyntax.Expression) (cty.Value, provenance.Origin, hcl.Diagnostics) {
	u.mu.Lock()
	defer u.mu.Unlock()
	// Only expr itself may be canceled. The nodes that it references are memoized, so their evaluation must finish.
	typed := *u.own
	typed.interpreter = u.newInterpreter(ctx, u.dir)
	u.diags = nil
	secrets := u.findSecretSources()
	r := (&scope{configFile: &typed, stage: consoleStage, secrets: secrets}).evaluate(expr)
	return secrets.Mark(r.value, r.origin), u.synchronize(secrets.RedactOrigin(r.origin)), u.diags
}

// Names lists the references that Evaluate takes, for completion.
func (u *Unit) Names() []string {
	u.mu.Lock()
	defer u.mu.Unlock()
	var names []string
	for name := range u.own.locals.names {
		names = append(names, "local."+name)
	}
	for name := range u.mergeIncludes().evaluateInputs(u.configuration).listAttributes() {
		names = append(names, "inputs."+name)
	}
	for name := range u.buildDependencyNamespace().names {
		names = append(names, "dependency."+name+".outputs")
	}
	for name := range u.own.buildExposedIncludes().names {
		names = append(names, "include."+name)
	}
	slices.Sort(names)
	return names
}
