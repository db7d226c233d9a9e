package service

import (
	"cmp"
	"context"

	"github.com/hclconsole/hclconsole/internal/check"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/plan"
	"github.com/hclconsole/hclconsole/internal/planner"
	"github.com/hclconsole/hclconsole/internal/session"
	"github.com/hclconsole/hclconsole/internal/supervise"
)

type (
	// Preview is a plan with its errors and missing inputs.
	Preview = check.Preview
	// Moves holds proposed moved blocks.
	Moves = planner.Moves
)

// LoadForPlan is Load with every child module. If baseRevision is non-empty, the prior state is that Git revision as
// though it had been applied. It fails if the environment gives terraform plan a flag that is not modelled.
func (s *Service) LoadForPlan(ctx context.Context, options LoadOptions, baseRevision string) (*View, error) {
	options.Dir, options.LoadsAllModules, options.SkipState = cmp.Or(options.Dir, "."), true, baseRevision != ""
	snapshot, err := s.session.Load(ctx, options)
	if err == nil && baseRevision != "" {
		current := snapshot
		snapshot, err = supervise.Run(ctx, func(ctx context.Context) (*session.Snapshot, error) {
			return current.WithBaseRevision(ctx, baseRevision)
		})
	}
	if err == nil {
		err = snapshot.CheckPlanFlags()
	}
	if err != nil {
		return nil, err
	}
	return newView(newLifetime(ctx), viewInputs{snapshot: snapshot}), nil
}

// IsStateMissing reports whether the root module may have a state that is not loaded.
func (v *View) IsStateMissing() bool { return v.snapshot.HasUnloadedState() }

// Plan returns the plan from scratch if mode is plan, and otherwise the next plan.
func (v *View) Plan(mode evalmode.Mode) Preview {
	if mode != evalmode.Plan {
		mode = evalmode.Next
	}
	return check.PreviewPlan(v.snapshot, v.evaluator, mode)
}

// PlanAddress is Plan for one module, resource or instance, which must be declared or have a change.
// The address is relative to the module of at.Scope or, after a slash, to the root module.
func (v *View) PlanAddress(at EvalContext, address string) (Preview, error) {
	instance, err := parseInstance(at.Scope, address)
	if err != nil {
		return Preview{}, err
	}
	preview := v.Plan(at.Mode)
	preview.Plan, preview.CouldMove = preview.Only(instance), false
	if len(preview.Changes)+len(preview.Undetermined) == 0 {
		_, _, err = v.resolveTarget(nil, instance.String())
	}
	return preview, err
}

// ProposeMoves returns the moved blocks that would keep the next plan from destroying objects and creating them again.
func (v *View) ProposeMoves() Moves { return planner.ProposeMoves(v.evaluator) }

// ApplyPlanGate returns the outcome of preview. With an empty gate only an error fails it.
func ApplyPlanGate(gate plan.Gate, preview Preview) Outcome {
	switch {
	case preview.Failed() || preview.Violates(gate):
		return Failed
	case gate != "" && len(preview.UndeterminedFor(gate)) > 0:
		return Undetermined
	default:
		return Passed
	}
}
