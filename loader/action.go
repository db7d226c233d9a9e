package loader

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/lang/release"
)

// Action is an action block.
type Action struct {
	// Name is the address, such as action.local_command.notify.
	Name        string
	ProviderRef ProviderRef
	// Config is the content of the config block, and empty without one.
	Config *Body
	Repetition
	Declaration
}

// ActionTrigger is an action_trigger block in a resource's lifecycle.
type ActionTrigger struct {
	// Events holds keywords such as before_create.
	Events    []string
	Actions   []ActionRef
	Condition hclsyntax.Expression
}

// ActionRef is one entry in the actions of a trigger.
type ActionRef struct {
	// Name is the key in Module.Actions.
	Name string
	// Expr is the whole entry, whose instance key may be an expression.
	Expr hclsyntax.Expression
}

// RunsBefore reports whether the trigger has an event that comes before a change to its resource.
func (t *ActionTrigger) RunsBefore() bool {
	return slices.ContainsFunc(t.Events, func(event string) bool { return strings.HasPrefix(event, "before_") })
}

func (d *decoder) decodeAction(block *hclsyntax.Block) *Action {
	d.checkName(block, 0, code.InvalidTypeName.With("action type name"))
	d.checkName(block, 1, code.InvalidBlockName.With("action"))
	c := d.decodeContent(block, &actionGrammar)
	action := &Action{Name: "action." + block.Labels[0] + "." + block.Labels[1], Config: &Body{}, Repetition: d.decodeRepetition(c, content{})}
	action.ProviderRef.Name, _, _ = strings.Cut(block.Labels[0], "_")
	if expr := c.expr("provider"); expr != nil {
		action.ProviderRef, _ = d.decodeProviderRef(expr)
	}
	if config := d.findSingleBlock(c, "config", code.DuplicateBlock.With("action", "config")); config != nil {
		action.Config = d.decodeBody(d.decodeContent(config, &openGrammar))
	}
	return action
}

func (d *decoder) decodeActionTriggers(lifecycle content) []*ActionTrigger {
	// No value depends on an action.
	defer func(before *hcl.Diagnostic) { d.failure = before }(d.failure)
	var triggers []*ActionTrigger
	for _, block := range lifecycle.blocks {
		if block.Type != "action_trigger" {
			continue
		}
		c := d.decodeContent(block, &actionTriggerGrammar)
		trigger := &ActionTrigger{Events: d.decodeEvents(c.expr("events")), Actions: d.decodeActionRefs(c.expr("actions")), Condition: c.expr("condition")}
		d.decodeKeyword(c, "on_failure", "halt", "taint", "continue")
		if len(trigger.Events) == 0 {
			d.reject(headerOf(block), code.NoEventsSpecified, "The trigger has no event. List an event, such as after_create.")
		}
		// An invalid entry has an error of its own.
		if list, isList := c.expr("actions").(*hclsyntax.TupleConsExpr); !isList || len(list.Exprs) == 0 {
			d.reject(headerOf(block), code.NoActionsSpecified, "The trigger lists no action to run.")
		}
		triggers = append(triggers, trigger)
	}
	return triggers
}

func (d *decoder) decodeEvents(list hclsyntax.Expression) []string {
	var events []string
	for _, expr := range d.decodeList(list) {
		event := hcl.ExprAsKeyword(expr)
		when, change, _ := strings.Cut(event, "_")
		switch {
		case when != "before" && when != "after" || !slices.Contains([]string{"create", "update", "destroy"}, change):
			d.reject(expr.Range(), code.InvalidEvent.With(event), "An event is before_ or after_ and then create, update or destroy, without quotes.")
		case slices.Contains(events, event):
			d.reject(expr.Range(), code.DuplicateEvent.With(event), "The trigger lists the event twice.")
		default:
			events = append(events, event)
		}
		if change == "destroy" {
			d.recordUse(release.DestroyActions, expr.Range(), code.InvalidEvent.With(event))
		}
	}
	return events
}

func (d *decoder) decodeActionRefs(list hclsyntax.Expression) []ActionRef {
	var refs []ActionRef
	for _, expr := range d.decodeList(list) {
		traversal, diags := hcl.AbsTraversalForExpr(replaceComputedKeys(expr, func(hclsyntax.Expression) {}))
		if diags.HasErrors() || traversal.RootName() != "action" {
			traversal = nil
		}
		// After the prefix, an action's address has the syntax of a resource's.
		target, err := addr.InstanceOf(traversal[min(1, len(traversal)):])
		if err != nil || target.IsModule() || len(target.Module) > 0 {
			d.reject(expr.Range(), code.InvalidActionArgument, "Each entry is written action.TYPE.NAME, with an instance key at most.")
			continue
		}
		refs = append(refs, ActionRef{Name: "action." + target.Resource.String(), Expr: expr})
	}
	return refs
}

// checkTriggeredActions reports the triggers that name an action which the module does not declare.
func (a *assembler) checkTriggeredActions() {
	for _, r := range a.module.Resources {
		for _, trigger := range r.ActionTriggers {
			for _, ref := range trigger.Actions {
				if a.module.Actions[ref.Name] == nil && !a.module.Incomplete {
					a.reject(ref.Expr.Range(), code.UndeclaredAction, "The module does not declare %s.", ref.Name)
				}
			}
		}
	}
}
