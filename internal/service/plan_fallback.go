package service

import (
	"slices"

	"github.com/hclconsole/hclconsole/internal/eval"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/redact"
	"github.com/hclconsole/hclconsole/internal/value"
	"github.com/hclconsole/hclconsole/internal/value/ctymem"
)

// EvaluateWithFallback is Evaluate. fallback is the result in mode plan if ListPlannedPaths finds a path in it, and otherwise nil.
func (v *View) EvaluateWithFallback(query Query) (result Result, fallback *Result, _ error) {
	parsed, err := v.parseQuery(query)
	if err != nil {
		return Result{}, nil, err
	}
	result = v.evaluateParsed(parsed)
	return result, v.evaluateFallback(parsed, result), nil
}

func (v *View) evaluateFallback(query eval.Query, result Result) *Result {
	if !v.needsFallback(result) {
		return nil
	}
	if inPlan := v.evaluateInPlan(query); len(v.ListPlannedPaths(result, inPlan)) > 0 {
		return inPlan
	}
	return nil
}

// evaluateInPlan returns the result of query in mode plan, or nil if its scope does not exist there.
func (v *View) evaluateInPlan(query eval.Query) *Result {
	partial := v.evaluator.Partial()
	if query.Mode = evalmode.Plan; partial.CheckScope(query.Scope, query.Mode) != nil {
		return nil
	}
	return new(partial.Evaluate(query))
}

// needsFallback reports whether result has an unknown in mode known while no state is loaded.
func (v *View) needsFallback(result Result) bool {
	return v.snapshot.State == nil && v.snapshot.Plan == nil && result.Mode == evalmode.Known && !result.Failed() && !ctymem.IsWhollyKnown(result.Value)
}

// ListPlannedPaths returns the paths that are unknown in result and have a value in inPlan, the result of the same query
// in mode plan, which may be nil. There are none if a state is loaded. No path leads into a redacted value.
func (v *View) ListPlannedPaths(result Result, inPlan *Result) []value.Path {
	if inPlan == nil || inPlan.Failed() || !v.needsFallback(result) {
		return nil
	}
	return slices.DeleteFunc(value.FindUnknownPaths(result.Value, nil), func(path value.Path) bool {
		_, current := path.Follow(result.Value)
		followed, planned := path.Follow(inPlan.Value)
		if len(followed) < len(path) || !planned.IsKnown() || current.IsKnown() && value.IsUnknownLeaf(planned) {
			return true
		}
		visibleLength := min(len(redact.TruncatePath(result.Value, path)), len(redact.TruncatePath(inPlan.Value, path)))
		return !v.ShowsSensitive() && (visibleLength < len(path) || redact.IsSecret(current))
	})
}
