package service

import (
	"slices"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/internal/eval"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/lint"
	"github.com/hclconsole/hclconsole/internal/plan"
	"github.com/hclconsole/hclconsole/internal/planner"
	"github.com/hclconsole/hclconsole/internal/provenance"
)

// Explain returns where the value of query comes from, or what makes it unknown or fail. For a value that is known in
// mode known it also explains what a plan sees, for any other a plan that fails, and for a resource instance the change that the next plan makes.
func (v *View) Explain(query Query) (Explanation, error) {
	parsed, err := v.parseQuery(query)
	if err != nil {
		return Explanation{}, err
	}
	instance, err := parseInstance(query.Scope, query.Text)
	if err != nil {
		instance = addr.Instance{}
	}
	return v.explainParsed(parsed, instance), nil
}

// explainParsed implements Explain. instance is the resource that query names, if it is not a module.
func (v *View) explainParsed(query eval.Query, instance addr.Instance) Explanation {
	isResource := !instance.IsModule()
	evaluate := func(mode evalmode.Mode) Result {
		result := v.evaluateParsed(eval.Query{Expr: query.Expr, Scope: query.Scope, Mode: mode})
		if isResource {
			return v.evaluator.RedactInstance(result, instance)
		}
		return result
	}
	result := evaluate(query.Mode)
	explanation := Explanation{Result: result, Explained: result, Mode: query.Mode}
	if isResource && (query.Mode == evalmode.Known || query.Mode == evalmode.Next) && v.snapshot.State != nil {
		explanation.Plan, explanation.Change = v.findChange(instance)
	}
	if failure := result.Err(); failure != nil {
		explanation.Provenance = failure.Provenance()
	} else {
		explanation.Provenance = result.Provenance()
	}
	canPlan := func(mode evalmode.Mode) bool {
		return query.Mode == evalmode.Known && !result.Failed() && v.evaluator.CheckScope(query.Scope, mode) == nil
	}
	if mode := v.selectPlanMode(); (isResource || !isWhollyKnown(result)) && canPlan(mode) {
		// The address of an instance that the plan removes or moves fails in the query itself, and the change explains that.
		if planned := evaluate(mode); planned.Failed() && (explanation.Change == nil || planned.Err().Address != "") {
			explanation.Explained, explanation.InPlan, explanation.PlanMode, explanation.FailsInPlan = planned, true, mode, true
			explanation.Provenance = planned.Err().Provenance()
		}
	}
	if !explanation.FailsInPlan && isWhollyKnown(result) && canPlan(evalmode.Plan) {
		query.Mode = evalmode.Plan
		explanation.Explained, explanation.InPlan, explanation.PlanMode = evaluate(query.Mode), true, query.Mode
		// The state records the applied value, and only the configuration shows how it was computed.
		isFromState := slices.ContainsFunc(explanation.Provenance.Origins, func(cause provenance.Cause) bool { return cause.SourceKind == provenance.State })
		if isFromState && isWhollyKnown(explanation.Explained) {
			explanation.Planned = explanation.Explained.Provenance()
		}
	}
	if !explanation.Explained.Failed() {
		explanation.Causes, explanation.Reads = explanation.Explained.Causes(nil), lint.FilterMixedReads(v.evaluator.Reads(query))
	}
	for _, diagnostic := range explanation.Explained.Diagnostics {
		if diagnostic.Severity == diag.Error {
			explanation.Causes = append(explanation.Causes, diagnostic.Causes...)
		}
	}
	return explanation
}

// selectPlanMode returns the mode that corresponds to terraform plan.
func (v *View) selectPlanMode() evalmode.Mode {
	if v.snapshot.State != nil {
		return evalmode.Next
	}
	return evalmode.Plan
}

func isWhollyKnown(result Result) bool { return !result.Failed() && result.Value.IsWhollyKnown() }

// findChange returns the next plan and its change to instance, or its move from there. Both are nil if the plan does not list it.
func (v *View) findChange(instance addr.Instance) (*plan.Plan, *plan.Change) {
	next := planner.ListRedactedChanges(v.evaluator.Pass(evalmode.Next))
	if change := next.At(instance); change != nil && (change.IsListed() || len(change.Ignored) > 0) {
		return next, change
	}
	for _, change := range next.Changes {
		if previous := change.Previous; previous != nil && previous.Resource == instance.Resource && previous.Key == instance.Key &&
			slices.Equal(previous.Module, instance.Module) {
			return next, change
		}
	}
	return nil, nil
}

// ExplainInUnit is Explain for EvaluateInUnit. If the query fails, the Explanation has only its result and mode.
func (v *View) ExplainInUnit(query Query) (Explanation, error) {
	result, err := v.EvaluateInUnit(query)
	explanation := Explanation{Result: result, Explained: result, Mode: query.Mode}
	if err == nil && !result.Failed() {
		explanation.Provenance, explanation.Causes = result.Provenance(), result.Causes(nil)
	}
	return explanation, err
}
