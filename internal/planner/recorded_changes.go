package planner

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/eval"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/plan"
	"github.com/hclconsole/hclconsole/internal/provider"
	"github.com/hclconsole/hclconsole/internal/redact"
	"github.com/hclconsole/hclconsole/internal/schema"
	"github.com/hclconsole/hclconsole/internal/state"
	"github.com/hclconsole/hclconsole/internal/value"
	"github.com/hclconsole/hclconsole/loader"
)

// objectKey identifies the current or a deposed object of an instance.
type objectKey struct{ address, deposed string }

// mergeRecordedChanges adds to l.changes what a real plan records and evaluation has not reproduced. Afterwards
// every delete and replacement of the real plan is listed, whether or not that plan fits the configuration.
func (l *lister) mergeRecordedChanges() {
	realPlan := cmp.Or(l.pass.Config().Plan, l.pass.Config().ForeignPlan)
	if l.pass.Mode() != evalmode.Next || realPlan == nil {
		return
	}
	indexes := make(map[objectKey]int, len(l.changes))
	for index, change := range l.changes {
		indexes[objectKey{change.Addr.String(), change.Deposed}] = index
	}
	isUnplanned := map[string]bool{}
	for _, item := range l.unplanned {
		isUnplanned[item.Subject] = true
	}
	for _, address := range l.recordedCalls {
		isUnplanned[address] = true
	}
	for _, recorded := range realPlan.RecordedChanges() {
		action := convertAction(recorded)
		index, isListed := indexes[objectKey{recorded.Addr.String(), recorded.Deposed}]
		isUnevaluated := slices.ContainsFunc(listEnclosingAddresses(recorded.Addr), func(address string) bool { return isUnplanned[address] })
		switch {
		case isListed && overridesEvaluated(action, l.changes[index]):
			l.changes[index] = l.convertRecorded(recorded, realPlan)
		case !isListed && (action.Destroys() || isUnevaluated && realPlan == l.pass.Config().Plan):
			l.changes = append(l.changes, l.convertRecorded(recorded, realPlan))
		}
	}
}

// overridesEvaluated reports whether a real plan's action takes precedence over the evaluated change of the same object.
func overridesEvaluated(recorded plan.Action, evaluated *plan.Change) bool {
	if recorded.Destroys() {
		return !evaluated.Action.Destroys() || evaluated.Action.Replaces() != recorded.Replaces()
	}
	// An update of only the type of a dynamic attribute has equal values in the plan's JSON.
	return recorded == plan.Update && evaluated.Action == plan.NoOp && evaluated.Source == provider.RealPlan
}

// listDestroyPlan returns the changes of a real destroy plan, which do not depend on the configuration.
func (l *lister) listDestroyPlan(realPlan *state.Plan) *plan.Plan {
	var changes []*plan.Change
	for _, recorded := range realPlan.RecordedChanges() {
		changes = append(changes, l.convertRecorded(recorded, realPlan))
	}
	var outputs []plan.Output
	for _, name := range realPlan.OutputNames() {
		if recorded, ok := realPlan.OutputChange(name); ok && recorded.Action == state.Delete {
			outputs = append(outputs, convertRecordedOutput(name, recorded))
		}
	}
	return plan.New(changes, outputs, nil)
}

func convertAction(recorded *state.Change) plan.Action {
	for action := plan.NoOp; action <= plan.Read; action++ {
		if slices.Equal(action.Steps(), recorded.Steps) {
			return action
		}
	}
	// The only other list of actions that state accepts is "create", "forget".
	return plan.ForgetThenCreate
}

// convertRecorded returns an entry of realPlan as a change, with its secrets marked.
func (l *lister) convertRecorded(recorded *state.Change, realPlan *state.Plan) *plan.Change {
	change := &plan.Change{
		Addr: recorded.Addr, Previous: recorded.Previous, Deposed: recorded.Deposed, Provider: recorded.Provider,
		Action: convertAction(recorded), Reason: plan.Reason(recorded.Reason), Forcing: recorded.Forcing, Source: provider.RealPlan, IsRecorded: true,
	}
	var block *schema.Block
	resourceSchema := l.pass.Provider(recorded.Provider).Schema(recorded.Addr.Resource.Mode, recorded.Addr.Resource.Type)
	if resourceSchema != nil {
		block = resourceSchema.Block
	}
	decode := func(read func(*schema.Block) (cty.Value, error)) cty.Value {
		switch object, err := read(block); {
		case err != nil:
			// The action holds even if the attributes are malformed.
			return cty.EmptyObjectVal
		case object == cty.NilVal || object.IsNull():
			return cty.NilVal
		case object.IsMarked():
			// A change is printed attribute by attribute.
			return value.MapChildren(object, func(_ value.Key, attribute cty.Value) cty.Value { return attribute.WithSameMarks(object) })
		case resourceSchema != nil:
			return resourceSchema.MarkSensitive(object)
		default:
			return object
		}
	}
	change.Before, change.After = decode(recorded.Before), decode(recorded.Value)
	if change.After == cty.NilVal {
		change.Before = block.MarkCopies(change.Before)
	} else {
		change.Changed = listChangedAttributes(change.Before, change.After)
		change.MarkSecrets(block)
	}
	if l.tracer != nil && change.IsListed() {
		change.Causes = []plan.Cause{{Kind: plan.Declared, Text: "it is planned in " + realPlan.FileName}}
	}
	return change
}

// listChangedAttributes returns the sorted names of the attributes that after has known and that differ from before, which may be cty.NilVal.
func listChangedAttributes(before, after cty.Value) []string {
	after, _ = after.Unmark()
	attributes := after.AsValueMap()
	maps.DeleteFunc(attributes, func(name string, attribute cty.Value) bool {
		previous := cty.NilVal
		if before != cty.NilVal && before.Type().HasAttribute(name) {
			previous = before.GetAttr(name)
		}
		return !attribute.IsKnown() || len(value.Diff(nil, previous, attribute)) == 0
	})
	return slices.Sorted(maps.Keys(attributes))
}

// matchesRecordedCall reports whether a complete real plan records c with the same source, version, argument names and constant arguments.
func (l *lister) matchesRecordedCall(c *eval.ModuleCall) bool {
	recorded, ok := l.pass.RealPlan().Call(c.Module().Addr(), c.Declaration().Name)
	if !ok || recorded.Source != c.Declaration().Source || recorded.Version != c.Declaration().Version {
		return false
	}
	expressions := map[string]hclsyntax.Expression{"count": c.Declaration().Count, "for_each": c.Declaration().ForEach}
	maps.DeleteFunc(expressions, func(_ string, expr hclsyntax.Expression) bool { return expr == nil })
	for name, argument := range c.Declaration().Arguments {
		expressions[name] = argument.Expr
	}
	return maps.EqualFunc(expressions, recorded.Constants, func(expr hclsyntax.Expression, recordedValue cty.Value) bool {
		constant, isConstant := loader.EvaluateConstant(expr)
		return isConstant == (recordedValue != cty.NilVal) && (!isConstant || value.CompareContent(constant, recordedValue) != value.Different)
	})
}

// findRecordedOutput returns the real plan's entry for an output that has missing parts, if its known parts agree with that entry.
func (l *lister) findRecordedOutput(output plan.Output) (plan.Output, bool) {
	if len(output.Missing) == 0 {
		return plan.Output{}, false
	}
	recorded, ok := l.pass.RealPlan().OutputChange(output.Name)
	isKnownNow := func(path value.Path) bool {
		_, part := path.Follow(output.After)
		return !value.IsUnknownLeaf(part)
	}
	if !ok || recorded.After == cty.NilVal || value.CompareContent(output.After, recorded.After) == value.Different ||
		slices.ContainsFunc(value.FindUnknownPaths(recorded.After, nil), isKnownNow) {
		return plan.Output{}, false
	}
	recorded.After, _ = redact.MarkPair(recorded.After, output.After)
	return convertRecordedOutput(output.Name, recorded), true
}

func convertRecordedOutput(name string, recorded state.OutputChange) plan.Output {
	actions := map[state.Action]plan.Action{state.NoOp: plan.NoOp, state.Create: plan.Create, state.Update: plan.Update, state.Delete: plan.Delete}
	output := plan.Output{Name: name, Action: actions[recorded.Action]}
	output.Before, output.After = redact.MarkPair(recorded.Before, recorded.After)
	return output
}
