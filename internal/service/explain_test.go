package service

import (
	"slices"
	"testing"

	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/plan"
)

func TestExplainAddsThePlanToAKnownValue(t *testing.T) {
	view := loadView(t, sampleModule+sampleState, LoadOptions{})
	explanation := requireNoError(view.Explain(inKnown.newQuery("local.id")))(t)
	if !explanation.InPlan || len(explanation.Causes) != 1 || explanation.Causes[0].Address != "terraform_data.app.id" || explanation.Change != nil {
		t.Errorf("InPlan is %t, the causes are %+v and the change is %v", explanation.InPlan, explanation.Causes, explanation.Change)
	}
	if explanation := requireNoError(view.Explain(inKnown.newQuery("terraform_data.app.input")))(t); len(explanation.Planned.Origins) == 0 {
		t.Error("a value from the state has no provenance in the configuration")
	}
}

func TestExplainOfARemovedInstanceDoesNotFail(t *testing.T) {
	view := loadView(t, sampleModule+sampleState, LoadOptions{})
	removed := requireNoError(view.Explain(inNext.newQuery("terraform_data.old")))(t)
	if removed.Failed() || removed.Change == nil || removed.Change.Action != plan.Delete {
		t.Errorf("Failed is %t, and the change is %+v", removed.Failed(), removed.Change)
	}
	if !requireNoError(view.Explain(inNext.newQuery("terraform_data.nope")))(t).Failed() {
		t.Error("an instance that never existed does not fail")
	}
}

func TestExplainFirstError(t *testing.T) {
	if _, found := loadView(t, sampleModule, LoadOptions{}).ExplainFirstError(); found {
		t.Error("a valid module has an error")
	}
	explanation, found := loadView(t, "-- main.tf --\nlocals { a = [][0] }", LoadOptions{}).ExplainFirstError()
	if !found || explanation.Result.Err().Code != code.InvalidIndex || explanation.Mode != evalmode.Validate {
		t.Errorf("the error in mode %s is %+v", explanation.Mode, explanation.Result.Err())
	}
}

func TestCompareModesOmitsNextWithoutAState(t *testing.T) {
	for archive, expectsNext := range map[string]bool{sampleModule: false, sampleModule + sampleState: true} {
		view := loadView(t, archive, LoadOptions{})
		results := requireNoError(view.CompareModes(inKnown.newQuery("local.name")))(t)
		if hasNext := slices.ContainsFunc(results, func(result ModeResult) bool { return result.Mode == evalmode.Next }); hasNext != expectsNext {
			t.Errorf("%d results, expected one in mode next: %t", len(results), expectsNext)
		}
		_, err := view.CompareModes(inKnown.newQuery("local.nope"))
		expectError(t, err, "undeclared local value")
	}
}

func TestListDifferencesOmitsEqualValues(t *testing.T) {
	differences := requireNoError(loadView(t, sampleModule+sampleState, LoadOptions{}).ListDifferences(nil, inKnown.newQuery, false))(t)
	if len(differences) != 1 || differences[0].Address != "local.id" {
		t.Errorf("the differences are %+v", differences)
	}
}

func TestCompareReleasesMergesEqualResults(t *testing.T) {
	view := loadView(t, sampleModule, LoadOptions{})
	if results := requireNoError(view.CompareReleases(inKnown.newQuery("1 + 1")))(t); len(results) != 1 {
		t.Errorf("1 + 1 has %d results", len(results))
	}
	results := requireNoError(view.CompareReleases(inKnown.newQuery(`startswith("ab", "a")`)))(t)
	if len(results) != 2 || !results[0].Result.Failed() || results[1].Result.Failed() || len(results[1].Changes) != 1 {
		t.Errorf("the results are %+v", results)
	}
}
