package eval

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/lang/interp"
	"github.com/hclconsole/hclconsole/internal/lang/release"
	"github.com/hclconsole/hclconsole/internal/provenance"
	"github.com/hclconsole/hclconsole/internal/value"
)

// expression is the origin of an evaluated expression. It evaluates again, with recording on, only when it is explained.
type expression struct {
	scope *Scope
	expr  hclsyntax.Expression
	// written is the template of the sources of the literals in a variable file or a default.
	written *provenance.Source
	record  *interp.Result
}

func (e *expression) recordEvaluation() *interp.Result {
	if e.record == nil {
		// A query that reaches this expression again during the recording finds no causes.
		e.record = &interp.Result{}
		_, *e.record = e.scope.runInterpreter(interp.Request{Expr: e.expr, Record: true, Written: e.written})
	}
	return e.record
}

func (e *expression) Explain(q provenance.Query) (explanation *provenance.Graph) {
	e.scope.module.pass.machine.Follow(func() { explanation = e.recordEvaluation().Step.Explain(q) })
	return explanation
}

func (e *expression) Trace(value.Path) []*interp.Trace {
	if step := e.recordEvaluation().Step; step != nil {
		return []*interp.Trace{step.Trace()}
	}
	return nil
}

// newFailureOrigin returns the origin of the values behind the expression's diagnostic at index.
func (e *expression) newFailureOrigin(index int) provenance.Origin {
	return provenance.Func(func(q provenance.Query) *provenance.Graph {
		if record := e.recordEvaluation(); index < len(record.Diags) && q.Goal.SeeksValue() {
			return record.Step.ExplainFailure(record.Diags[index], q.Goal)
		}
		return nil
	})
}

func (e *expression) describeDiagnostic(index int, diagnostic *diag.Diagnostic) {
	if record := e.recordEvaluation(); index < len(record.Diags) {
		describeFailure(diagnostic, record.Step.Failure(record.Diags[index]))
	}
	// An error that occurs despite unknowns would occur without them too, except where an unknown got the wrong type: in the
	// validate pass, or in releases whose functions guessed a type.
	if m := e.scope.module; m.pass.mode != evalmode.Validate && m.pass.HasBehaviour(release.FormatListWaitsForType) {
		diagnostic.Causes = nil
	}
}
