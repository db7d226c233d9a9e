package validate

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/eval"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/graph"
	"github.com/hclconsole/hclconsole/internal/lang/release"
	"github.com/hclconsole/hclconsole/internal/provenance"
	"github.com/hclconsole/hclconsole/loader"
)

// checkActions evaluates every action block of m, triggered or not. No schema is available for a config block.
func checkActions(m *eval.Module) []*eval.LazyDiagnostic {
	var diagnostics []*eval.LazyDiagnostic
	for _, name := range slices.Sorted(maps.Keys(m.Tree().Actions)) {
		action := m.Tree().Actions[name]
		x := expandAction(m, action)
		diagnostics = append(diagnostics, x.Diagnostics()...)
		keys := x.Keys()
		if m.Pass().Mode() == evalmode.Validate {
			keys = slices.Values([]addr.Key{{}})
		}
		for key := range keys {
			s := m.NewScope(name+key.String()).WithInstance(x, key)
			if m.Pass().Config().Release.Accepts(release.DestroyActions) {
				// The release that added the destroy events also lets an action refer to the resource that triggers it.
				caller := &provenance.Source{Address: "caller", Code: code.InputMissing, UnknownKind: provenance.Missing, Reason: "it depends on the trigger"}
				s = s.WithUnknown("caller", caller)
			}
			diagnostics = append(diagnostics, s.CheckBody(action.Config)...)
		}
	}
	return diagnostics
}

func expandAction(m *eval.Module, action *loader.Action) *eval.Expansion {
	return m.NewScope(action.Name).Expand(action.Repetition)
}

// checkActionTriggers reports the errors in the action_trigger blocks of r. The validate pass does not evaluate them.
func checkActionTriggers(r *eval.Resource) []*eval.LazyDiagnostic {
	if !r.Module().Pass().Mode().IsPlanning() {
		return nil
	}
	var diagnostics []*eval.LazyDiagnostic
	for _, trigger := range r.Declaration().ActionTriggers {
		for _, ref := range trigger.Actions {
			if action := r.Module().Tree().Actions[ref.Name]; action != nil {
				diagnostics = append(diagnostics, checkActionReference(r, trigger, ref.Expr, action)...)
			}
		}
		for i := range r.Instances() {
			if trigger.Condition != nil && isTriggered(i, trigger) {
				diagnostics = append(diagnostics, checkTriggerCondition(i.Scope(), trigger)...)
			}
		}
	}
	return diagnostics
}

// checkActionReference checks entry, an element of trigger's actions argument. The action instance must exist whether or not the event occurs.
func checkActionReference(r *eval.Resource, trigger *loader.ActionTrigger, entry hclsyntax.Expression, action *loader.Action) []*eval.LazyDiagnostic {
	m, x := r.Module(), expandAction(r.Module(), action)
	if trigger.RunsBefore() && r.Expansion().Len() > 0 && slices.Contains(m.Pass().Graph().Ancestors(graph.ActionEdges(m.Tree(), action)), r.Node()) {
		return []*eval.LazyDiagnostic{r.Scope().Errorf(entry.Range(), code.Cycle, "%s is to run before %s changes, and needs its values.", action.Name, r.Address())}
	}
	for i := range r.Instances() {
		s := i.Scope()
		expected, isKnown := addr.Key{}, true
		switch entry := entry.(type) {
		case *hclsyntax.IndexExpr:
			evaluated := s.Evaluate(entry.Key)
			if evaluated.Failed() {
				return evaluated.Diagnostics()
			}
			expected, _ = addr.KeyOf(evaluated.Value())
			isKnown = evaluated.Value().IsKnown()
		case *hclsyntax.ScopeTraversalExpr:
			if index, ok := entry.Traversal[len(entry.Traversal)-1].(hcl.TraverseIndex); ok {
				expected, _ = addr.KeyOf(index.Key)
			}
		}
		if x.IsKnown() && isKnown && !x.Has(expected) {
			return []*eval.LazyDiagnostic{s.Errorf(entry.Range(), code.NoSuchActionInstance, "%s%s is not an instance of the action.", action.Name, expected)}
		}
	}
	return nil
}

// isTriggered reports whether the planned action of i is one of trigger's events. A replacement counts as a creation.
func isTriggered(i *eval.ResourceInstance, trigger *loader.ActionTrigger) bool {
	i.Evaluate()
	change := map[eval.Action]string{eval.Create: "_create", eval.Replace: "_create", eval.Update: "_update"}[i.Action()]
	return change != "" && slices.ContainsFunc(trigger.Events, func(event string) bool { return strings.HasSuffix(event, change) })
}

func checkTriggerCondition(s *eval.Scope, trigger *loader.ActionTrigger) []*eval.LazyDiagnostic {
	at := trigger.Condition.Range()
	for _, traversal := range graph.References(trigger.Condition) {
		switch root := traversal.RootName(); {
		case root == "self":
			return []*eval.LazyDiagnostic{s.Errorf(at, code.ReferenceNotAllowed.With("Self"), "The condition of a trigger cannot use self.")}
		case (root == "count" || root == "each") && trigger.RunsBefore():
			title := code.ReferenceNotAllowed.With(strings.ToUpper(root[:1]) + root[1:])
			return []*eval.LazyDiagnostic{s.Errorf(at, title, "The condition of a trigger with a before_ event cannot use %s.", root)}
		}
	}
	r := s.Evaluate(trigger.Condition)
	causes := r.ExplainUnknown(nil)
	switch _, err := convert.Convert(r.Value(), cty.Bool); {
	case r.Failed():
		return r.Diagnostics()
	case err != nil:
		return []*eval.LazyDiagnostic{s.Errorf(at, code.IncorrectValueType, "A condition must be true or false.").WithOperand(trigger.Condition, r, nil)}
	case causes.Status() == provenance.UnknownToTerraform:
		return []*eval.LazyDiagnostic{s.Errorf(at, code.ConditionMustBeKnown, "A plan lists the actions to run, and this is only known after apply.").
			WithOperand(trigger.Condition, r, causes)}
	default:
		return nil
	}
}
