package state

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/jsondoc"
	"github.com/hclconsole/hclconsole/internal/schema"
	"github.com/hclconsole/hclconsole/internal/value"
)

// Action is what a plan does to an instance.
type Action uint8

// The actions. ReadData is the read of a data source that is deferred to apply.
const (
	NoOp Action = iota
	Create
	Update
	Replace
	ReadData
	Delete
	Forget
)

func (a Action) String() string {
	return [...]string{"no-op", "create", "update", "replace", "read", "delete", "forget"}[a]
}

func (a Action) removes() bool { return a == Delete || a == Forget }

// Change is what a plan does to one instance.
type Change struct {
	Addr addr.Instance
	// Deposed is the key of a deposed object, or "" for the current object.
	Deposed  string
	Provider addr.Provider

	Action Action
	// Steps is the plan's list of actions, such as "delete" and "create".
	Steps []string
	// Reason is the plan's action_reason, such as "replace_because_tainted", or "".
	Reason string

	// Forcing lists the paths that require a replacement.
	Forcing []value.Path
	// Previous is the address in the state, if the object moves.
	Previous *addr.Instance
	// CreatesFirst is true for a replacement that creates before it destroys.
	CreatesFirst bool

	// isDeclared is true if the plan's configuration has the object's block.
	isDeclared bool
	doc        *jsondoc.Document
	offset     int
	// after, unknown and sensitive hold JSON.
	after, unknown, sensitive string
	before, sensitiveBefore   string
}

func parseChange(doc *jsondoc.Document, node gjson.Result, reason string) (*Change, bool) {
	change := &Change{Reason: reason, doc: doc, offset: node.Index}
	var known, hasValues bool
	for field, value := range doc.Members(node) {
		switch field {
		case "actions":
			change.Steps = parseSteps(value)
			change.Action, known = parseAction(change.Steps)
			change.CreatesFirst = value.Get("0").Str == "create"
		case "before":
			if value.IsObject() {
				change.before = value.Raw
			}
		case "before_sensitive":
			change.sensitiveBefore = value.Raw
		case "replace_paths":
			change.Forcing = parsePaths(value)
		case "after":
			change.after, hasValues = value.Raw, value.IsObject()
		case "after_unknown":
			change.unknown = value.Raw
		case "after_sensitive":
			change.sensitive = value.Raw
		}
	}
	return change, known && (hasValues || change.Action.removes())
}

func parseSteps(node gjson.Result) []string {
	var steps []string
	for step := range node.Values() {
		steps = append(steps, step.Str)
	}
	return steps
}

func parseAction(steps []string) (Action, bool) {
	joined := strings.Join(steps, " ")
	switch joined {
	case "delete create", "create delete", "forget create", "create forget":
		return Replace, true
	}
	for action := NoOp; action <= Forget; action++ {
		if action.String() == joined {
			return action, true
		}
	}
	return NoOp, false
}

// Value decodes the planned object as Instance.Value does, with the parts in after_unknown as unknown values. It is null for an
// instance that the plan deletes or forgets.
func (c *Change) Value(block *schema.Block) (cty.Value, error) {
	if c.Action.removes() {
		if block == nil {
			return cty.NullVal(cty.DynamicPseudoType), nil
		}
		return cty.NullVal(block.Type()), nil
	}
	unknown, unknownOK := parsePathTree(gjson.Parse(c.unknown))
	sensitive, sensitiveOK := parsePathTree(gjson.Parse(c.sensitive))
	if !unknownOK || !sensitiveOK || unknown.isWhole() {
		return cty.NilVal, c.doc.Errorf(gjson.Result{Index: c.offset}, "the record of this change's unknown or sensitive attributes is malformed")
	}
	return sensitive.mark(decoder{}.decodeResource(gjson.Parse(c.after), block, unknown)), nil
}

func parsePaths(node gjson.Result) []value.Path {
	var paths []value.Path
	for steps := range node.Values() {
		var path value.Path
		for step := range steps.Values() {
			if step.Type == gjson.Number {
				path = append(path, value.Index(int(step.Int())))
			} else {
				path = append(path, value.Name(step.String()))
			}
		}
		if len(path) > 0 {
			paths = append(paths, path)
		}
	}
	return paths
}

// ReplaceReason is the action_reason of a replacement. Early releases gave none.
func (c *Change) ReplaceReason() string { return cmp.Or(c.Reason, "replace_because_cannot_update") }

// Before decodes the refreshed prior object. It is cty.NilVal if there is none.
func (c *Change) Before(block *schema.Block) (cty.Value, error) {
	if c.before == "" {
		return cty.NilVal, nil
	}
	return (&Instance{form: shownForm, doc: c.doc, offset: c.offset, attributes: c.before, sensitive: c.sensitiveBefore}).Value(block)
}
