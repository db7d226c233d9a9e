package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/provenance"
	"github.com/hclconsole/hclconsole/loader"
)

// Decision is the result of a condition from outside the configuration, such as a test's assertion.
type Decision struct {
	Result
	// Violation is nil if the condition holds or fails to evaluate. Otherwise it explains why it is false, unknown or not a bool, with any uncertainty.
	Violation *diag.Diagnostic
}

// Decide evaluates a condition in the root module, with all the names that a console expression has there.
func (e *Evaluator) Decide(rule *loader.Condition, mode evalmode.Mode) Decision {
	s := &Scope{module: e.Pass(mode).root, console: true, isAssertion: true}
	r := s.Evaluate(rule.Expr)
	decision := Decision{TracedValue: provenance.TracedValue{Value: r.value, Origin: r.origin}, Mode: mode}
	// As in Terraform, an error in the message is reported even if the condition holds.
	message := s.Evaluate(rule.Message)
	diagnostics := slices.Concat(r.diagnostics, message.diagnostics)
	if _, err := convert.Convert(message.value, cty.String); err != nil || message.value.IsNull() {
		diagnostics = append(diagnostics, s.Errorf(rule.Message.Range(), code.InvalidErrorMessage, "An error message must be a string.").
			WithOperand(rule.Message, message, nil))
	}
	for _, d := range diagnostics {
		decision.Diagnostics = append(decision.Diagnostics, d.resolve())
	}
	plain, _ := r.value.Unmark()
	var violation *LazyDiagnostic
	switch holds, err := convert.Convert(plain, cty.Bool); {
	case r.Failed():
	case !plain.IsKnown():
		violation = s.Errorf(rule.Expr.Range(), code.InvalidConditionResult, "The condition is not known.").WithOperand(rule.Expr, r, r.ExplainUnknown(nil))
	case err != nil || holds.IsNull():
		violation = s.Errorf(rule.Expr.Range(), code.InvalidConditionResult, "A condition must be true or false.").WithOperand(rule.Expr, r, nil)
	case holds.False():
		violation = s.Errorf(rule.Expr.Range(), code.ConditionIsFalse, "%s", s.formatMessage(message.value)).withFalseCondition(r)
		violation.valueAssumptions = r.Assumptions
	}
	if violation != nil {
		decision.Violation = new(violation.resolve())
	}
	return decision
}
