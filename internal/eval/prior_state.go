package eval

import (
	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/plan"
	"github.com/hclconsole/hclconsole/internal/provenance/assumption"
	"github.com/hclconsole/hclconsole/internal/provider"
	"github.com/hclconsole/hclconsole/internal/state"
)

// PriorState is the source of the objects that the next plan starts from. It is either stored (StateFile),
// or the result of a simulated apply, in whose objects the values that only a real apply would give are unknown.
type PriorState interface {
	// State returns the objects and root outputs. It is nil if there is no state.
	State() *state.State
	// FindPredecessor returns the evaluated instance whose simulated apply produced the object at address, or nil.
	FindPredecessor(address addr.Instance) *ResourceInstance
	// IsUndetermined reports whether an object at address may exist although State has none.
	IsUndetermined(address addr.Instance) bool
	// HasSameInstances reports whether every instance of r is known to exist already, although their keys are unknown.
	HasSameInstances(r *Resource) bool
	// PlanInstance returns the change and the provider's result for request, which is that of i.
	PlanInstance(i *ResourceInstance, request plan.Request) (plan.Change, provider.Planned)
}

// StateFile is the PriorState of a state that Terraform has written.
type StateFile struct {
	// Content is nil if there is no state.
	Content *state.State
}

// State implements PriorState.
func (f StateFile) State() *state.State { return f.Content }

// FindPredecessor implements PriorState. No stored object has one.
func (StateFile) FindPredecessor(addr.Instance) *ResourceInstance { return nil }

// IsUndetermined implements PriorState. A stored state lists every object.
func (StateFile) IsUndetermined(addr.Instance) bool { return false }

// HasSameInstances implements PriorState. A stored state cannot be compared with unknown keys.
func (StateFile) HasSameInstances(*Resource) bool { return false }

// PlanInstance implements PriorState.
func (StateFile) PlanInstance(i *ResourceInstance, request plan.Request) (plan.Change, provider.Planned) {
	return plan.Instance(i.resource.module.pass.Context(), i.resource.Provider(), request)
}

// State returns the objects of c.PriorState, or nil if there is no state.
func (c Config) State() *state.State {
	if c.PriorState == nil {
		return nil
	}
	return c.PriorState.State()
}

// PriorObjects returns the state that the pass starts from, with the moved blocks applied. It is empty except in mode next.
func (p *Pass) PriorObjects() *plan.Prior {
	if p.prior == nil {
		var stored *state.State
		if p.mode == evalmode.Next {
			stored = p.config.State()
		}
		p.prior = plan.NewPrior(stored, p.config.Project.Root, p.evaluator.triedMoves)
	}
	return p.prior
}

// PriorAssumptions returns assumption.NoState if the next plan of a module with a backend is computed without a state.
func (p *Pass) PriorAssumptions() assumption.Set {
	if p.mode == evalmode.Next && p.config.State() == nil && p.config.Plan == nil && p.config.Project.Backend != "" {
		return assumption.NoState
	}
	return assumption.None
}

// RealPlan returns Config.Plan in mode next, and otherwise nil.
func (p *Pass) RealPlan() *state.Plan {
	if p.mode != evalmode.Next {
		return nil
	}
	return p.config.Plan
}

// PriorObject returns the object that the instance starts from, or nil.
func (i *ResourceInstance) PriorObject() *plan.Object {
	return i.resource.module.pass.PriorObjects().For(i.Addr())
}
