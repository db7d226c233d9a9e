package service

import (
	"testing"

	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/fixture"
	"github.com/hclconsole/hclconsole/internal/plan"
)

func TestPlanStartsFromTheStateExceptInModePlan(t *testing.T) {
	view := loadView(t, sampleModule+sampleState, LoadOptions{})
	for mode, expected := range map[evalmode.Mode]Outcome{evalmode.Known: Failed, evalmode.Next: Failed, evalmode.Plan: Passed} {
		if actual := ApplyPlanGate(plan.DestroyGate, view.Plan(mode)); actual != expected {
			t.Errorf("in mode %s the outcome is %d, expected %d", mode, actual, expected)
		}
	}
	if ApplyPlanGate("", view.Plan(evalmode.Next)) != Passed {
		t.Error("a plan fails without a gate")
	}
}

func TestPlanGateIsUndeterminedWithoutARequiredVariable(t *testing.T) {
	view := loadView(t, "-- main.tf --\nvariable \"size\" {}\nresource \"terraform_data\" \"a\" { count = var.size }", LoadOptions{})
	if actual := ApplyPlanGate(plan.ChangeGate, view.Plan(evalmode.Next)); actual != Undetermined {
		t.Errorf("the outcome is %d", actual)
	}
}

func TestPlanAddress(t *testing.T) {
	view, inModule := loadView(t, sampleModule+sampleState, LoadOptions{}), inNext
	inModule.Scope = requireNoError(view.ResolveScope(inNext, "module.net[0]"))(t)
	for address, expectedCount := range map[string]int{"terraform_data.link": 1, "/terraform_data.node": 2, "/module.net": 2, "/terraform_data.old": 1} {
		if preview, err := view.PlanAddress(inModule, address); err != nil || len(preview.Changes) != expectedCount {
			t.Errorf("%s: expected %d changes, but the preview is %+v (%v)", address, expectedCount, preview.Plan, err)
		}
	}
	_, err := view.PlanAddress(inModule, "terraform_data.node")
	expectError(t, err, "is not declared")
}

func TestProposeMovesAgainstABaseRevision(t *testing.T) {
	directory := fixture.ExtractRepository(t, `
-- before/main.tf --
resource "terraform_data" "old" { input = "a" }
-- after/main.tf --
resource "terraform_data" "new" { input = "a" }
`)
	view := requireNoError(newService(t).LoadForPlan(t.Context(), LoadOptions{Dir: directory}, "HEAD"))(t)
	if moves := view.ProposeMoves(); moves.PreservedCount != 1 {
		t.Errorf("the moves are %+v", moves)
	}
}
