package service

import (
	"fmt"
	"slices"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/eval"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/graph"
	"github.com/hclconsole/hclconsole/internal/lang/release"
)

// CompareModes evaluates query in every mode, in the order of evalmode.List. It omits next without a state or a plan,
// as that equals plan. If the query fails in every mode, the error is that of mode known.
func (v *View) CompareModes(query Query) ([]ModeResult, error) {
	parsed, err := v.parseQuery(query)
	if err != nil {
		return nil, err
	}
	modes := evalmode.List()
	if v.snapshot.State == nil && v.snapshot.Plan == nil {
		modes = slices.DeleteFunc(modes, func(mode evalmode.Mode) bool { return mode == evalmode.Next })
	}
	results := evaluateInModes(v.evaluator.Evaluate, parsed, modes...)
	if !slices.ContainsFunc(results, func(result ModeResult) bool { return !result.Failed() }) {
		return nil, &DiagnosticError{*results[0].Err()}
	}
	return results, nil
}

func evaluateInModes(evaluate func(eval.Query) Result, query eval.Query, modes ...evalmode.Mode) []ModeResult {
	results := make([]ModeResult, len(modes))
	for index, mode := range modes {
		query.Mode = mode
		results[index] = ModeResult{Mode: mode, Result: evaluate(query)}
	}
	return results
}

// Difference is a local or output whose result depends on the mode.
type Difference struct {
	Address string
	// Results holds the result in mode known, and then that in mode plan.
	Results []ModeResult
}

// ListDifferences returns the locals and outputs of module that differ between the modes known and plan. Their errors
// have Steps only if includeSteps is true, which takes quadratic time for a chain of failing references.
func (v *View) ListDifferences(module addr.Module, newQuery QueryFactory, includeSteps bool) ([]Difference, error) {
	tree, err := v.findModule(module)
	if err != nil {
		return nil, err
	}
	var differences []Difference
	for _, subject := range graph.Subjects(tree.Module) {
		if subject.Kind != addr.LocalRef && subject.Kind != addr.OutputRef {
			continue
		}
		parsed, err := v.parseQuery(newQuery(subject.String()))
		if err != nil {
			// The name is no identifier, which the module's own diagnostics report.
			continue
		}
		results := evaluateInModes(v.evaluator.EvaluateWithoutSteps, parsed, evalmode.Known, evalmode.Plan)
		if results[0].Same(results[1].Result) {
			continue
		}
		if includeSteps {
			results = evaluateInModes(v.evaluator.Evaluate, parsed, evalmode.Known, evalmode.Plan)
		}
		differences = append(differences, Difference{subject.String(), results})
	}
	return differences, nil
}

// ReleaseResult is the result of a query in a range of releases.
type ReleaseResult struct {
	Releases release.VersionRange
	Result   Result
	// Changes describes the behaviours that make Result differ from that of the preceding range.
	Changes []string
}

// CompareReleases evaluates query as every release of the chosen program, oldest first. Adjacent results differ.
func (v *View) CompareReleases(query Query) ([]ReleaseResult, error) {
	parsed, err := v.parseQuery(query)
	if err != nil {
		return nil, err
	}
	var results []ReleaseResult
	for _, releases := range release.ListVersionRanges(v.snapshot.Choice.Release.IsOpenTofu()) {
		result := v.evaluator.As(releases.Release).Evaluate(parsed)
		if len(results) == 0 {
			results = append(results, ReleaseResult{Releases: releases, Result: result})
		} else if previous := &results[len(results)-1]; previous.Result.Same(result) {
			previous.Releases = previous.Releases.Through(releases)
		} else {
			results = append(results, ReleaseResult{releases, result, v.describeChanges(parsed, *previous, releases.Release)})
		}
	}
	return results, nil
}

// describeChanges names each behaviour of next that alone changes the previous result, or else the previous error.
func (v *View) describeChanges(query eval.Query, previous ReleaseResult, next release.Release) []string {
	var changes []string
	for _, behaviour := range release.Differences(previous.Releases.Release, next) {
		if !previous.Result.Same(v.evaluator.As(previous.Releases.Release.With(behaviour)).Evaluate(query)) {
			changes = append(changes, fmt.Sprintf("%s from %s (%s)", behaviour.Describe(), next.Since(behaviour), behaviour.Name()))
		}
	}
	if failure := previous.Result.Err(); len(changes) == 0 && failure != nil {
		return []string{"before: " + failure.Detail}
	}
	return changes
}
