// Package saved takes planned values from a saved plan, for the instances whose configuration still matches it.
package saved

import (
	"context"
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/provider"
	"github.com/hclconsole/hclconsole/internal/schema"
	"github.com/hclconsole/hclconsole/internal/state"
	"github.com/hclconsole/hclconsole/internal/value"
)

// Backend implements provider.Backend.
type Backend struct{ Plan *state.Plan }

// Over implements provider.Backend.
func (b Backend) Over(_ addr.Provider, fallback provider.Provider) provider.Provider {
	return saved{fallback, b.Plan}
}

type saved struct {
	provider.Provider
	plan *state.Plan
}

func (s saved) block(at addr.Instance) *schema.Block {
	if types := s.Schema(at.Resource.Mode, at.Resource.Type); types != nil {
		return types.Block
	}
	return nil
}

func (s saved) Plan(ctx context.Context, instance provider.Instance) provider.Planned {
	change := s.plan.Change(instance.Addr)
	// A replacement that the caller requests and that the saved plan does not contain is delegated too.
	if change == nil || change.Action > state.Replace || instance.IsReplacement && change.Action != state.Replace {
		return s.Provider.Plan(ctx, instance)
	}
	after, err := change.Value(s.block(instance.Addr))
	if err != nil {
		return newDecodeFailure(instance, err)
	}
	after = state.RestoreTypes(after, instance.Config, instance.Schema)
	if mismatch := s.findMismatch(ctx, instance, change, after); mismatch != nil {
		planned := s.Provider.Plan(ctx, instance)
		planned.Diagnostics = append(planned.Diagnostics, mismatch.buildWarnings(instance.Addr)...)
		return planned
	}

	planned := newPlanned(instance, after)
	if instance.IsReplacement {
		return planned
	}
	planned.Prior, err = change.Before(s.block(instance.Addr))
	planned.Prior = state.RestoreTypes(planned.Prior, instance.Config, instance.Schema)
	switch {
	case err != nil:
		return newDecodeFailure(instance, err)
	case change.Action == state.Create && instance.Prior != cty.NilVal:
		planned.Gone = "the real plan did not find the object"
	case change.Action == state.Replace:
		planned.Forcing, planned.Replaced = change.Forcing, change.ReplaceReason()
	}
	if change.Action == state.Update || change.Action == state.Replace {
		planned.Changed = findChangedArguments(instance, planned.Prior, after)
	}
	return planned
}

func (s saved) Read(ctx context.Context, instance provider.Instance) (provider.Planned, bool) {
	var read cty.Value
	var err error
	change := s.plan.Change(instance.Addr)
	stored := s.plan.Prior.Resource(instance.Addr.Module, instance.Addr.Resource).Instance(instance.Addr.Key)
	// A data source in a check block is read both at plan and at apply.
	isDeferred := change != nil && change.Action == state.ReadData && (stored == nil || change.Reason != "read_because_check_nested")
	switch {
	case isDeferred:
		read, err = change.Value(s.block(instance.Addr))
	case stored != nil:
		read, err = stored.Value(s.block(instance.Addr))
	default:
		return s.Provider.Read(ctx, instance)
	}
	if err != nil {
		return newDecodeFailure(instance, err), true
	}
	if s.findDataMismatch(instance, read) != nil {
		return s.Provider.Read(ctx, instance)
	}
	planned := newPlanned(instance, read)
	planned.Deferred = isDeferred
	return planned, true
}

func newDecodeFailure(instance provider.Instance, err error) provider.Planned {
	planned := newPlanned(instance, instance.Config)
	planned.Diagnostics = []diag.Diagnostic{{
		Code: code.InvalidPlan, Summary: code.InvalidPlan.Title(), Detail: fmt.Sprintf("The planned value of %s cannot be read: %s.", instance.Addr, err),
	}}
	return planned
}

// newPlanned derives the attribute sources of a planned object by comparing it with the configuration. Terraform had every input, so the saved
// plan is the source wherever the configured value is missing.
func newPlanned(instance provider.Instance, after cty.Value) provider.Planned {
	after = value.CopyMarks(after, instance.Config)
	return provider.Planned{Value: after, Source: provider.RealPlan, AttributeSource: func(path value.Path) provider.AttributeSource {
		walked, configured := path.Follow(instance.Config)
		_, planned := path.Follow(after)
		switch isGiven := !configured.IsNull() && (len(walked) == len(path) || !configured.IsKnown()); {
		case len(path) == 0 || isGiven && (configured.IsWhollyKnown() && !value.IsEmpty(configured) || !configured.IsWhollyKnown() && !instance.IsMissing(walked)):
			return provider.AttributeSource{Kind: provider.Configured}
		case !planned.IsWhollyKnown():
			return provider.AttributeSource{Kind: provider.Computed}
		case planned.IsNull():
			return provider.AttributeSource{Kind: provider.Unset}
		default:
			return provider.AttributeSource{Kind: provider.Derived, Reason: "the real plan has it"}
		}
	}}
}

// findChangedArguments returns the arguments that the plan changes or, if there are none, the attributes that it changes.
func findChangedArguments(instance provider.Instance, before, after cty.Value) []string {
	var changed []string
	for name, now := range value.Children(after) {
		if _, then, ok := value.Child(before, name); !ok || !now.RawEquals(then) {
			changed = append(changed, name.Name())
		}
	}
	arguments := slices.DeleteFunc(slices.Clone(changed), func(name string) bool {
		_, configured, ok := value.Child(instance.Config, value.Name(name))
		return !after.GetAttr(name).IsKnown() && (!ok || value.IsEmpty(configured))
	})
	if len(arguments) > 0 {
		return arguments
	}
	return changed
}
