package state

import (
	"maps"
	"slices"

	"github.com/tidwall/gjson"
	"github.com/zclconf/go-cty/cty"
)

// OutputChange is an entry of a plan's output_changes. Its values have the types of literals, and their sensitive parts are marked.
type OutputChange struct {
	// Action is NoOp, Create, Update or Delete.
	Action Action
	// Before is cty.NilVal for Create, and After is cty.NilVal for Delete.
	Before, After cty.Value
}

// OutputNames returns the sorted names in the plan's output_changes.
func (p *Plan) OutputNames() []string { return slices.Sorted(maps.Keys(p.outputs)) }

// OutputChange decodes the change of a root output. It reports false if the plan has no well-formed entry for name.
func (p *Plan) OutputChange(name string) (OutputChange, bool) {
	if p == nil {
		return OutputChange{}, false
	}
	node := p.outputs[name]
	action, isAction := parseAction(parseSteps(node.Get("actions")))
	unknown, unknownOK := parsePathTree(node.Get("after_unknown"))
	sensitiveBefore, beforeOK := parsePathTree(node.Get("before_sensitive"))
	sensitiveAfter, afterOK := parsePathTree(node.Get("after_sensitive"))
	if !isAction || action > Update && action != Delete || !unknownOK || !beforeOK || !afterOK {
		return OutputChange{}, false
	}
	decode := func(field gjson.Result, unknown *pathTrie) cty.Value {
		return decoder{}.decodeTyped(field, cty.DynamicPseudoType, unknown)
	}
	change := OutputChange{Action: action}
	if action != Create {
		change.Before = sensitiveBefore.mark(decode(node.Get("before"), nil))
	}
	if action != Delete {
		change.After = sensitiveAfter.mark(decode(node.Get("after"), unknown))
	}
	return change, true
}
